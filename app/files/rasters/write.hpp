#pragma once

#include <map>
#include <string>

#include "base/report.hpp"
#include "files/outputs.hpp"
#include "files/rasters/storage.hpp"
#include "place/grid.hpp"

namespace terrain {

using Metadata = std::map<std::string, std::string>;

struct Format {
  Storage storage;
  bool is_smooth = false;  ///< neighbours are alike, so their differences compress well
  bool is_noisy = false;   ///< Deflate would save an eighth of it, in several times the time
  bool has_mask = false;   ///< which tells the cells without data from those that hold the nodata value
  Metadata metadata{};
  std::string description{};
  bool holds_codes = false;                 ///< of which an overview must take no means
  std::map<int, GDALColorEntry> colours{};  ///< of bytes; the other codes are white
};

/// A format that records what the raster holds, so that it cannot be taken for heights.
Format holding(char const* content, Storage const& storage);

/// The same for numbers that name something, from 1.
Format holding_labels(char const* content);

Format flow_angle_format();

/// The most memory that `write_raster` takes.
double writing_bytes(Grid const& grid);

/// Stages a tiled, compressed GeoTIFF that lies as the file of `grid` does. `rows` gives the stored values of this
/// process's strip. This is one step of the progress.
void write_raster(Outputs const& outputs, std::string const& name, Grid const& grid, Format const& format,
                  Rows const& rows, Report& report);

}  // namespace terrain
