#pragma once

// The layers that need no distances, on host rasters. Heights are `as_reals`.

#include <vector>

#include "base/raster.hpp"
#include "place/ground.hpp"

namespace terrain {

using StreamMask = Raster<std::uint8_t>;

/// The most host memory that a layer takes as scratch, in bytes a cell.
int layer_scratch_per_cell(Grid const& grid);

/// Turns integers, which have 16 bits, into floats.
Values as_reals(Values values);

/// An area in km² is seldom exact in binary, and must not miss a whole number of cells by that.
inline double least_area_of(double km2) { return km2 * 1e6 * (1 - 1e-12); }

StreamMask streams_from(Raster<double> const& areas, double least_area);

/// The number, from 1, of the first of `cells`, which are the whole grid's, on each cell's path, or 0.
Labels label_watersheds(Directions const& directions, std::vector<Cell> const& cells);

struct Numbered {
  Labels labels;
  std::int64_t count = 0;
};

Labels label_basins(Directions const& directions);
Numbered label_links(Directions const& directions, StreamMask const& streams);
Raster<std::uint8_t> strahler_orders(Directions const& directions, StreamMask const& streams);
Labels shreve_orders(Directions const& directions, StreamMask const& streams);

/// 1 along the paths from `cells`, and 0 elsewhere.
Raster<std::uint8_t> paths_from(Directions const& directions, std::vector<Cell> const& cells);

/// Each cell raised to the highest on its path, which is the filled surface if the directions were routed on that.
Values raised_along(Directions const& directions, Values const& heights);

/// In stored values, and NaN where a path meets no stream.
Values heights_above_streams(Directions const& directions, StreamMask const& streams, Values const& heights);

}  // namespace terrain
