#include <thalweg/gemm.hpp>

void misuse(Kokkos::View<double**> const& matrix) {
  [[maybe_unused]] Kokkos::DefaultExecutionSpace const exec;
#if defined(GEMM_COMPLEX_TO_REAL)
  thalweg::gemm(exec, 1, Kokkos::View<Kokkos::complex<float>**>(), matrix, 0, matrix);
#elif defined(GEMM_MIXED_SEMIRING)
  thalweg::gemm(exec, 1, Kokkos::View<short**>(), matrix, 0, matrix,
                thalweg::GemmOptions{.semiring = thalweg::MinPlus{}});
#elif defined(GEMM_ATOMIC)
  Kokkos::View<double**, Kokkos::MemoryTraits<Kokkos::Atomic>> const sums;
  thalweg::Gemm const product(1, matrix, matrix, 1, sums);
#elif defined(GEMM_SMALL_SHAPE)
  Kokkos::View<double[2][3]> const a;
  thalweg::small_gemm<2, 2, 2>(1, a, matrix, 0, matrix);
#elif defined(GEMM_SMALL_REAL_TO_INTEGER)
  int c[2][2] = {};
  thalweg::small_gemm<2, 2, 2>(1, matrix, matrix, 0, c);
#endif
}
