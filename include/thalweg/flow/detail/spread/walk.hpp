#pragma once

// What the two walks down the graph share. A cell is done once all its donors are.

#include <cstdint>

#include "graph.hpp"
#include "inboxes.hpp"

namespace thalweg::flow::detail {

/// The three scratch grids have the same strides.
template <class AnyRule, class AnyHeight>
struct SpreadWalk {
  using Rule = AnyRule;
  using Height = AnyHeight;

  Rule rule;
  RowFactors factors;
  Grid<Height const> heights;
  Grid<std::uint32_t const> outflows;
  Grid<std::uint8_t> waiting;  ///< the donors that are not done, with `no_source`
  Grid<double> flows;          ///< at first, each cell's own weight

  /// Round any edge. If that does not wrap, no way leads across it.
  KOKKOS_FORCEINLINE_FUNCTION LocalCell beside(LocalCell cell, int way) const {
    int const row = cell.row + row_step(way);
    int const column = cell.column + column_step(way);
    return {row < 0             ? flows.rows - 1
            : row == flows.rows ? 0
                                : row,
            column < 0                ? flows.columns - 1
            : column == flows.columns ? 0
                                      : column};
  }

  KOKKOS_FORCEINLINE_FUNCTION double measure(LocalCell cell, Outflow outflow, int way) const {
    return Rule::measure(outflow, way, factors(cell.row), [&](int toward) {
      LocalCell const lower = beside(cell, toward);
      return static_cast<double>(heights(cell.row, cell.column)) -
             static_cast<double>(heights(lower.row, lower.column));
    });
  }
};

/// Nothing lies downstream of a loop, so only its own cells are left waiting.
struct IsWaiting {
  Grid<std::uint8_t const> waiting;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int row, int column) const { return waiting(row, column) > no_source; }
};

}  // namespace thalweg::flow::detail
