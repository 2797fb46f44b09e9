#pragma once

// Mosaics that only lay GeoTIFFs side by side, as most do. GDAL would read their tiles one after the other, pass each
// cell through several buffers, and decode a block again for each request that touches it.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/gdal.hpp"
#include "base/raster.hpp"

namespace terrain {

/// What is known of a raster that a mosaic reads.
struct TileFacts {
  bool is_tiff = false;
  GDALDataType type = GDT_Unknown;
  Extent extent;
  int bands = 0;
  int block_rows = 1;

  static TileFacts of(GDALDatasetH tile);
};

/// A window of a tile, and its place in the mosaic. Both count as their files do.
struct Patch {
  std::string path;
  int band = 1;
  int block_rows = 1;
  Cell first;
  Cell place;
  Extent extent;
  std::optional<double> nodata;  ///< the value through which what lies beneath shows
};

/// For a mosaic of one band: its patches, of which the later lie on top; or none unless it is plain. `tiles` are by
/// their paths.
std::vector<Patch> patches_of(GDALDatasetH mosaic, std::map<std::string, TileFacts> const& tiles);

}  // namespace terrain
