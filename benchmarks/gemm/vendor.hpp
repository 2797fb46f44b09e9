#pragma once

// The vendor's GEMM, or GEMV for one column, behind one call: cuBLAS, OpenBLAS, or none.

#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "support/harness.hpp"

#if defined(THALWEG_BENCH_CUBLAS)
#include <cublas_v2.h>
#elif defined(THALWEG_BENCH_OPENBLAS)
#include <cblas.h>
#endif

namespace thalweg::bench {

/// Batches of dense column-major matrices, one after another.
template <class T, class Sum = T>
struct BlasCall {
  int batches, m, n, k;
  bool transpose_a, transpose_b;
  T const* a;
  T const* b;
  Sum* c;

  [[nodiscard]] int lda() const { return transpose_a ? k : m; }
  [[nodiscard]] int a_lines() const { return transpose_a ? m : k; }
  [[nodiscard]] int ldb() const { return transpose_b ? n : k; }
  /// The call that gives the transpose of C.
  [[nodiscard]] BlasCall transposed() const { return {batches, n, m, k, !transpose_b, !transpose_a, b, a, c}; }
};

#if defined(THALWEG_BENCH_CUBLAS)

inline constexpr bool has_vendor = true;

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

inline cublasHandle_t cublas() {
  static cublasHandle_t const handle = [] {
    cublasHandle_t made = nullptr;
    check(cublasCreate(&made));
    check(cublasSetStream(made, Exec().cuda_stream()));
    return made;
  }();
  return handle;
}

inline std::string describe_vendor() {
  int version = 0;
  check(cublasGetVersion(cublas(), &version));
  return "cuBLAS " + std::to_string(version) + " on " + Exec().cuda_device_prop().name;
}

template <class T>
constexpr cudaDataType data_type() {
  if (std::is_same_v<T, Kokkos::Experimental::half_t>) return CUDA_R_16F;
  if (std::is_same_v<T, Kokkos::Experimental::bhalf_t>) return CUDA_R_16BF;
  if (std::is_integral_v<T>) return sizeof(T) == 1 ? CUDA_R_8I : CUDA_R_32I;
  return sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
}

template <class T, class Sum>
void vendor_gemm(BlasCall<T, Sum> const& call) {
  Sum const one = 1, zero = 0;
  auto const op_a = call.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
  auto const op_b = call.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
  if constexpr (std::is_same_v<T, Sum>) {
    auto const [gemv, gemm] = [] {
      if constexpr (std::is_same_v<T, float>) {
        return std::pair(&cublasSgemv, &cublasSgemm);
      } else {
        return std::pair(&cublasDgemv, &cublasDgemm);
      }
    }();
    if (call.batches == 1 && call.n == 1)
      return check(
          gemv(cublas(), op_a, call.lda(), call.a_lines(), &one, call.a, call.lda(), call.b, 1, &zero, call.c, 1));
    if (call.batches == 1) {
      return check(gemm(cublas(), op_a, op_b, call.m, call.n, call.k, &one, call.a, call.lda(), call.b, call.ldb(),
                        &zero, call.c, call.m));
    }
  }
  constexpr auto sums =
      std::is_integral_v<Sum> ? CUBLAS_COMPUTE_32I : (sizeof(Sum) == 4 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F);
  long long const m = call.m, n = call.n;
  check(call.batches == 1 ? cublasGemmEx(cublas(), op_a, op_b, call.m, call.n, call.k, &one, call.a, data_type<T>(),
                                         call.lda(), call.b, data_type<T>(), call.ldb(), &zero, call.c,
                                         data_type<Sum>(), call.m, sums, CUBLAS_GEMM_DEFAULT)
                          : cublasGemmStridedBatchedEx(cublas(), op_a, op_b, call.m, call.n, call.k, &one, call.a,
                                                       data_type<T>(), call.lda(), m * call.k, call.b, data_type<T>(),
                                                       call.ldb(), n * call.k, &zero, call.c, data_type<Sum>(), call.m,
                                                       m * n, call.batches, sums, CUBLAS_GEMM_DEFAULT));
}

#elif defined(THALWEG_BENCH_OPENBLAS)

inline constexpr bool has_vendor = true;

/// An OpenBLAS older than the CPU may fall back to slow kernels; OPENBLAS_CORETYPE overrides its choice.
inline std::string describe_vendor() {
  if (Exec().concurrency() == 1) openblas_set_num_threads(1);
  return std::string(openblas_get_config()) + ", kernels for " + openblas_get_corename() + ", " +
         std::to_string(openblas_get_num_threads()) + " threads";
}

/// OpenBLAS has no batched call, so threads share out the batch.
template <class T>
void vendor_gemm(BlasCall<T> const& call) {
  auto const multiply = [&call](std::ptrdiff_t batch) {
    auto const run = [&](auto gemv, auto gemm) {
      if (call.batches == 1 && call.n == 1) {
        return gemv(CblasColMajor, call.transpose_a ? CblasTrans : CblasNoTrans, call.lda(), call.a_lines(), 1, call.a,
                    call.lda(), call.b, 1, 0, call.c, 1);
      }
      gemm(CblasColMajor, call.transpose_a ? CblasTrans : CblasNoTrans, call.transpose_b ? CblasTrans : CblasNoTrans,
           call.m, call.n, call.k, 1, call.a + batch * call.m * call.k, call.lda(), call.b + batch * call.n * call.k,
           call.ldb(), 0, call.c + batch * call.m * call.n, call.m);
    };
    if constexpr (std::is_same_v<T, float>) {
      run(cblas_sgemv, cblas_sgemm);
    } else {
      run(cblas_dgemv, cblas_dgemm);
    }
  };
  if (call.batches == 1) {
    multiply(0);
  } else {
    Kokkos::parallel_for("openblas", Kokkos::RangePolicy<Exec>(0, call.batches), multiply);
  }
}

#else

inline constexpr bool has_vendor = false;
inline std::string describe_vendor() { return "none"; }
template <class T, class Sum>
void vendor_gemm(BlasCall<T, Sum> const& /*call*/) {}

#endif

}  // namespace thalweg::bench
