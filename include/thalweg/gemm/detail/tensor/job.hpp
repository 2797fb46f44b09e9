#pragma once

// What the tensor-core kernel is given.

#include "../gpu/places.hpp"
#include "formats.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda.h>
#endif

namespace thalweg::detail::matmul::tensor {

/// A team computes `rows` x `cols` of C. Each stage of its ring holds one step: for each plane, the squares of A and
/// then those of B.
template <Format Kind, int Rows>
struct Tile {
  static constexpr Format format = Kind;
  static constexpr int rows = Rows, cols = 128;
  static constexpr int multiplying_warps = 8;
  // With sm_90a, four more warps do the fetching. Elsewhere their registers could not be spared.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  static constexpr int fetching_warps = 4, threads = 32 * (multiplying_warps + fetching_warps);
#else
  static constexpr int fetching_warps = multiplying_warps, threads = 32 * multiplying_warps;
#endif
  static constexpr int planes = planes_of<Kind>;
  static constexpr int a_bytes = rows * line_bytes;
  static constexpr int plane_bytes = (rows + cols) * line_bytes;
  static constexpr int stage_bytes = planes * plane_bytes;

  // Sums leave in patches of 32 rows by 16 columns, through shared memory, so that stores are coalesced.
  static constexpr int patches = rows * cols / (32 * 16) / multiplying_warps;
  static constexpr int patch_pitch = 40;  // words; so a half warp's pairs meet every bank
  static constexpr int patch_bytes = 16 * patch_pitch * 4;

  static constexpr int most_stages = 8;
  static constexpr int alignment = 8 * line_bytes;  // the period of the swizzle
  static constexpr int barrier_bytes = 2 * most_stages * 8;
  // Before the ring lie the patches, and its barriers.
  static constexpr int other_bytes = alignment + barrier_bytes + multiplying_warps * patch_bytes;
};

#ifdef KOKKOS_ENABLE_CUDA

struct Operand {
  CUtensorMap map;  // the lines, as the copy engine is told of them
  Lines lines;
};

/// Each team takes every so-manyth tile. Where teams are `paired`, neighbours take tiles side by side and share A.
template <class Work>
struct Job {
  Operand factors[2];  // A and B
  Work product;
  PartialSums<typename Work::Value> partial_sums;
  gpu::TileOrder order;  // of the transpose of C
  unsigned tiles;        // in all slices
  int steps, slice_steps, stages;
  bool paired;

  template <class Tile>
  [[nodiscard]] __device__ __forceinline__ gpu::Place place_of(unsigned number) const {
    gpu::Place const turned = order.template place_of<Tile::cols, Tile::rows, 2048>(number);
    return {turned.slice, turned.batch, turned.col, turned.row};
  }

  [[nodiscard]] __device__ __forceinline__ int steps_in(Index slice) const {
    return lesser(slice_steps, steps - static_cast<int>(slice) * slice_steps);
  }
};

#endif

}  // namespace thalweg::detail::matmul::tensor
