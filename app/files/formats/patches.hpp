#pragma once

// A GeoTIFF, or a mosaic that only lays GeoTIFFs side by side, as most do. Those can be read in pieces by all threads.
// GDAL would read a mosaic's tiles one after the other and decode a block again for each request that touches it, and
// its own threads cost more than they gain on small blocks.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/gdal.hpp"
#include "base/raster.hpp"

namespace terrain {

/// What is known of one raster file.
struct TileFacts {
  bool reads_in_pieces = false;  ///< a GeoTIFF on a disk, whose blocks can be decoded in any order
  GDALDataType type = GDT_Unknown;
  Extent extent;
  int bands = 0;
  Extent block{1, 1};

  static TileFacts of(GDALDatasetH tile);
};

/// A window of a tile, and its place in the mosaic. Both count as their files do.
struct Patch {
  std::string path;
  std::optional<int> band;  ///< none for the one that was asked for
  Extent block;
  Cell first;
  Cell place;
  Extent extent;
  std::optional<double> nodata;  ///< the value through which what lies beneath shows
};

/// Of which the later lie on top; or none for any other kind of raster. A mosaic's `tiles` are by their paths.
std::vector<Patch> patches_of(GDALDatasetH raster, std::map<std::string, TileFacts> const& tiles);

}  // namespace terrain
