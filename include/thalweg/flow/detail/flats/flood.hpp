#pragma once

#include <cstdint>

#include "../../../bits/scalar.hpp"
#include "map.hpp"

namespace thalweg::flow::detail {

/// A breadth-first search of one tile, a whole front at a time: a row is a word, and a step is shifts and ors.
/// It starts at distance 0 from the seeds, and from cells on the tile's sides at distances of their own.
struct Flood {
  using Word = std::uint64_t;
  static constexpr int side = FlatMap::side;
  static constexpr std::int64_t never = FlatMap::unreached;

  Word open[side];      ///< the flat cells that are not reached yet
  Word seeds[2][side];  ///< a team's steps take the two in turn
  /// For each side and position: before the run, when the flood enters there; afterwards, when it arrived.
  std::int64_t times[side_count][side];
  Word low_bits[2][side];  ///< after a run that marks cells: their distances modulo 4

  /// With no entries. A thread may set those of its own rows' positions without a sync.
  template <class Crew>
  KOKKOS_FUNCTION void load(Crew const& crew, FlatMap const& map, Tile const& tile, int which, bool seeded) {
    Word const* const flats = map.plane_of(tile, plane::flat);
    Word const* const starts = map.plane_of(tile, plane::seeds + which);
    crew.each(side, [&](int row) {
      open[row] = row < tile.rows ? flats[row] : 0;
      seeds[0][row] = row < tile.rows && seeded ? starts[row] : 0;
      seeds[1][row] = 0;
      unroll<side_count>([&](auto number) { times[number][row] = never; });
    });
  }

  /// With MarksCells it sets low_bits, and otherwise times. Needs a sync before and after.
  template <bool MarksCells, class Crew>
  KOKKOS_FUNCTION void run(Crew const& crew, Tile const& tile) {
    Sides const sides{tile.rows - 1, Word{1} << (tile.columns - 1)};
    crew.each(side, [&](int row) {
      fronts_[0][row + 1] = low_bits[0][row] = low_bits[1][row] = 0;
      if (row < 2) fronts_[row][0] = fronts_[row][side + 1] = 0;
    });
    if constexpr (Crew::alone) {
      run_by_events<MarksCells>(sides);
    } else {
      run_by_rows<MarksCells>(crew, sides);
    }
  }

 private:
  static constexpr int window = 256;
  static constexpr int no_wait = 1 << 30;

  Word fronts_[2][side + 2];
  int wait_;
  std::int16_t first_entry_[window];
  std::int16_t later_entry_[side_count * side];

  /// Where the cells of the tile's sides are. It is passed by value, so that a GPU has it in registers.
  struct Sides {
    int last_row;
    Word last_column;

    KOKKOS_FORCEINLINE_FUNCTION int row(int number, int position) const {
      return number < 2 ? number * last_row : position;
    }
    KOKKOS_FORCEINLINE_FUNCTION Word bit(int number, int position) const {
      return number < 2 ? Word{1} << position : number == 2 ? Word{1} : last_column;
    }
  };

  /// Moves one row on to the cells at distance `time`, and returns them. Cells enter through `seeds`.
  template <bool MarksCells>
  KOKKOS_FORCEINLINE_FUNCTION Word advance(int row, Word const* front, Word* next, std::int64_t time) {
    Word const near = front[row] | front[row + 1] | front[row + 2];
    Word const fresh = (near | near << 1U | near >> 1U | seeds[0][row]) & open[row];
    open[row] ^= fresh;
    next[row + 1] = fresh;
    if constexpr (MarksCells) {
      low_bits[0][row] |= fresh & (Word{0} - static_cast<Word>(time & 1));
      low_bits[1][row] |= fresh & (Word{0} - static_cast<Word>(time >> 1 & 1));
    }
    return fresh;
  }

  /// The earliest entry, at one position, into a cell that is still open.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t next_entry(Sides sides, int position) const {
    std::int64_t earliest = never;
    unroll<side_count>([&](auto number) {
      bool const is_open = (open[sides.row(number, position)] & sides.bit(number, position)) != 0;
      earliest = lesser(earliest, is_open ? times[number][position] : never);
    });
    return earliest;
  }

  /// A row in a thread's registers, during a burst of steps. Row i also watches position i of the top and the bottom.
  struct Row {
    Word open, front;
    Word low_bits[2];
    int steps[side_count];  ///< as `times`, but counted from the burst's start
  };

  /// A team takes bursts of steps, each of which lasts until the front dies out.
  template <bool MarksCells, class Crew>
  KOKKOS_FUNCTION void run_by_rows(Crew const& crew, Sides sides) {
    Row rows[Crew::share(side)];
    auto const each_row = [&](auto const& body) {
      for (int k = 0; k < Crew::share(side); ++k) {
        if (int const i = crew.rank() + k * crew.size(); side % crew.size() == 0 || i < side) body(i, rows[k]);
      }
    };
    crew.sync();
    for (std::int64_t start = 0; start != never;) {
      each_row([&](int i, Row& row) {
        row = {open[i], 0, {low_bits[0][i], low_bits[1][i]}, {}};
        unroll<side_count>([&](auto number) {
          std::int64_t const wait = times[number][i] - start;
          row.steps[number] = wait < 0 ? no_wait : static_cast<int>(lesser<std::int64_t>(wait, no_wait));
        });
        announce_entries(sides, i, row, 0);
      });
      crew.sync();
      if (crew.rank() == 0) wait_ = no_wait;
      for (int step = 0;; ++step) {
        Word grown = 0;
        each_row(
            [&](int i, Row& row) { grown |= advance<MarksCells>(sides, i, row, step, static_cast<int>(start & 3)); });
        if (!crew.any(grown != 0)) break;
        if constexpr (!MarksCells) each_row([&](int i, Row& row) { note_arrivals(sides, i, row, step); });
      }
      each_row([&](int i, Row const& row) {
        open[i] = row.open;
        low_bits[0][i] = row.low_bits[0];
        low_bits[1][i] = row.low_bits[1];
        unroll<side_count>([&](auto number) {
          if (row.steps[number] != no_wait) times[number][i] = start + row.steps[number];
        });
      });
      crew.sync();
      // A wait too long for 32 bits is taken in several bursts.
      each_row([&](int i, Row const&) {
        std::int64_t const entry = next_entry(sides, i);
        if (entry != never) Atomics::lower(&wait_, static_cast<int>(lesser<std::int64_t>(entry - start, no_wait - 1)));
      });
      crew.sync();
      start = wait_ == no_wait ? never : start + wait_;
    }
  }

  /// Tells the top and the bottom row where the flood enters them in this step. A seed that stays behind does no harm.
  KOKKOS_FORCEINLINE_FUNCTION void announce_entries(Sides sides, int i, Row const& row, int step) {
    unroll<2>([&](auto number) {
      if (row.steps[number] == step) Atomics::set_bit(seeds[step & 1] + sides.row(number, i), i);
    });
  }

  template <bool MarksCells>
  KOKKOS_FORCEINLINE_FUNCTION Word advance(Sides sides, int i, Row& row, int step, int first_time) {
    Word const near = fronts_[step & 1][i] | row.front | fronts_[step & 1][i + 2];
    Word const entering =
        seeds[step & 1][i] | Word{row.steps[2] == step} | (row.steps[3] == step ? sides.last_column : 0);
    fronts_[~step & 1][i + 1] = row.front = (near | near << 1U | near >> 1U | entering) & row.open;
    row.open ^= row.front;
    announce_entries(sides, i, row, step + 1);
    if constexpr (MarksCells) {
      if (((first_time + step) & 1) != 0) row.low_bits[0] |= row.front;
      if (((first_time + step) & 2) != 0) row.low_bits[1] |= row.front;
    }
    return row.front;
  }

  KOKKOS_FORCEINLINE_FUNCTION void note_arrivals(Sides sides, int i, Row& row, int step) const {
    unroll<side_count>([&](auto number) {
      Word const front = number < 2 ? fronts_[~step & 1][sides.row(number, i) + 1] : row.front;
      if ((front & sides.bit(number, i)) != 0) row.steps[number] = step;
    });
  }

  /// Lists the entries of the next `window` distances by their distance.
  KOKKOS_FUNCTION void list_entries(std::int64_t from) {
    for (auto& first : first_entry_) first = -1;
    for (int entry = 0; entry < side_count * side; ++entry) {
      auto const delay = static_cast<std::uint64_t>(times[entry / side][entry % side] - from);
      if (delay >= window) continue;
      later_entry_[entry] = first_entry_[delay];
      first_entry_[delay] = static_cast<std::int16_t>(entry);
    }
  }

  /// One thread: the rows advance as SIMD lanes, and the sides cost only when something happens there.
  template <bool MarksCells>
  THALWEG_NOINLINE KOKKOS_FUNCTION void run_by_events(Sides sides) {
    std::int64_t time = 0;
    std::int64_t listed_from = -window;
    for (int turn = 0; time != never; turn ^= 1) {
      if (time - listed_from >= window) list_entries(listed_from = time);
      for (int entry = first_entry_[time - listed_from]; entry >= 0; entry = later_entry_[entry]) {
        seeds[0][sides.row(entry / side, entry % side)] |= sides.bit(entry / side, entry % side);
      }
      Word grown = 0;
      Word* const next = fronts_[turn ^ 1];
      THALWEG_DETAIL_INDEPENDENT
      for (int row = 0; row < side; ++row) grown |= advance<MarksCells>(row, fronts_[turn], next, time);
      if (grown != 0) {
        if constexpr (!MarksCells) note_arrivals(sides, next + 1, grown, time);
        ++time;
      } else {
        time = never;
        for (int i = 0; i < side; ++i) time = lesser(time, next_entry(sides, i));
      }
    }
  }

  KOKKOS_FUNCTION void note_arrivals(Sides sides, Word const* front, Word grown, std::int64_t time) {
    for (int number = 0; number < 2; ++number) {
      for (Word rest = front[sides.row(number, 0)]; rest != 0; rest &= rest - 1)
        times[number][bits::trailz(rest)] = time;
    }
    for (int number = 2; number < side_count; ++number) {
      Word const bit = sides.bit(number, 0);
      if ((grown & bit) == 0) continue;
      THALWEG_DETAIL_INDEPENDENT
      for (int row = 0; row < side; ++row) times[number][row] = (front[row] & bit) != 0 ? time : times[number][row];
    }
  }
};

}  // namespace thalweg::flow::detail
