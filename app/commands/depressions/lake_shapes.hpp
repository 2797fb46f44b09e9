#pragma once

#include "base/heights.hpp"
#include "compute/depressions.hpp"
#include "files/outputs.hpp"

namespace terrain {

/// Stages lakes.gpkg: the outermost lakes, and then all. `metres` are those in one of the DEM's values, and `water` has
/// the depths of a runoff, or nothing.
void write_lakes(Outputs const& outputs, LakeTree const& tree, Raster<double> const& water, Heights const& dem,
                 double metres, Grid const& grid, Ground const& ground);

}  // namespace terrain
