#pragma once

// The instructions of the tensor-core kernel. Addresses in shared memory are 32-bit offsets.

#include <cstdint>

#include "formats.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

namespace thalweg::detail::matmul::tensor::ptx {

/// From the H100 on, one thread can have a whole square fetched.
inline constexpr bool has_copy_engine = __CUDA_ARCH__ >= 900;

/// Only sm_90a has products by groups of four warps, and copies that two teams share.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
inline constexpr bool has_warp_groups = true;
#else
inline constexpr bool has_warp_groups = false;
#endif

__device__ __forceinline__ void make_barrier(unsigned barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

/// Waits for the team, or for both teams of a pair.
__device__ __forceinline__ void meet_partner() {
  if constexpr (has_copy_engine) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  if constexpr (has_warp_groups) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  } else {
    __syncthreads();
  }
}

/// Four warps change their registers to so many a thread.
template <int Count>
__device__ __forceinline__ void take_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}
template <int Count>
__device__ __forceinline__ void give_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

/// At the barrier of this team, or of the one with that `rank` in the pair.
__device__ __forceinline__ void arrive(unsigned barrier, [[maybe_unused]] unsigned rank) {
  if constexpr (has_warp_groups) {
    asm volatile(
        "{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }" ::"r"(
            barrier),
        "r"(rank)
        : "memory");
  } else {
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(barrier) : "memory");
  }
}

/// Until the barrier's phase of this parity has ended.
__device__ __forceinline__ void await(unsigned barrier, unsigned parity) {
#if __CUDA_ARCH__ >= 900
#define THALWEG_DETAIL_ASK "try_wait"
#else
#define THALWEG_DETAIL_ASK "test_wait"
#endif
  asm volatile("{ .reg .pred done; again: mbarrier." THALWEG_DETAIL_ASK
               ".parity.shared.b64 done, [%0], %1; @!done bra again; }" ::"r"(barrier),
               "r"(parity)
               : "memory");
#undef THALWEG_DETAIL_ASK
}

/// Copies the first `bytes` of 16, and clears the rest.
__device__ __forceinline__ void start_copy(unsigned to, void const* from, int bytes) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(bytes) : "memory");
}

__device__ __forceinline__ void arrive_after_copies(unsigned barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier) : "memory");
}

/// The phase then also waits for so many bytes from the copy engine.
__device__ __forceinline__ void arrive_expecting(unsigned barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

/// With `ForBoth`, the square also goes to the same place in the other team of the pair.
template <bool ForBoth>
__device__ __forceinline__ void fetch_square(unsigned to, void const* map, int byte, int line, int batch,
                                             unsigned barrier) {
#define THALWEG_DETAIL_FETCH(qualifier, mask)                                                          \
  asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes" qualifier \
               " [%0], [%1, {%2, %3, %4}], [%5]" mask ";" ::"r"(to),                                   \
               "l"(map), "r"(byte), "r"(line), "r"(batch), "r"(barrier), "h"(std::uint16_t{3})         \
               : "memory")
  if constexpr (ForBoth) {
    THALWEG_DETAIL_FETCH(".multicast::cluster", ", %6");
  } else {
    THALWEG_DETAIL_FETCH("", "");
  }
#undef THALWEG_DETAIL_FETCH
}

/// Four blocks of 8 lines of 16 bytes. Each lane names one line.
template <bool Transposed>
__device__ __forceinline__ void load_fragment(unsigned (&to)[4], unsigned line) {
#define THALWEG_DETAIL_LOAD(qualifier)                                                         \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" qualifier ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])                            \
               : "r"(line)                                                                     \
               : "memory")
  if constexpr (Transposed) {
    THALWEG_DETAIL_LOAD(".trans");
  } else {
    THALWEG_DETAIL_LOAD("");
  }
#undef THALWEG_DETAIL_LOAD
}

/// A warp adds 16 x 8 sums of 32 bytes of terms. Sums are given by their bits.
template <Format Kind>
__device__ __forceinline__ void warp_multiply(unsigned* sums, unsigned const (&left)[4], unsigned right0,
                                              unsigned right1) {
#define THALWEG_DETAIL_MMA(shape, types)                                                                             \
  asm("mma.sync.aligned." shape ".row.col." types " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                                                   \
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right0), "r"(right1))
  if constexpr (Kind == Format::int8) {
    THALWEG_DETAIL_MMA("m16n8k32", "s32.s8.s8.s32");
  } else if constexpr (Kind == Format::half) {
    THALWEG_DETAIL_MMA("m16n8k16", "f32.f16.f16.f32");
  } else {
    THALWEG_DETAIL_MMA("m16n8k16", "f32.bf16.bf16.f32");
  }
#undef THALWEG_DETAIL_MMA
}

/// Lines from `address` on, in squares that follow each other, whose 16-byte runs are swizzled by the line's number.
__device__ __forceinline__ std::uint64_t describe_squares(unsigned address) {
  constexpr std::uint64_t swizzled = 1, eight_lines = 8 * line_bytes / 16, next_square = square_bytes / 16;
  return swizzled << 62U | eight_lines << 32U | next_square << 16U | (address / 16 & 0x3FFFU);
}

#define THALWEG_DETAIL_8(i)                                                                          \
  "+r"(sums[i]), "+r"(sums[(i) + 1]), "+r"(sums[(i) + 2]), "+r"(sums[(i) + 3]), "+r"(sums[(i) + 4]), \
      "+r"(sums[(i) + 5]), "+r"(sums[(i) + 6]), "+r"(sums[(i) + 7])
#define THALWEG_DETAIL_32(i) \
  THALWEG_DETAIL_8(i), THALWEG_DETAIL_8((i) + 8), THALWEG_DETAIL_8((i) + 16), THALWEG_DETAIL_8((i) + 24)
#define THALWEG_DETAIL_FIRST_64                                                                               \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, " \
  "%23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, " \
  "%44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define THALWEG_DETAIL_NEXT_64                                                                                \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, " \
  "%85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, " \
  "%105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, "    \
  "%122, %123, %124, %125, %126, %127"
#define THALWEG_DETAIL_WGMMA(kind, operands, flag, tail, ...)                                              \
  asm volatile("{ .reg .pred keeps; setp.ne.u32 keeps, " flag ", 0; wgmma.mma_async.sync.aligned.m64" kind \
               " " operands ", keeps" tail "; }"                                                           \
               : __VA_ARGS__                                                                               \
               : "l"(left), "l"(right), "r"(static_cast<unsigned>(keeps)), "n"(int{LeftTransposed}),       \
                 "n"(int{RightTransposed}))
#define THALWEG_DETAIL_WGMMAS(width, operands, flag, transposed, ...)                                    \
  if constexpr (Kind == Format::int8) {                                                                  \
    THALWEG_DETAIL_WGMMA(width "k32.s32.s8.s8", operands, flag, "", __VA_ARGS__);                        \
  } else if constexpr (Kind == Format::half) {                                                           \
    THALWEG_DETAIL_WGMMA(width "k16.f32.f16.f16", operands, flag, ", 1, 1, " transposed, __VA_ARGS__);   \
  } else {                                                                                               \
    THALWEG_DETAIL_WGMMA(width "k16.f32.bf16.bf16", operands, flag, ", 1, 1, " transposed, __VA_ARGS__); \
  }

/// Four warps start to add 64 x 2 `Count` sums of 32 bytes of terms. Unless it `keeps` them, the sums begin at zero.
template <Format Kind, bool LeftTransposed, bool RightTransposed, int Count>
__device__ __forceinline__ void group_multiply(unsigned (&sums)[Count], std::uint64_t left, std::uint64_t right,
                                               bool keeps) {
  if constexpr (Count == 64) {
    THALWEG_DETAIL_WGMMAS("n128", "{" THALWEG_DETAIL_FIRST_64 "}, %64, %65", "%66", "%67, %68", THALWEG_DETAIL_32(0),
                          THALWEG_DETAIL_32(32))
  } else {
    THALWEG_DETAIL_WGMMAS("n256", "{" THALWEG_DETAIL_FIRST_64 ", " THALWEG_DETAIL_NEXT_64 "}, %128, %129", "%130",
                          "%131, %132", THALWEG_DETAIL_32(0), THALWEG_DETAIL_32(32), THALWEG_DETAIL_32(64),
                          THALWEG_DETAIL_32(96))
  }
}

#undef THALWEG_DETAIL_8
#undef THALWEG_DETAIL_32
#undef THALWEG_DETAIL_FIRST_64
#undef THALWEG_DETAIL_NEXT_64
#undef THALWEG_DETAIL_WGMMA
#undef THALWEG_DETAIL_WGMMAS

/// These two bracket the products of one step.
__device__ __forceinline__ void open_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ __forceinline__ void close_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/// Waits for all steps but the newest `Pending`.
template <int Pending, int Count>
__device__ __forceinline__ void await_products([[maybe_unused]] unsigned (&sums)[Count]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
  if constexpr (Pending == 0) {
#pragma unroll
    for (int i = 0; i < Count; ++i) asm volatile("" : "+r"(sums[i]));  // no use of a sum may move above the wait
  }
}

}  // namespace thalweg::detail::matmul::tensor::ptx

#endif
