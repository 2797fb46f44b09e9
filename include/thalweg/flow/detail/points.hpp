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

  KOKKOS_FORCEINLINE_FUNCTION Element& operator[](std::int64_t i) const { return data[i * stride]; }
  KOKKOS_FORCEINLINE_FUNCTION LocalCell site(std::int64_t i) const {
    return {static_cast<int>(data[i * stride].row), static_cast<int>(data[i * stride].column)};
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
  std::int64_t* first;

  KOKKOS_FUNCTION bool is_inside(Point cell) const {
    return cell.row >= 0 && cell.row < directions.rows && cell.column >= 0 && cell.column < directions.columns;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (!is_inside(points[i]) ||
        (directions.data != nullptr && directions(points.site(i).row, points.site(i).column) == no_data)) {
      Atomics::lower(first, i);
    }
  }
};

/// Refuses the first point that is outside `directions` or on nodata. Directions without data give only a shape.
template <class Exec, class Point, class Direction, class Scratch>
void require_on_grid(char const* call, Exec const& exec, Points<Point const> const& points,
                     Grid<Direction const> const& directions, Workspace<Scratch>& workspace) {
  auto* const first = carve(exec, workspace, [](Arena& arena) { return arena.take<std::int64_t>(1); });
  FindStrayPoint<Direction, Point> const find{points, directions, first};
  assign(exec, first, 1, points.count);
  launch(exec, "thalweg::flow::check_points", points.count, find);
  std::int64_t const stray = read_back(exec, first);
  if (stray == points.count) return;
  Point const cell = download(exec, &points[stray], 1).front();
  refuse(call, "point ", stray, ", at row ", cell.row, ", column ", cell.column, ", is ",
         find.is_inside(cell) ? "on nodata"
                              : concatenate("outside the grid of ", directions.rows, " x ", directions.columns));
}

}  // namespace thalweg::flow::detail
