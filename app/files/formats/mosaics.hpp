#pragma once

// Rasters that GDAL puts together from others: its VRT format.

#include <cpl_minixml.h>

#include <functional>

#include "base/gdal.hpp"

namespace terrain {

/// Calls `visit` once for each raster that a mosaic reads, through mosaics of mosaics.
void for_each_part(GDALDatasetH dataset, std::function<void(GDALDatasetH)> const& visit);

/// The path that a SourceFilename in a mosaic's description stands for.
std::string source_path(CPLXMLNode* name, GDALDatasetH mosaic);

/// A raster of the same shape that is 0 in a mosaic's gaps and 1 elsewhere, or null for any other raster.
/// GDAL fills the gaps with zeros unless the mosaic, and each mosaic within it, has a nodata value.
Dataset coverage_of(GDALDatasetH dataset);

}  // namespace terrain
