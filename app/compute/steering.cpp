#include "compute/steering.hpp"

#include "base/backend.hpp"
#include "base/ranks.hpp"

namespace terrain {
namespace {

/// The first and the last row of each process's strip.
Raster<double> outer_rows(Rows const& heights, Grid const& grid) {
  std::int64_t const rows = strip_of(grid.rows).rows;
  Raster<double> own(2, grid.columns);
  std::fill_n(own.data(), own.size(), missing<double>);
  if (rows > 0) heights(0, own.row(0));
  if (rows > 0) heights(rows - 1, own.row(1));
  Raster<double> all(2 * rank_count(), grid.columns);
  gather_bytes(own.data(), all.data(), own.size() * sizeof(double));
  return all;
}

}  // namespace

void steer_on_ground(Directions& directions, Rows const& heights, Grid const& grid, Ground const& ground) {
  Strip const strip = strip_of(grid.rows);
  Raster<double> const outer = outer_rows(heights, grid);
  auto const fetch = [&](std::int64_t row, std::span<double> values) {
    if (wraps_down(grid.wrap)) row = (row + grid.rows) % grid.rows;
    if (row < 0 || row >= grid.rows) {
      std::ranges::fill(values, missing<double>);
    } else if (row < strip.top || row >= strip.top + strip.rows) {
      std::ranges::copy(outer.row(2 * holder_of(row, grid.rows) + (row < strip.top ? 1 : 0)), values.begin());
    } else {
      heights(row - strip.top, values);
    }
  };
  in_parallel(strip.rows, [&](std::int64_t row) {
    Raster<double> around(3, grid.columns);
    around.wrap = grid.wrap;
    for (int line = 0; line < 3; ++line) fetch(strip.top + row + line - 1, around.row(line));
    for (Cell cell{1, 0}; cell.column < grid.columns; ++cell.column) {
      std::int8_t& direction = directions(row, cell.column);
      if (direction < 0) continue;
      CellShape const shape = ground.shape_of({strip.top + row, cell.column});
      double steepest = 0;
      for (std::int8_t way = 0; way < 8; ++way) {
        Cell const step = step_from({}, way);
        Cell const next = around.wrapped(step_from(cell, way));
        if (!around.holds(next) || !(around[next] < around[cell])) continue;
        double const slope = (around[cell] - around[next]) /
                             shape.length(static_cast<double>(step.row), static_cast<double>(step.column));
        if (slope > steepest) std::tie(steepest, direction) = std::pair(slope, way);
      }
    }
  });
}

}  // namespace terrain
