#pragma once

#include <gdal.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/raster.hpp"
#include "place/crs.hpp"

namespace terrain {

/// How an array lies, against one that begins in the north-west.
struct Turn {
  bool is_south_up = false;
  bool is_east_first = false;
};

/// Where a raster's cells lie. A `Cell` counts from the north-west unless it is said to be the file's.
struct Grid {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::array<double, 6> transform{0, 1, 0, 0, 0, -1};  ///< GDAL's, of the file, and never rotated
  bool is_located = false;                             ///< false if the file has no transform
  bool holds_points = false;                           ///< the file's AREA_OR_POINT
  Crs crs;                                             ///< null if unknown
  Wrap wrap = Wrap::none;

  [[nodiscard]] std::int64_t cells() const { return rows * columns; }
  [[nodiscard]] bool is_south_up() const { return transform[5] > 0; }
  [[nodiscard]] bool is_east_first() const { return transform[1] < 0; }
  [[nodiscard]] double cell_width() const { return std::abs(transform[1]); }
  [[nodiscard]] double cell_height() const { return std::abs(transform[5]); }

  /// The point so many cells south and east of the north-west corner.
  [[nodiscard]] Point point_at(double row, double column) const;
  [[nodiscard]] Point centre_of(Cell cell) const;

  /// The cell that holds a point, the grid's rim included.
  [[nodiscard]] std::optional<Cell> cell_at(Point point) const;

  /// For a point that may lie a rounding error beyond the rim.
  [[nodiscard]] Cell nearest_cell(Point point) const;

  /// The file's row and column of a cell, and the reverse.
  [[nodiscard]] Cell turned(Cell cell) const;

  /// For messages: the file's row and column, and the coordinates.
  [[nodiscard]] std::string place_of(Cell cell) const;
  [[nodiscard]] std::string size_text() const;
  [[nodiscard]] std::string crs_name() const;
};

/// The grid of an open raster, which messages call `name`. Fails if it is rotated or its cells have no size.
Grid grid_of(GDALDatasetH dataset, std::string const& name);

/// Whether `other` puts the grid's cells where its own CRS does, however the two are spelled.
bool lies_alike_in(Grid const& grid, Crs const& other);

/// As in "x 0 to 90 and y 0 to 60".
std::string extent_of(Grid const& grid);

/// How `grid` differs from `model`, or nothing if they have the same cells, however their files are turned.
std::string difference_between(Grid const& grid, Grid const& model);

}  // namespace terrain
