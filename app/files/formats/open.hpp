#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/gdal.hpp"
#include "base/report.hpp"
#include "files/formats/netcdf_axes.hpp"
#include "files/formats/patches.hpp"

namespace terrain {

/// A raster that GDAL reads as its maker meant it, and what GDAL leaves unsaid.
struct Opened {
  Dataset dataset;
  Dataset coverage;                ///< of a mosaic that is not plain: 0 in its gaps
  std::optional<Axes> axes;        ///< of a NetCDF variable
  std::vector<std::string> files;  ///< all that it is read from, the tiles of mosaics of mosaics included
  std::vector<Patch> patches{};    ///< of a GeoTIFF or a plain mosaic
  int tallest_block = 1;           ///< of a mosaic's tiles
};

/// Fails unless `path` names one raster, each of whose files is whole.
Opened open_raster(std::string const& path, Report& report);

}  // namespace terrain
