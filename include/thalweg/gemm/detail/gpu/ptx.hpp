#pragma once

// All of the GEMM's instruction-specific GPU code. Where `available` is false, callers take their portable path.

#include "../../../core/detail/kokkos.hpp"

namespace thalweg::detail::matmul::ptx {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

inline constexpr bool available = true;

/// Starts a copy from global to shared memory that passes through no register.
template <int Bytes>
__device__ __forceinline__ void start_copy(void* to, void const* from) {
  auto const address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(address), "l"(from), "n"(Bytes) : "memory");
  }
}

/// The same if `inside`. Otherwise it reads nothing and writes zero bytes.
template <int Bytes>
__device__ __forceinline__ void start_copy_or_clear(void* to, void const* from, bool inside) {
  auto const address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile(
      "{ .reg .pred outside; setp.eq.u32 outside, %3, 0; cp.async.ca.shared.global.L2::128B [%0], [%1], %2, outside; "
      "}" ::"r"(address),
      "l"(from), "n"(Bytes), "r"(static_cast<unsigned>(inside))
      : "memory");
}

/// Makes one group of the copies that this thread has started since the last.
__device__ __forceinline__ void close_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all of this thread's groups but the newest `Pending`.
template <int Pending>
__device__ __forceinline__ void await_groups() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

/// A warp adds a 16 x 4 times 4 x 8 product on the tensor cores, in IEEE double precision. Lane 4 g + t gives
/// A(g, t), A(g + 8, t) and B(t, g). It holds columns 2 t and 2 t + 1 of row g in `upper`, and of row g + 8 in `lower`.
__device__ __forceinline__ void multiply_add(double a_upper, double a_lower, double b, double& upper0, double& upper1,
                                             double& lower0, double& lower1) {
#if __CUDA_ARCH__ >= 900
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
               : "+d"(upper0), "+d"(upper1), "+d"(lower0), "+d"(lower1)
               : "d"(a_upper), "d"(a_lower), "d"(b));
#else
  asm volatile(
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%4}, {%6}, {%0, %1};\n"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2, %3}, {%5}, {%6}, {%2, %3};"
      : "+d"(upper0), "+d"(upper1), "+d"(lower0), "+d"(lower1)
      : "d"(a_upper), "d"(a_lower), "d"(b));
#endif
}

#else

inline constexpr bool available = false;

// Declared so that discarded branches can name them.
template <int Bytes>
KOKKOS_FUNCTION void start_copy(void* to, void const* from);
template <int Bytes>
KOKKOS_FUNCTION void start_copy_or_clear(void* to, void const* from, bool inside);
KOKKOS_FUNCTION void close_group();
template <int Pending>
KOKKOS_FUNCTION void await_groups();
KOKKOS_FUNCTION void multiply_add(double, double, double, double&, double&, double&, double&);

#endif

}  // namespace thalweg::detail::matmul::ptx
