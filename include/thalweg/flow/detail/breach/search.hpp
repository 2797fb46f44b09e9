#pragma once

// Dijkstra's search from one pit, by one thread, over the unchanged heights.

#include <cstdint>
#include <limits>

#include "../pits.hpp"
#include "../row_sizes.hpp"
#include "trail.hpp"

namespace thalweg::flow::detail {

template <class Height>
struct BreachSearch {
  Grid<Height const> heights;
  Grid<Height> breached;
  Nodata<Height> nodata;
  OutletRule outlets;
  RowSizes sizes;
  CellCodes codes;
  double reach;
  double depth;

  /// Cuts the pit's cheapest way out, if it has one. False if the trail was too small to tell.
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::uint32_t pit, Trail& trail) const {
    LocalCell const start = codes.cell(pit);
    Height const bottom = heights(start.row, start.column);
    trail.offer(start, {pit, 0, pit}, 0);
    for (Visit visit{}; trail.take_cheapest(visit);) {
      // A flat is one pit, which its first cell searches for.
      if (visit.cost == 0 && visit.cell < pit) return true;
      LocalCell const cell = codes.cell(visit.cell);
      bool const is_inner =
          cell.row > 0 && cell.row < heights.rows - 1 && cell.column > 0 && cell.column < heights.columns - 1;
      if (is_inner ? leads_out<true>(cell, visit, bottom, trail) : leads_out<false>(cell, visit, bottom, trail)) {
        cut(cell, bottom, trail);
        return true;
      }
      if (trail.is_too_small()) return false;
    }
    return true;
  }

 private:
  /// True if the cell is an outlet, or beside one below the pit. Otherwise offers its neighbours.
  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION bool leads_out(LocalCell cell, Visit visit, Height bottom, Trail& trail) const {
    Height around[8];
    unsigned open = 0;
    bool is_exit = outlets.marks(cell.row, cell.column);
    unroll<8>([&](auto k) {
      int row = cell.row + row_step(k);
      int column = cell.column + column_step(k);
      bool const is_on_grid = IsInner || heights.wrap_onto(row, column);
      around[k] = is_on_grid ? heights(row, column) : bottom;
      bool const is_missing = nodata.marks(around[k]);
      is_exit |= !is_on_grid ? outlets.off_grid != 0 : is_missing ? outlets.missing != 0 : around[k] < bottom;
      open |= static_cast<unsigned>(is_on_grid && !is_missing) << k;
    });
    if (is_exit) return true;

    auto const size = sizes(cell.row);
    LocalCell const origin = codes.cell(visit.origin);
    bool const is_near = is_within_reach(origin, cell, 1);
    unroll<8>([&](auto k) {
      LocalCell next{cell.row + row_step(k), cell.column + column_step(k)};
      if ((open >> k & 1U) == 0) return;
      if (!IsInner) heights.wrap_onto(next.row, next.column);
      double const rise = static_cast<double>(around[k]) - static_cast<double>(bottom);
      bool const is_level = around[k] == bottom;
      auto const step = static_cast<float>(rise * (k % 2 == 1 ? size.diagonal : k % 4 == 0 ? size.dx : size.dy));
      float const cost = visit.cost + (is_level ? 0.F : greater(step, float{least_cost}));
      std::uint32_t const code = codes(next.row, next.column);
      if (!trail.would_take(next, code, cost)) return;
      if (cost > 0 && (rise > depth || !(is_near || is_within_reach(origin, next, 0)))) return;
      trail.offer(next, {code, cost, cost == 0 ? code : visit.origin}, (k + 4) % 8);
    });
    return false;
  }

  /// Whether all cells at most `margin` rows and columns from this one are.
  KOKKOS_FORCEINLINE_FUNCTION bool is_within_reach(LocalCell origin, LocalCell cell, int margin) const {
    auto const apart = [margin](int a, int b, int count, bool wraps) {
      int const straight = greater(a - b, b - a);
      return margin + (wraps ? lesser(straight, count - straight) : straight);
    };
    auto const size = sizes(origin.row);
    return sum_of_squares(apart(origin.column, cell.column, heights.columns, wraps_across(heights.wrap)) * size.dx,
                          apart(origin.row, cell.row, heights.rows, wraps_down(heights.wrap)) * size.dy) <=
           reach * reach;
  }

  KOKKOS_FORCEINLINE_FUNCTION void cut(LocalCell cell, Height bottom, Trail const& trail) const {
    while (trail.cost_of(cell) > 0) {
      // Both zeros are one level, so the order of the cuts must not choose between them.
      if (heights(cell.row, cell.column) > bottom)
        Kokkos::atomic_fetch_min(&breached(cell.row, cell.column), static_cast<Height>(bottom + Height{0}));
      int const back = trail.way_back_from(cell);
      cell = {cell.row + row_step(back), cell.column + column_step(back)};
      heights.wrap_onto(cell.row, cell.column);
    }
  }

  static constexpr float least_cost = std::numeric_limits<float>::min();
};

}  // namespace thalweg::flow::detail
