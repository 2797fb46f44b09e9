#pragma once

#include <cstdint>

#include "../../../raster/detail/launch.hpp"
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

  /// A job is a tile and a field. Round r runs the jobs of list r % 2, and counts the next ones in
  /// waiting[(r + 1) % 3].
  struct Tally {
    std::int64_t round = 0;
    std::uint32_t waiting[3] = {};
    std::uint32_t padding = 0;  ///< so that each byte that is read back has been written
    UndrainedTally undrained{};
  };

  Tiles tiling;
  std::uint64_t* planes;  ///< set only in tiles with flats
  bool* has_flats;
  std::int64_t* distances;
  std::uint32_t* job_lists;
  std::int64_t* last_queued;  ///< for each job, minus the last round for which it was listed
  Tally* tally;

  static FlatMap take(Arena& arena, GridShape shape) {
    Tiles const tiling{shape};
    std::int64_t const jobs = field::count * tiling.tiles();
    return {tiling,
            arena.take<std::uint64_t>(std::int64_t{shape.rows} * tiling.tiles_across() * plane::count),
            arena.take<bool>(tiling.tiles()),
            arena.take<std::int64_t>(field::count * tiling.slots()),
            arena.take<std::uint32_t>(2 * jobs),
            arena.take<std::int64_t>(jobs),
            arena.take<Tally>(1)};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t* distances_of(int which) const { return distances + which * tiling.slots(); }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* jobs_of(std::int64_t round) const {
    return job_lists + round % 2 * field::count * tiling.tiles();
  }

  /// Lists a job for a round, once.
  KOKKOS_FORCEINLINE_FUNCTION void queue(std::uint32_t job, std::int64_t round) const {
    if (Atomics::lower(last_queued + job, -round) == -round) return;
    Atomics::post(jobs_of(round) + Atomics::add(tally->waiting + round % 3, 1U), job);
  }

  /// A word for each of the tile's rows, with column 0 in the lowest bit.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* plane_of(Tile const& tile, int which) const {
    std::int64_t const rows_before =
        std::int64_t{tile.top} * tiling.tiles_across() + std::int64_t{tile.left / side} * tile.rows;
    return planes + rows_before * plane::count + which * tile.rows;
  }
};

}  // namespace thalweg::flow::detail
