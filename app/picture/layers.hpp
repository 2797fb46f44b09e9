#pragma once

// Layers over the shading of a map's relief. All processes pass their strips, and the leader's map is the whole one.

#include "base/raster.hpp"
#include "picture/map.hpp"

namespace terrain {

/// Colours each cell by its value. `caption` names the layer and its unit.
Map map_of_values(Map const& relief, Grid const& grid, Rows const& values, std::string const& caption);

/// Gives each label a colour of its own, as far as twelve colours go.
Map map_of_labels(Map const& relief, Labels const& own, std::string const& caption);

/// Colours the step from each cell that has a value.
Map map_of_streams(Map const& relief, Directions const& directions, Raster<float> const& values,
                   std::string const& caption);

/// Paints as water the land that is least above its stream, fading out at a round height.
void paint_flood_heights(Map& map, Grid const& grid, Rows const& heights_above, std::string const& unit);

}  // namespace terrain
