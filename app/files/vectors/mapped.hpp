#pragma once

#include <ogr_geometry.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "files/rasters/input.hpp"
#include "files/vectors/points.hpp"

namespace terrain {

enum class Mapped {
  lines,
  rivers,  ///< lines, a named layer of any shapes, or a mask
  places   ///< points, polygons, a table of points, or a mask
};

/// A flag that names a file of shapes.
struct MappedFlag {
  char const* name;
  char const* layer_flag;
  Mapped content;
};

/// Of a file's shapes.
struct Coverage {
  std::int64_t on_grid = 0;
  std::int64_t clipped = 0;  ///< among those
  std::int64_t outside = 0;
};

/// Shapes in any CRS, a table of points, or a mask on the grid. Reading fails if nothing lies on the grid.
class MappedShapes {
 public:
  MappedShapes(MappedFlag const& flag, std::string const& path, std::optional<std::string> const& layer,
               Input const& main, Report& report);

  [[nodiscard]] std::vector<std::string> const& files() const { return files_; }

  /// 1 in each cell of this process's strip that a shape touches, so that no path can cross a line diagonally.
  [[nodiscard]] Raster<std::uint8_t> marks(Coverage& coverage, Report& report) const;

  /// Adds the pieces of the lines that lie on the grid. A line stays whole across the seam of a globe that wraps.
  void add_lines(Lines& lines, Wrap wrap, Coverage& coverage) const;

 private:
  /// Points, lines and polygons in the grid's CRS.
  [[nodiscard]] std::vector<std::unique_ptr<OGRGeometry>> parts_on_grid(Grid const& grid, Coverage& coverage) const;

  MappedFlag flag_;
  std::string name_;
  Grid grid_;
  std::optional<Input> mask_;
  PointFile table_;
  Dataset vectors_;
  OGRLayerH layer_ = nullptr;
  std::vector<std::string> files_;
};

}  // namespace terrain
