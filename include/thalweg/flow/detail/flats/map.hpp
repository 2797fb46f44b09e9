#pragma once

#include <cstdint>

#include "../../../raster/detail/job_queue.hpp"
#include "../../../raster/detail/tile_sizes.hpp"
#include "../undrained.hpp"

namespace thalweg::flow::detail {

/// Flat cells that touch have one height, so both distances of the flat rule are floods over a bitmap:
/// `low` from the cells beside a drain, and `high` from those beside higher ground.
namespace field {
inline constexpr int low = 0;
inline constexpr int high = 1;
inline constexpr int count = 2;
}  // namespace field

/// The bitmaps that describe a tile's flats.
namespace plane {
inline constexpr int direction = 0;  ///< three planes: the way to the drain, for the seeds of `low`
inline constexpr int seeds = 3;      ///< one for each field
inline constexpr int flat = 5;
inline constexpr int count = 6;
}  // namespace plane

/// The order among equally good neighbours: straight ones first. A rank's lowest three bits are the direction.
struct Ranks {
  static constexpr std::uint8_t direction_mask = 7;
  std::uint8_t of_step[8];  ///< for the neighbours in a tile's arrays, which may be transposed

  explicit Ranks(Frame frame) : of_step() {
    for (int k = 0; k < 8; ++k)
      of_step[k] = static_cast<std::uint8_t>(8 * (k % 2) + (frame.transposed ? (10 - k) % 8 : k));
  }
};

/// What is known of the flats between kernels. Distances are kept for seam cells only; a tile's own follow from them.
struct FlatMap {
  using Tiles = tile_sizes::Flats;
  static constexpr int side = Tiles::tile_rows;
  static constexpr std::int64_t unreached = std::int64_t{1} << 62;
  static constexpr std::int64_t not_flat = -1;

  Tiles tiling;
  std::uint64_t* planes;  ///< set only in tiles with flats
  bool* has_flats;
  std::int64_t* distances;
  JobQueue queue;
  UndrainedTally* undrained;

  static FlatMap take(Arena& arena, GridShape shape, std::int64_t crews) {
    Tiles const tiling{shape};
    return {tiling,
            arena.take<std::uint64_t>(std::int64_t{shape.rows} * tiling.tiles_across() * plane::count),
            arena.take<bool>(tiling.tiles()),
            arena.take<std::int64_t>(field::count * tiling.slots()),
            JobQueue::take(arena, field::count * tiling.tiles(), crews),
            arena.take<UndrainedTally>(1)};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t* distances_of(int which) const { return distances + which * tiling.slots(); }

  /// A word for each of the tile's rows, with column 0 in the lowest bit.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* plane_of(Tile const& tile, int which) const {
    std::int64_t const rows_before =
        std::int64_t{tile.top} * tiling.tiles_across() + std::int64_t{tile.left / side} * tile.rows;
    return planes + rows_before * plane::count + which * tile.rows;
  }
};

/// The distances of a seam cell, and of the three across the seam that touch it.
struct Bank {
  std::int64_t own;
  std::int64_t facing[3];

  KOKKOS_FORCEINLINE_FUNCTION static Bank read(std::int64_t const* distances, Side const& side, int position) {
    Bank bank{Atomics::peek(distances + side.own + position), {}};
    unroll<3>([&](auto k) {
      int const j = position - 1 + k;
      bank.facing[k] = side.faces(j) ? Atomics::peek(distances + side.slot_facing(j)) : FlatMap::not_flat;
    });
    return bank;
  }

  /// The distance at which the flood crosses the seam into the cell, if that is shorter than the cell's own.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t shorter_entry() const {
    auto nearest = static_cast<std::uint64_t>(FlatMap::unreached);  // unsigned, not_flat exceeds every distance
    for (std::int64_t const distance : facing) nearest = lesser(nearest, static_cast<std::uint64_t>(distance));
    std::int64_t const entry = static_cast<std::int64_t>(nearest) + 1;
    return entry < own ? entry : FlatMap::unreached;
  }
};

}  // namespace thalweg::flow::detail
