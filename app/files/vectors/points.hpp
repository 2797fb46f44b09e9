#pragma once

#include <gdal.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "base/report.hpp"
#include "files/vectors/text_table.hpp"
#include "place/crs.hpp"

namespace terrain {

struct NamedPoint {
  std::string name;  ///< may be empty
  Point point;
  Fields fields{};  ///< one for each heading
};

struct PointFile {
  Fields headings;
  std::vector<NamedPoint> points;
  Crs crs;                  ///< null if the file does not say
  bool is_degrees = false;  ///< whether its columns are headed as longitude and latitude
  std::vector<std::string> files;
};

/// The layer that `flag` names, or else the only one with features of these types, which messages call `wanted`.
OGRLayerH chosen_layer(GDALDatasetH dataset, std::string const& path, std::optional<std::string> const& name,
                       char const* flag, char const* wanted, std::initializer_list<OGRwkbGeometryType> types);

/// From "X,Y".
std::optional<Point> parse_point(std::string const& words);

/// The points of a text table, or of any vector file or spreadsheet that GDAL reads, with all their columns as text.
/// A table's coordinates are found by their headings; `prefer_degrees` decides where it has both kinds.
PointFile read_points(std::string const& path, std::optional<std::string> const& layer_name, char const* layer_flag,
                      bool prefer_degrees);

/// The file's own, or WGS 84 for bare longitudes and latitudes beside a projected grid, which the summary then says.
Crs crs_of(PointFile const& file, Crs const& of_grid, char const* heading, Report& report);

}  // namespace terrain
