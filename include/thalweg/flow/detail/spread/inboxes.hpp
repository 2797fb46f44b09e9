#pragma once

#include <cstdint>

#include "../../../raster/detail/launch.hpp"

namespace thalweg::flow::detail {

/// Work in rounds, in which a crew leaves letters for the crew that a tile gets in the next round. Round 0 has every
/// tile. Even rounds fill an inbox from its front and odd ones from its back, so it is never read where it is written.
template <class Tiles, class Letter>
struct Inboxes {
  static_assert(Tiles::longest_side <= 256);

  Tiles tiling;
  std::int64_t capacity;  ///< the most letters that a tile is left, in all rounds together
  Letter* letters;
  std::uint32_t* counts;  ///< of each tile, for even and for odd rounds
  std::uint32_t* tiles;   ///< those with a count, likewise
  std::uint32_t* listed;  ///< in all rounds so far, modulo 2^32
  std::uint32_t listed_before = 0;
  std::int64_t round = 0;

  static Inboxes take(Arena& arena, Tiles const& tiling, std::int64_t capacity) {
    return {tiling,
            capacity,
            arena.take<Letter>(tiling.tiles() * capacity),
            arena.take<std::uint32_t>(2 * tiling.tiles()),
            arena.take<std::uint32_t>(2 * tiling.tiles()),
            arena.take<std::uint32_t>(1)};
  }

  /// Calls `run_round(jobs)`, which launches a job for each, until no letter is left.
  template <class Exec, class RunRound>
  void run(Exec const& exec, RunRound const& run_round) {
    assign(exec, counts, 2 * tiling.tiles(), 0U);
    assign(exec, listed, 1, 0U);
    for (std::int64_t jobs = tiling.tiles(); jobs > 0; ++round) {
      run_round(jobs);
      jobs = read_back(exec, listed) - listed_before;
      listed_before += static_cast<std::uint32_t>(jobs);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t tile_of(std::int64_t job) const {
    return round == 0 ? job : tiles[at(job, round)];
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t& count_of(std::int64_t tile) const { return counts[at(tile, round)]; }

  /// The `count` letters of this round, in any order.
  KOKKOS_FORCEINLINE_FUNCTION Letter* letters_of(std::int64_t tile, std::int64_t count) const {
    return letters + tile * capacity + (round % 2 == 0 ? 0 : capacity - count);
  }

  /// A cell's place in its tile has a byte for the row and one for the column.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t place_of(LocalCell cell) {
    return static_cast<std::uint16_t>(cell.row % Tiles::tile_rows << 8 | cell.column % Tiles::tile_columns);
  }
  KOKKOS_FORCEINLINE_FUNCTION static LocalCell cell_at(Tile const& tile, unsigned place) {
    return {tile.top + static_cast<int>(place / 256), tile.left + static_cast<int>(place % 256)};
  }

  /// For the tile that holds the cell.
  KOKKOS_FORCEINLINE_FUNCTION void leave(LocalCell cell, Letter const& letter) const {
    int const tile = tiling.index_of_tile_at(cell.row, cell.column);
    std::uint32_t const number = Atomics::add(counts + at(tile, round + 1), 1U);
    letters[tile * capacity + (round % 2 == 1 ? number : capacity - 1 - number)] = letter;
    if (number == 0) tiles[at(Atomics::add(listed, 1U) - listed_before, round + 1)] = static_cast<std::uint32_t>(tile);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t at(std::int64_t index, std::int64_t when) {
    return 2 * index + (when & 1);
  }
};

}  // namespace thalweg::flow::detail
