#pragma once

#include "commands/steps/drainage.hpp"
#include "picture/map.hpp"

namespace terrain {

/// What watersheds, streams and layers are found from. Its user frees each grid once it is done with it.
struct Routed {
  std::optional<Heights> dem;  ///< `as_reals`; given directions may come without one
  Values filled;               ///< likewise: the DEM, raised until no path climbs
  Directions directions;       ///< of which none leads off the grid or into nodata
  Raster<double> areas;        ///< that drain through each cell, in square metres; 0 on nodata
  Outlets outlets;             ///< of which only the sinks are kept
};

enum class Depressions { painted, left_out };

/// Fills and routes a DEM, or reads given directions, and accumulates them. It paints the relief. This is
/// `routing_steps` steps of the progress.
Routed route_inputs(Arguments const& arguments, Inputs const& inputs, Ground const& ground, Map& map,
                    Depressions depressions, Report& report);

inline constexpr int routing_steps = 5;

/// The most memory that a run takes which routes its inputs, and then holds `more_per_cell` bytes beside the
/// directions, the areas and one grid of heights.
double routing_bytes(Inputs const& inputs, int more_per_cell);

Raster<double> drainage_areas(Directions const& directions, Grid const& grid, Ground const& ground);

/// The sums of --weights, or nothing. With them, this is one step of the progress.
Raster<double> summed_weights(Inputs const& inputs, Directions const& directions, Report& report);

/// The metres in one of the DEM's values. If its unit is unknown, that is NaN, with a warning.
double metres_per_value(Inputs const& inputs, Heights const& dem, Report& report);

}  // namespace terrain
