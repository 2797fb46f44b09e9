#pragma once

#include <cstdint>

#include "points.hpp"
#include "terrain.hpp"

namespace thalweg::flow::detail {

/// A thread takes a line. Heights only fall, and no further than they must, so in any order they come to the same
/// result.
template <class Height, class Index>
struct BurnLines {
  struct Check {};
  struct Orient {};
  struct Lower {};

  struct Tally {
    std::int64_t bad_line;
    std::int64_t last_round_with_cuts = -1;
  };

  Grid<Height> heights;
  Nodata<Height> nodata;
  Points<Cell const> vertices;
  Points<Index const> ends;
  std::uint8_t* ways;  ///< of each line, the ways in which water runs: 1 as it is drawn, and 2 backward
  Tally* tally;
  std::int64_t round = 0;

  KOKKOS_FUNCTION void operator()(Check /*step*/, std::int64_t line) const {
    if (end_of(line) < end_of(line - 1) || end_of(line) > vertices.count) Atomics::lower(&tally->bad_line, line);
  }

  /// From the higher end. Between ends of one height, from the first row by row; and round a ring, both ways.
  KOKKOS_FUNCTION void operator()(Orient /*step*/, std::int64_t line) const {
    LocalCell first{-1, -1};
    LocalCell last{};
    each_cell(line, false, [&](LocalCell cell) {
      first = first.row < 0 ? cell : first;
      last = cell;
    });
    ways[line] = 0;
    if (first.row < 0) return;
    Height const from = heights(first.row, first.column);
    Height const to = heights(last.row, last.column);
    auto const key = [](LocalCell cell) { return Frame{}.key(cell.row, cell.column); };
    ways[line] = from != to ? (from > to ? 1 : 2) : key(first) != key(last) ? (key(first) < key(last) ? 1 : 2) : 3;
  }

  KOKKOS_FUNCTION void operator()(Lower /*step*/, std::int64_t line) const {
    unroll<1>(1, 3, [&](int way) {
      if ((ways[line] & way) == 0) return;
      bool has_level = false;
      Height level{};
      each_cell(line, way == 2, [&](LocalCell cell) {
        Height const height = height_at(cell);
        if (has_level && level < height) {
          Kokkos::atomic_fetch_min(&heights(cell.row, cell.column), level);
          Atomics::announce(&tally->last_round_with_cuts, round);
        } else {
          level = static_cast<Height>(height + Height{0});  // turns -0 into +0
          has_level = true;
        }
      });
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end_of(std::int64_t line) const {
    return line < 0 ? 0 : static_cast<std::int64_t>(ends[line]);
  }
  KOKKOS_FORCEINLINE_FUNCTION Height height_at(LocalCell cell) const {
    return *static_cast<Height const volatile*>(&heights(cell.row, cell.column));
  }

  /// The valid cells on the straight way from each vertex to the next, which are the same in either direction.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_cell(std::int64_t line, bool backward, Body const& body) const {
    std::int64_t const count = end_of(line) - end_of(line - 1);
    auto const vertex = [&](std::int64_t i) {
      return vertices.site(backward ? end_of(line) - 1 - i : end_of(line - 1) + i);
    };
    auto const shortest = [](int by, int size, bool wraps) {
      return !wraps ? by : by > size / 2 ? by - size : -by > size / 2 ? by + size : by;
    };
    for (std::int64_t i = 0; i < count; ++i) {
      LocalCell const to = vertex(i);
      LocalCell const from = vertex(greater<std::int64_t>(i - 1, 0));
      std::int64_t const down = shortest(to.row - from.row, heights.rows, wraps_down(heights.wrap));
      std::int64_t const across = shortest(to.column - from.column, heights.columns, wraps_across(heights.wrap));
      std::int64_t const steps = greater<std::int64_t>(greater(greater(down, -down), greater(across, -across)), 1);
      // Rounds a half upward. The added steps keep the dividend positive.
      auto const part = [&](std::int64_t by, std::int64_t step) {
        return static_cast<int>(((by + steps) * step + steps / 2) / steps - step);
      };
      for (std::int64_t step = 1; step <= steps; ++step) {
        LocalCell cell{from.row + part(down, step), from.column + part(across, step)};
        heights.wrap_onto(cell.row, cell.column);
        if (!nodata.marks(height_at(cell))) body(cell);
      }
    }
  }
};

template <class Exec, class Height, class Index, class Scratch>
void burn(char const* call, Exec const& exec, Grid<Height> const& heights, Nodata<Height> nodata,
          Points<Cell const> const& vertices, Points<Index const> const& ends, Workspace<Scratch>& workspace) {
  using Kernel = BurnLines<Height, Index>;
  require_on_grid(call, exec, vertices, heights.shape(), Grid<std::int8_t const>{}, workspace);
  Kernel kernel = carve(exec, workspace, [&](Arena& arena) {
    return Kernel{
        heights, nodata, vertices, ends, arena.take<std::uint8_t>(ends.count), arena.take<typename Kernel::Tally>(1)};
  });
  assign(exec, kernel.tally, 1, {ends.count});
  launch<typename Kernel::Check>(exec, "thalweg::flow::burn::check", ends.count, kernel);
  if (std::int64_t const line = read_back(exec, kernel.tally).bad_line; line < ends.count) {
    refuse(call, "line ", line, " ends at ", +read_back(exec, &ends[line]), "; ends must not fall, or pass the ",
           vertices.count, " vertices");
  }
  launch<typename Kernel::Orient>(exec, "thalweg::flow::burn::orient", ends.count, kernel);
  do {  // a line may lower a cell of another
    launch<typename Kernel::Lower>(exec, "thalweg::flow::burn::lower", ends.count, kernel);
  } while (read_back(exec, kernel.tally).last_round_with_cuts == kernel.round++);
}

}  // namespace thalweg::flow::detail
