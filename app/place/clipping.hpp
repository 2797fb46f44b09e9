#pragma once

#include <ogr_geometry.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "place/grid.hpp"

namespace terrain {

/// How much of a shape lies on a grid.
enum class Overlap { none, part, whole };

/// Brings shapes to a grid's CRS, and keeps what lies on the grid. If that wraps, nothing is cut off east or west.
class Clipper {
 public:
  /// Shapes or a grid with no CRS are taken to have the other's. Fails, with `name`, if PROJ knows no way.
  Clipper(Grid const& grid, Crs const& crs, std::string const& name);

  Overlap add(OGRGeometry const& shape);

  /// Points, the pieces of lines, and whole polygons.
  std::vector<std::unique_ptr<OGRGeometry>> parts;

 private:
  void add_simple(OGRGeometry& shape);
  void convert(OGRSimpleCurve& curve, bool is_ring) const;
  void add_pieces(OGRLineString const& line);

  OGREnvelope box_;
  OGRPolygon frame_;  // just within the box, so that a polygon which only touches that is off the grid
  bool is_degrees_;
  std::optional<Converter> convert_;
  bool has_lost_any_ = false;
};

}  // namespace terrain
