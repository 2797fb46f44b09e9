#pragma once

#include <cmath>
#include <cstdint>

#include "../../flow/detail/points.hpp"
#include "../gauge.hpp"
#include "layer.hpp"

namespace thalweg::flow::detail {

KOKKOS_FORCEINLINE_FUNCTION Gauge gauge_of(Gauge const& gauge) { return gauge; }
KOKKOS_FORCEINLINE_FUNCTION Gauge gauge_of(Cell const& cell) {
  return {static_cast<double>(cell.row) + 0.5, static_cast<double>(cell.column) + 0.5};
}

/// Moves each point to the cell of least cost within its reach.
template <class Total, class Point>
struct SnapPoints {
  /// Going to the end of the reach costs as much as an area that is wrong by this share.
  static constexpr double cost_of_reach = 0.1;

  Grid<Total const> totals;
  Points<Point const> points;
  Points<Cell> snapped;
  RowSizes sizes;
  SnapReach reach;

  struct Best {
    LocalCell site;
    bool found = false;
    double cost = 0;
    double distance_squared = 0;
  };

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    Gauge const gauge = gauge_of(points[i]);
    LocalCell const from = points.site(i);
    auto const size = sizes(from.row);
    double const shorter = lesser(size.dx, size.dy);
    int const most = static_cast<int>(lesser<double>(reach.cells, reach.distance / shorter + 1));
    // A stream is usually near, so its square grows only until nothing outside can be nearer.
    bool const nearest_wins = !(gauge.area > 0) && reach.least_area > 0;
    for (int cells = nearest_wins ? lesser(most, 1) : most;; cells += lesser(cells, most - cells)) {
      Best const best = search(gauge, from, cells, size);
      if (cells == most || (best.found && best.distance_squared <= cells * shorter * cells * shorter)) {
        snapped[i] = {wrapped(best.site.row, totals.rows), wrapped(best.site.column, totals.columns)};
        return;
      }
    }
  }

 private:
  struct Stretch {
    int first, last;
  };

  /// The rows or columns to search. They run on past an edge that wraps, at most half way round.
  KOKKOS_FORCEINLINE_FUNCTION static Stretch around(int middle, int cells, int count, bool wraps) {
    return {middle - lesser(cells, wraps ? count / 2 : middle),
            middle + lesser(cells, wraps ? count / 2 : count - 1 - middle)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Best search(Gauge gauge, LocalCell from, int cells, RowSizes::Size size) const {
    Best best{from};
    double const farthest = lesser(reach.distance, greater(cells, 1) * size.diagonal);
    Stretch const rows = around(from.row, cells, totals.rows, wraps_down(totals.wrap));
    Stretch const columns = around(from.column, cells, totals.columns, wraps_across(totals.wrap));
    for (int row = rows.first; row <= rows.last; ++row) {
      for (int column = columns.first; column <= columns.last; ++column) {
        auto const total = static_cast<double>(totals.at_wrapped(row, column));
        if (is_nan(total) || (reach.least_area > 0 && total < reach.least_area) || (gauge.area > 0 && total <= 0))
          continue;
        double cost = gauge.area > 0 ? fabs(log(total / gauge.area)) : reach.least_area > 0 ? 0 : -total;
        if (best.found && cost > best.cost) continue;
        double const distance_squared =
            sum_of_squares((column + 0.5 - gauge.column) * size.dx, (row + 0.5 - gauge.row) * size.dy);
        if (sqrt(distance_squared) > reach.distance && (row != from.row || column != from.column)) continue;
        if (gauge.area > 0 && farthest > 0) cost += cost_of_reach * lesser(1.0, sqrt(distance_squared) / farthest);
        if (!best.found || cost < best.cost || (cost == best.cost && distance_squared < best.distance_squared)) {
          best = {{row, column}, true, cost, distance_squared};
        }
      }
    }
    return best;
  }
};

template <class Exec, class Total, class List, class Snapped, class Space, class Scratch>
void snap(char const* call, Exec const& exec, Grid<Total const> const& totals, List const& points, SnapReach reach,
          Snapped const& snapped, Options<Space> const& options, Workspace<Scratch>& workspace) {
  using Point = ValueOf<List>;
  require_reachable<Exec, List, Snapped>();
  require_writable<Snapped>();
  require_same_shape(call, "snapped", snapped, "points", points);
  require_own_elements(call, "snapped", snapped);
  require_distinct_or_identical(call, "points", points, "snapped", snapped);
  if (reach.cells < 0) refuse(call, "the radius is ", reach.cells, "; it must be at least 0");
  require_not_negative(call, "the distance", reach.distance);
  reach.cells = lesser(reach.cells, greater(totals.rows, totals.columns));
  auto const given = points_of<Point const>(points);
  require_on_grid(call, exec, given, totals.shape(), Grid<std::int8_t const>{}, workspace);
  launch(exec, "thalweg::flow::snap", given.count,
         SnapPoints<Total, Point>{totals, given, points_of<Cell>(snapped), RowSizes::from(exec, options, workspace),
                                  reach});
}

}  // namespace thalweg::flow::detail
