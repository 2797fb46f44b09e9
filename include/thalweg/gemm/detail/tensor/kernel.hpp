#pragma once

#include "job.hpp"
#include "ring.hpp"
#include "sums.hpp"

#ifdef KOKKOS_ENABLE_CUDA

namespace thalweg::detail::matmul::tensor {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

template <bool AlongA, bool AlongB, class Tile, class Fetch>
__device__ __forceinline__ void accumulate(Sums<Tile>& sums, Cursor<Tile>& cursor, int steps, bool paired,
                                           Fetch const& fetch) {
  Cursor<Tile> last = cursor;
  THALWEG_UNROLL(1)
  for (int step = 0; step < steps; ++step, cursor.advance()) {
    fetch();
    cursor.await_full();
    sums.template add<AlongA, AlongB>(cursor.address());
    if (!Sums<Tile>::lags) cursor.release(paired);
    if (Sums<Tile>::lags && step > 0) last.release(paired);
    last = cursor;
  }
  sums.finish();
  if (Sums<Tile>::lags) last.release(paired);
}

/// `patch` is this warp's own shared memory.
template <class Tile, class Work>
__device__ __forceinline__ void store(Sums<Tile> const& sums, Job<Work> const& job, gpu::Place const& tile,
                                      unsigned* patch) {
  using T = typename Work::Value;
  int const lane = threadIdx.x % 32;
  THALWEG_UNROLL(1)
  for (int turn = 0; turn < Tile::patches; ++turn) {
    __syncwarp();
    unroll<Tile::patches>([&](auto known) {  // registers need constant indices
      if (known.value != turn) return;
      unroll<8>([&](auto pair) {
        constexpr int first = decltype(known)::value * 16 + 2 * decltype(pair)::value;
        unsigned* const to =
            patch + (lane / 4 + pair.value % 2 * 8) * Tile::patch_pitch + pair.value / 2 * 8 + lane % 4 * 2;
        *reinterpret_cast<uint2*>(to) = {sums.bits[first], sums.bits[first + 1]};
      });
    });
    __syncwarp();
    T row[16];
    unroll<16>([&](auto j) { memcpy(&row[j.value], patch + j.value * Tile::patch_pitch + lane, sizeof(T)); });
    gpu::store_along_row(job.product, job.partial_sums, row,
                         {tile.slice, tile.batch, tile.row + sums.row_of(turn) + lane, tile.col + sums.col_of(turn)},
                         [](int j) { return j; });
  }
}

/// It calls `fetch()` before each step.
template <class Tile, class Work, class Fetch>
__device__ __forceinline__ void multiply_steps(Job<Work> const& job, Cursor<Tile> cursor, bool paired, unsigned* patch,
                                               Fetch const& fetch) {
  for (unsigned number = blockIdx.x; number < job.tiles; number += gridDim.x) {
    int const steps = job.steps_in(job.template place_of<Tile>(number).slice);
    Sums<Tile> sums;
    if constexpr (Tile::format == Format::split || Tile::format == Format::int8) {
      accumulate<true, true>(sums, cursor, steps, paired, fetch);
    } else if (job.factors[0].lines.along_k) {
      job.factors[1].lines.along_k ? accumulate<true, true>(sums, cursor, steps, paired, fetch)
                                   : accumulate<true, false>(sums, cursor, steps, paired, fetch);
    } else {
      job.factors[1].lines.along_k ? accumulate<false, true>(sums, cursor, steps, paired, fetch)
                                   : accumulate<false, false>(sums, cursor, steps, paired, fetch);
    }
    store<Tile>(sums, job, job.template place_of<Tile>(number), patch);
  }
}

#endif

template <class Tile, class Work>
__global__ void __launch_bounds__(Tile::threads, 1)
    multiply_tiles([[maybe_unused]] __grid_constant__ Job<Work> const job) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  extern __shared__ uint4 tensor_memory[];
  auto const start = static_cast<unsigned>(__cvta_generic_to_shared(tensor_memory));
  Cursor<Tile> const cursor((start + Tile::other_bytes) / Tile::alignment * Tile::alignment, job.stages);
  bool const paired = ptx::has_warp_groups && job.paired;
  if (threadIdx.x == 0) cursor.make_barriers(paired);
  ptx::meet_partner();
  Fetcher<Tile, Work> fetcher(job, cursor, paired);
  auto* const patch = reinterpret_cast<unsigned*>(tensor_memory) + threadIdx.x / 32 * Tile::patch_bytes / 4;
  if constexpr (!ptx::has_warp_groups) {
    // Where it can, a warp refills a stage a whole step after its own use, so that it seldom waits for another's.
    THALWEG_UNROLL(1)
    for (int ahead = 0; ahead < greater(job.stages - 2, 1); ++ahead) fetcher.fetch();
    multiply_steps(job, cursor, paired, patch, [&] {
      fetcher.fetch();
      __syncwarp();
    });
  } else if (threadIdx.x < 32 * Tile::multiplying_warps) {
    ptx::take_registers<224>();
    multiply_steps(job, cursor, paired, patch, [] {});
    ptx::meet_partner();  // which may still arrive at this team's barriers
  } else {
    ptx::give_registers<56>();
    while (fetcher.fetch()) continue;
    __syncwarp();
    ptx::meet_partner();
  }
#endif
}

}  // namespace thalweg::detail::matmul::tensor

#endif
