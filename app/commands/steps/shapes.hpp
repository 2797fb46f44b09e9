#pragma once

// Cells as shapes in the grid's CRS.

#include <ogr_geometry.h>

#include "compute/outlines.hpp"
#include "place/grid.hpp"

namespace terrain {

std::unique_ptr<OGRMultiPolygon> polygons_of(Outline const& outline, Grid const& grid);

/// From centre to centre, with a vertex where the path turns. It is empty if the two cells are one.
std::unique_ptr<OGRLineString> line_between(Cell from, Cell to, Sketch<std::int8_t> const& directions,
                                            Grid const& grid);

}  // namespace terrain
