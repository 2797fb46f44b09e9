#pragma once

// One job of the upstream walk, for a CPU thread and for a GPU team.

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "../../bits/scalar.hpp"
#include "../../core/detail/prefetch.hpp"
#include "../../core/detail/simd.hpp"
#include "../../raster/detail/tile_sizes.hpp"
#include "cells.hpp"

namespace thalweg::landscape::detail {

/// The most cells that a CPU visits together.
inline constexpr int most_at_once = 64;

/// What the jobs of a round share.
struct Round {
  Grid<std::int8_t const> directions;
  Neighbours neighbours;
  std::uint8_t* donors;
  CellIndex* donor_offsets;
  CellIndex* deferred;  ///< of all rounds in turn; a cell is deferred once at most
  CellIndex* deferred_count;
  // This round's part of `deferred`. It is empty in the first round.
  CellIndex begin = 0;
  CellIndex end = 0;
  int seeds_a_job = 0;

  template <class Crew>
  KOKKOS_FUNCTION int take_seeds(Crew const& crew, std::int64_t job, CellIndex* queue) const {
    std::int64_t const first = begin + job * seeds_a_job;
    auto const count = static_cast<int>(lesser<std::int64_t>(seeds_a_job, end - first));
    crew.each(count, [&](int i) { queue[i] = deferred[first + i]; });
    return count;
  }

  KOKKOS_FORCEINLINE_FUNCTION CellIndex cell_at(int row, int column) const {
    return static_cast<CellIndex>(row * directions.row_stride + column);
  }

  KOKKOS_FORCEINLINE_FUNCTION void expect(CellIndex cell) const {
    prefetch(donors + cell);
    prefetch(directions.data + cell);
  }

  /// Room for so many deferred cells.
  KOKKOS_FUNCTION CellIndex defer(int count) const {
    return Atomics::add(deferred_count, static_cast<CellIndex>(count));
  }
};

/// One thread takes its queue a handful of cells at a time.
template <class Visit>
struct SoloWalk {
  using Tiles = tile_sizes::Walk<Mode::solo>;
  static constexpr int least_seeds = 64;
  static constexpr int most_seeds = 256;
  static constexpr int budget = 16384;  // cells
  static constexpr int threads = 1;

  struct Local {
    CellIndex queue[budget + 8 * most_at_once];
  };

  Round round;
  Visit visit;

  void operator()(Solo const& crew, Local& local, std::int64_t job) const {
    CellIndex* const queue = local.queue;
    CellIndex steps[9] = {};  // from no_flow on
    std::ranges::copy(round.neighbours.offsets, steps + 1);
    std::int64_t head = 0;
    std::int64_t tail = round.end == 0 ? take_roots(job, queue) : round.take_seeds(crew, job, queue);
    while (head < tail && tail <= budget) {
      // No cell in the queue waits for another.
      auto const count = static_cast<int>(lesser<std::int64_t>(tail - head, most_at_once));
      CellIndex receivers[most_at_once];
      auto const follow = [&](auto const& is_plain) {
        for (int i = 0; i < count; ++i) {
          CellIndex const cell = queue[head + i];
          if (is_plain(cell)) {
            receivers[i] = cell + steps[round.directions.data[cell] + 1];
            tail += queue_donors(cell, queue + tail);
          } else {
            receivers[i] = round.neighbours.along(cell, round.directions.data[cell]);
            for (unsigned rest = round.donors[cell]; rest != 0; rest &= rest - 1)
              queue[tail++] = round.neighbours.of(cell, bits::trailz(rest));
          }
        }
      };
      if (round.directions.wrap == Wrap::none) {
        follow([](CellIndex) { return true; });
      } else {
        follow([&](CellIndex cell) { return round.neighbours.is_plain(cell); });
      }
      for (std::int64_t i = head + count; i < lesser(tail, head + 2 * count); ++i) {
        round.expect(queue[i]);
        visit.expect(queue[i]);
      }
      if constexpr (requires { visit(queue, receivers, count); }) {
        visit(queue + head, receivers, count);
      } else if constexpr (requires { visit.fetch(*queue, *receivers); }) {
        for (int i = 0; i < count; ++i)
          visit(queue[head + i], receivers[i], visit.fetch(queue[head + i], receivers[i]));
      } else {
        for (int i = 0; i < count; ++i) visit(queue[head + i], receivers[i]);
      }
      head += count;
    }
    if (head < tail) std::copy(queue + head, queue + tail, round.deferred + round.defer(static_cast<int>(tail - head)));
  }

 private:
  int queue_donors(CellIndex cell, CellIndex* tail) const {
    unsigned const donors = round.donors[cell];
    simd::Pack<CellIndex, 8> cells;
    std::memcpy(&cells, round.donor_offsets + 8 * donors, sizeof(cells));
    cells += cell;
    std::memcpy(tail, &cells, sizeof(cells));
    return bits::popcnt(donors);
  }

  int take_roots(std::int64_t job, CellIndex* queue) const {
    Tile const tile = Tiles{round.directions.rows, round.directions.columns}.tile(job);
    int count = 0;
    for (int row = tile.top; row < tile.top + tile.rows; ++row) {
      CellIndex const first = round.cell_at(row, tile.left);
      for (CellIndex cell = first; cell < first + static_cast<CellIndex>(tile.columns); ++cell) {
        queue[count] = cell;
        count += round.directions.data[cell] == flow::no_flow;
      }
    }
    return count;
  }
};

/// A team takes its front a level at a time. Three counters in rotation need one barrier a level.
template <class Visit, int Threads>
struct TeamWalk {
  using Tiles = tile_sizes::Walk<Mode::team>;
  static constexpr int threads = Threads;
  static constexpr int least_seeds = 32;
  static constexpr int most_seeds = threads;
  static constexpr int budget = 160;     // visits a thread
  static constexpr int capacity = 1280;  // few fronts are wider; what does not fit is deferred

  /// With each cell's direction, so that all its loads can start at once.
  struct Front {
    CellIndex cells[capacity];
    std::int8_t directions[capacity];
  };

  struct Local {
    Front fronts[2];
    int counts[3];
    CellIndex room;
  };

  Round round;
  Visit visit;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t job) const {
    start(crew, local, job);
    for (int level = 0, spent = 0, turn = 0;; ++level) {
      crew.sync();
      int const count = lesser(local.counts[turn], int{capacity});
      Front const& front = local.fronts[level & 1];
      if (count == 0) return;
      if (spent >= budget) {
        if (crew.rank() == 0) local.room = round.defer(count);
        crew.sync();
        crew.each(count, [&](int i) { round.deferred[local.room + static_cast<CellIndex>(i)] = front.cells[i]; });
        return;
      }
      spent += ceil_div(count, int{threads});
      turn = turn == 2 ? 0 : turn + 1;
      if (crew.rank() == 0) local.counts[turn == 2 ? 0 : turn + 1] = 0;
      crew.each(count, [&](int i) {
        CellIndex const cell = front.cells[i];
        CellIndex const receiver = round.neighbours.along(cell, front.directions[i]);
        unsigned const donors = round.donors[cell];
        if constexpr (requires { visit.fetch(cell, receiver); }) {
          auto const fetched = visit.fetch(cell, receiver);
          queue_donors(cell, donors, local.fronts[~level & 1], local.counts + turn);
          visit(cell, receiver, fetched);
        } else {
          queue_donors(cell, donors, local.fronts[~level & 1], local.counts + turn);
          visit(cell, receiver);
        }
        // Along long rivers a level costs the latency of memory, so guess that they keep their course.
        if (CellIndex const guess = cell + 6 * (cell - receiver); round.end != 0 && guess < round.directions.cells())
          expect(guess);
      });
    }
  }

 private:
  template <class Crew>
  KOKKOS_FUNCTION void start(Crew const& crew, Local& local, std::int64_t job) const {
    Front& front = local.fronts[0];
    int const seeds = round.end == 0 ? 0 : round.take_seeds(crew, job, front.cells);
    crew.each(seeds, [&](int i) { front.directions[i] = round.directions.data[front.cells[i]]; });
    crew.each(3, [&](int i) { local.counts[i] = i == 0 ? seeds : 0; });
    if (round.end != 0) return;
    crew.sync();
    Tile const tile = Tiles{round.directions.rows, round.directions.columns}.tile(job);
    each_in_window<Tiles::tile_columns>(
        crew, round.directions, tile.top, tile.left, tile.rows, [&](int r, int c, std::int8_t direction) {
          if (direction == flow::no_flow)
            put(round.cell_at(tile.top + r, tile.left + c), direction, front, Atomics::add(local.counts, 1));
        });
  }

  KOKKOS_FORCEINLINE_FUNCTION void expect(CellIndex cell) const {
    prefetch(round.donors + cell);
    visit.expect(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION void queue_donors(CellIndex cell, unsigned donors, Front& front, int* count) const {
    if (donors == 0) return;
    int place = Atomics::add(count, bits::popcnt(donors));
    if (place + 8 <= capacity && round.neighbours.is_plain(cell)) {
      unroll<8>([&](auto k) {  // eight stores under a predicate take far less time than a loop
        if ((donors >> k & 1U) != 0) {
          front.cells[place] = cell + neighbour_offset(k, round.directions.columns);
          front.directions[place] = k ^ 4;
        }
        place += static_cast<int>(donors >> k & 1U);
      });
    } else {
      for (; donors != 0; donors &= donors - 1)
        put(round.neighbours.of(cell, bits::trailz(donors)), bits::trailz(donors) ^ 4, front, place++);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void put(CellIndex cell, int direction, Front& front, int place) const {
    if (place < capacity) {
      front.cells[place] = cell;
      front.directions[place] = static_cast<std::int8_t>(direction);
    } else {
      round.deferred[round.defer(1)] = cell;
    }
  }
};

}  // namespace thalweg::landscape::detail
