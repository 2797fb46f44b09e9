#pragma once

// MERIT Hydro, HydroSHEDS, ArcGIS and pysheds share ESRI's eight codes, but each marks its sinks in its own way.

#include "files/rasters/input.hpp"

namespace terrain {

/// Rewrites as 0 the sinks that `flow::decode` cannot know without seeing the whole file. Fails if 255 may be a sink
/// or nodata. `codes` are `missing` where the file declares no data.
void settle_esri_sinks(Input const& input, Raster<std::int32_t>& codes);

}  // namespace terrain
