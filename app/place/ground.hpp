#pragma once

#include <memory>
#include <vector>

#include "base/report.hpp"
#include "place/distortion.hpp"

namespace terrain {

struct Metres {
  double dx = 1;
  double dy = 1;
};

/// The share by which a length or an area may differ from the ground's.
inline constexpr double ground_tolerance = 0.01;

/// The size of a grid's cells on the ground.
struct Ground {
  /// What the kernels take: one size for all cells, or one a row from the north.
  std::vector<Metres> sizes{Metres{}};
  /// Null unless a projection gives each cell a shape of its own.
  std::shared_ptr<Distortion const> distortion{};
  /// The greatest `error_of` a row's size for one of its cells.
  double error_of_rows = 0;
  /// Whether a row's size would misjudge which way is steepest.
  bool bends_directions = false;
  Wrap wrap = Wrap::none;

  [[nodiscard]] bool is_uniform() const { return sizes.size() == 1 && !distortion; }
  [[nodiscard]] Metres cell_in_row(std::int64_t row) const { return sizes[sizes.size() == 1 ? 0 : row]; }

  /// A cell off the map has its row's sides and no area.
  [[nodiscard]] CellShape shape_of(Cell cell) const {
    Metres const size = cell_in_row(cell.row);
    if (!distortion) return {size.dx, size.dy};
    CellShape const shape = distortion->shape_of(cell);
    return shape.area > 0 ? shape : CellShape{size.dx, size.dy, 0};
  }

  /// Between the centres of two neighbours.
  [[nodiscard]] double metres_between(Cell from, Cell to) const {
    auto const step = [](std::int64_t by) {
      return by > 1 ? -1.0 : by < -1 ? 1.0 : static_cast<double>(by);
    };  // round an edge
    double const rows = step(to.row - from.row);
    double const columns = step(to.column - from.column);
    return (shape_of(from).length(rows, columns) + shape_of(to).length(rows, columns)) / 2;
  }
};

/// Measures a grid, which messages call `name`, on the ellipsoid of its CRS, and reports its cell size. A projected
/// grid keeps its map sizes if all are within the tolerance. With no CRS the unit is the metre.
Ground ground_of(Grid const& grid, std::string const& name, Report& report);

/// Fails if one size for each row would misjudge a grid's cells, which is all that `user` knows.
void require_even_rows(Ground const& ground, Grid const& grid, std::string const& name, char const* user);

/// Whether a grid with no CRS could as well be in degrees as in metres.
bool may_be_degrees(Grid const& grid);

}  // namespace terrain
