#pragma once

// Visits every cell after its receiver. A job is a breadth-first walk upstream by one crew. In the first round the
// jobs start from the cells without a receiver, a tile each. A job that has used up its budget defers its front,
// and the next round shares all deferred cells out afresh. So a small basin is done at once and in cache, a large
// one spreads over the machine, and a round advances about a hundred cells along a river.

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "upstream_jobs.hpp"

namespace thalweg::landscape::detail {

/// Sets bit k of each cell whose neighbour in direction k flows to it. No flow leaves the grid, so a neighbour's
/// number may wrap to another row, or fall in the margin, without a test.
struct FindDonors {
  std::int8_t const* directions;
  std::int64_t columns;

  KOKKOS_FUNCTION std::uint8_t operator()(int row, int column) const {
    std::int64_t const cell = row * columns + column;
    std::uint8_t found = 0;
    unroll<8>([&](auto k) {
      std::int8_t const theirs = directions[cell + flow::row_step(k) * columns + flow::column_step(k)];
      found |= theirs == (k + 4) % 8 ? static_cast<std::uint8_t>(1 << k) : std::uint8_t{0};
    });
    return found;
  }
};

/// Puts that right for the outermost cells, where edges wrap.
struct FindDonorsOnRim {
  Grid<std::int8_t const> directions;
  std::uint8_t* donors;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Rim const rim{directions.rows, directions.columns};
    Around<false> const cell{rim.own_cell(number)};
    if (rim.own_number(cell) != number) return;
    unsigned found = 0;
    for (int k = 0; k < 8; ++k) {
      if (cell(directions, row_step(k), column_step(k), flow::no_data) == (k + 4) % 8) found |= 1U << k;
    }
    donors[cell.row * directions.row_stride + cell.column] = static_cast<std::uint8_t>(found);
  }
};

/// For each set of donors, their offsets packed to the front, so that a CPU queues them without a branch.
struct DonorOffsets {
  static constexpr int sets = 256;
  CellIndex* table;
  int columns;

  KOKKOS_FUNCTION void operator()(std::int64_t set) const {
    for (int k = 0, count = 0; k < 8; ++k) {
      table[8 * set + k] = 0;
      if ((set >> k & 1) != 0) table[8 * set + count++] = neighbour_offset(k, columns);
    }
  }
};

template <Mode M>
struct UpstreamWalk {
  // The first round has a great many short jobs. In the later ones a GPU has threads to spare.
  template <class Visit>
  using FirstJob = std::conditional_t<M == Mode::solo, SoloWalk<Visit>, TeamWalk<Visit, 128>>;
  template <class Visit>
  using LaterJob = std::conditional_t<M == Mode::solo, SoloWalk<Visit>, TeamWalk<Visit, 256>>;

  Round first_round;
  Slabs slabs;

  /// The directions lie row by row without gaps, and before and after them lie columns + 1 negative bytes.
  /// None points off the grid or into nodata, and they have no loop.
  template <class Exec>
  static UpstreamWalk take(Exec const& exec, Arena& arena, Grid<std::int8_t const> const& directions) {
    struct AnyVisit {};
    return {{directions, Neighbours::in(directions.shape()), arena.take<std::uint8_t>(directions.cells()),
             arena.take<CellIndex>(8 * DonorOffsets::sets), arena.take<CellIndex>(directions.cells()),
             arena.take<CellIndex>(1)},
            Slabs::take<FirstJob<AnyVisit>, LaterJob<AnyVisit>>(exec, arena, ceil_div(directions.cells(), 1024))};
  }

  template <class Exec>
  void find_donors(Exec const& exec) const {
    constexpr char const* label = "thalweg::landscape::find_donors";
    auto const& directions = first_round.directions;
    map_cells(exec, label,
              Grid<std::uint8_t>{first_round.donors, directions.columns, 1, directions.rows, directions.columns},
              FindDonors{directions.data, directions.columns});
    if (directions.wrap != Wrap::none) {
      launch(exec, label, Rim{directions.rows, directions.columns}.own_count(),
             FindDonorsOnRim{directions, first_round.donors});
    }
    if constexpr (M == Mode::solo) {
      launch(exec, label, DonorOffsets::sets, DonorOffsets{first_round.donor_offsets, directions.columns});
    }
  }

  /// Needs the donors. Calls `visit(cell, receiver)` once for each cell that is not nodata, after its receiver; a cell
  /// without one is given as its own. `visit.expect(cell)` hints that a cell's turn comes soon. A Visit may instead
  /// take
  /// `(cell, receiver, visit.fetch(cell, receiver))`, and from single threads `(cells, receivers, count)`.
  /// Returns the number of rounds.
  template <class Exec, class Visit>
  int run(Exec const& exec, char const* label, Visit const& visit) const {
    using First = FirstJob<Visit>;
    using Later = LaterJob<Visit>;
    Round round = first_round;
    auto const& directions = round.directions;
    assign(exec, round.deferred_count, 1, CellIndex{0});
    typename First::Tiles const tiling{directions.rows, directions.columns};
    launch_crews<M>(exec, label, tiling.tiles(), slabs, First{round, visit});

    std::int64_t const jobs_wanted = ceil_div(4 * std::int64_t{exec.concurrency()}, Later::threads);
    for (int rounds = 1;; ++rounds) {
      round.begin = std::exchange(round.end, read_back(exec, round.deferred_count));
      std::int64_t const seeds = round.end - round.begin;
      if (seeds == 0) return rounds;
      round.seeds_a_job =
          static_cast<int>(std::clamp<std::int64_t>(seeds / jobs_wanted, Later::least_seeds, Later::most_seeds));
      launch_crews<M>(exec, label, ceil_div(seeds, round.seeds_a_job), slabs, Later{round, visit});
    }
  }
};

}  // namespace thalweg::landscape::detail
