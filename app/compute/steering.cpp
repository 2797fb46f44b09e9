#include "compute/steering.hpp"

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"

namespace terrain {

void steer_on_ground(Directions& directions, Rows const& heights, Grid const& grid, Ground const& ground) {
  Strip const strip = strip_of(grid.rows);
  Rows const nearby = with_borrowed(heights, {grid.rows, grid.columns, grid.wrap}, {strip.top - 1, strip.rows + 2});
  write_rows(directions, [&](std::int64_t row, std::span<std::int8_t> steered) {
    Raster<double> around(3, grid.columns);
    around.wrap = grid.wrap;
    for (int line = 0; line < 3; ++line) nearby(strip.top + row + line - 1, around.row(line));
    auto const given = directions.line(row);
    for (Cell cell{1, 0}; cell.column < grid.columns; ++cell.column) {
      std::int8_t& direction = steered[cell.column] = given[cell.column];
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
