#pragma once

#include <concepts>
#include <cstdint>

#include "../../raster/detail/launch.hpp"
#include "../directions.hpp"

namespace thalweg::flow::detail {

/// A rank-1 View of cells or gauges without its layout or ownership.
template <class Element>
struct Points {
  Element* data;
  std::int64_t stride;
  std::int64_t count;
  LocalCell origin{0, 0};  ///< where the part of the grid begins that `site` refers to

  KOKKOS_FORCEINLINE_FUNCTION Element& operator[](std::int64_t i) const { return data[i * stride]; }
  KOKKOS_FORCEINLINE_FUNCTION LocalCell site(std::int64_t i) const {
    return {static_cast<int>(data[i * stride].row) - origin.row,
            static_cast<int>(data[i * stride].column) - origin.column};
  }
};

template <class Element, class View>
Points<Element> points_of(View const& view) {
  return {view.data(), static_cast<std::int64_t>(view.stride(0)), static_cast<std::int64_t>(view.extent(0))};
}

template <class Direction, class Point>
struct FindStrayPoint {
  Points<Point const> points;
  Grid<Direction const> directions;
  GridShape whole;
  std::int64_t* first;

  KOKKOS_FUNCTION bool is_inside(Point cell) const {
    return cell.row >= 0 && cell.row < whole.rows && cell.column >= 0 && cell.column < whole.columns;
  }

  KOKKOS_FUNCTION bool is_on_nodata(LocalCell site) const {
    return directions.contains(site.row, site.column) && directions(site.row, site.column) == no_data;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (!is_inside(points[i]) || is_on_nodata(points.site(i))) Atomics::lower(first, i);
  }
};

/// Refuses the first point that is outside the `whole` grid, or on nodata in `directions`, which may be any part of it.
template <class Exec, class Point, class Direction, class Scratch>
void require_on_grid(char const* call, Exec const& exec, Points<Point const> const& points, GridShape whole,
                     Grid<Direction const> const& directions, Workspace<Scratch>& workspace) {
  auto* const first = carve(exec, workspace, [](Arena& arena) { return arena.take<std::int64_t>(1); });
  FindStrayPoint<Direction, Point> const find{points, directions, whole, first};
  assign(exec, first, 1, points.count);
  launch(exec, "thalweg::flow::check_points", points.count, find);
  std::int64_t const stray = read_back(exec, first);
  if (stray == points.count) return;
  Point const cell = download(exec, &points[stray], 1).front();
  refuse(call, "point ", stray, ", at row ", cell.row, ", column ", cell.column, ", is ",
         find.is_inside(cell) ? "on nodata" : concatenate("outside the grid of ", whole.rows, " x ", whole.columns));
}

}  // namespace thalweg::flow::detail
