#pragma once

// Dijkstra's search from one pit, by one thread, over the unchanged heights.

#include <cstdint>
#include <limits>

#include "../../../bits/scalar.hpp"
#include "../../../raster/detail/branchless.hpp"
#include "../pits.hpp"
#include "../row_sizes.hpp"
#include "trail.hpp"

namespace thalweg::flow::detail {

/// The box around a pit's flat, and the least of its cell sizes.
struct Floor {
  LocalCell first, last;
  double dx, dy;

  KOKKOS_FORCEINLINE_FUNCTION void add(LocalCell cell, RowSizes::Size size) {
    *this = {{lesser(first.row, cell.row), lesser(first.column, cell.column)},
             {greater(last.row, cell.row), greater(last.column, cell.column)},
             lesser(dx, size.dx),
             lesser(dy, size.dy)};
  }
  KOKKOS_FORCEINLINE_FUNCTION double cells_within(double reach) const { return 4 * reach * reach / (dx * dy); }
};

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
    Floor floor{start, start, sizes(start.row).dx, sizes(start.row).dy};
    // The number of visits that cost about as much as the scan of `is_hopeless`. After them, it is tried once.
    double patience = floor.cells_within(reach) / cells_scanned_per_visit;
    for (Visit visit{}; trail.take_cheapest(visit);) {
      LocalCell const cell = codes.cell(visit.cell);
      if (visit.cost == 0) {
        if (visit.cell < pit) return true;  // a flat is one pit, which its first cell searches for
        floor.add(cell, sizes(cell.row));
      } else if (--patience < 0) {
        if (is_hopeless(floor, bottom)) return true;
        patience = HUGE_VAL;
      }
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
    auto const size = sizes(cell.row);
    double const lengths[8] = {size.dx, size.diagonal, size.dy, size.diagonal,
                               size.dx, size.diagonal, size.dy, size.diagonal};
    float costs[8];
    unsigned found = 0;  // a bit for each neighbour to offer, and above those for each way out
    THALWEG_DETAIL_ROLLED
    for (int k = 0; k < 8; ++k) {
      LocalCell next{cell.row + row_step(k), cell.column + column_step(k)};
      if (!IsInner && !heights.wrap_onto(next.row, next.column)) {
        found |= unsigned{outlets.off_grid} << 8U;
        continue;
      }
      Height const height = heights(next.row, next.column);
      double const rise = static_cast<double>(height) - static_cast<double>(bottom);
      double const step = pick(rise * lengths[k] > least_cost, rise * lengths[k], least_cost);
      costs[k] = visit.cost + static_cast<float>(pick(height == bottom, 0.0, step));
      unsigned const is_missing = nodata.marks(height);
      unsigned const is_better = trail.would_take(next, codes(next.row, next.column), costs[k]) & !(rise > depth);
      unsigned const is_lower = height < bottom;
      found |= (is_better & ~is_missing) << k | (is_missing * outlets.missing | (is_lower & ~is_missing)) << 8U;
    }
    if (found >> 8U != 0 || outlets.marks(cell.row, cell.column)) return true;

    LocalCell const origin = codes.cell(visit.origin);
    bool const is_near = is_within_reach(origin, cell, 1);
    for (; found != 0; found &= found - 1) {
      int const k = bits::trailz(found);
      LocalCell const next = beside<IsInner>(cell, k);
      std::uint32_t const code = codes(next.row, next.column);
      if (!IsInner && !trail.would_take(next, code, costs[k])) continue;  // round an edge, two ways may meet
      if (is_near || costs[k] == 0 || is_within_reach(origin, next, 0))
        trail.offer(next, {code, costs[k], costs[k] == 0 ? code : visit.origin}, (k + 4) % 8);
    }
    return false;
  }

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION LocalCell beside(LocalCell cell, int way) const {
    LocalCell next{cell.row + row_step(way), cell.column + column_step(way)};
    if (!IsInner) heights.wrap_onto(next.row, next.column);
    return next;
  }

  /// True only if nothing within reach, or beside that, could be a way out. A scan tells it far sooner than a search.
  THALWEG_NOINLINE KOKKOS_FUNCTION bool is_hopeless(Floor const floor, Height bottom) const {
    double const slack = reach * (1 + 1e-9);
    double const rows = slack / floor.dy + 1;
    double const columns = slack / floor.dx + 1;
    if (!(rows < floor.first.row && floor.last.row + rows < heights.rows && columns < floor.first.column &&
          floor.last.column + columns < heights.columns))
      return false;
    for (int row = floor.first.row - static_cast<int>(rows); row <= floor.last.row + static_cast<int>(rows); ++row) {
      double const away = greater(0, greater(floor.first.row - row, row - floor.last.row) - 1) * floor.dy;
      int const half = 1 + static_cast<int>(sqrt(greater(0.0, slack * slack - away * away)) / floor.dx);
      int exits = 0;
      for (int column = floor.first.column - half; column <= floor.last.column + half; ++column)
        exits += (heights(row, column) < bottom) + nodata.marks(heights(row, column)) + outlets.marks(row, column);
      if (exits > 0) return false;
    }
    return true;
  }

  /// Whether `cell`, and every cell up to `margin` rows and columns from it, is within reach of `origin`.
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
      // Adding 0 turns -0 into +0, so the sign of a zero does not depend on which cut came first.
      if (heights(cell.row, cell.column) > bottom)
        Kokkos::atomic_fetch_min(&breached(cell.row, cell.column), static_cast<Height>(bottom + Height{0}));
      cell = beside<false>(cell, trail.way_back_from(cell));
    }
  }

  static constexpr double cells_scanned_per_visit = 128;
  static constexpr double least_cost = std::numeric_limits<float>::min();
};

}  // namespace thalweg::flow::detail
