#include "files/vectors/points.hpp"

#include <ogrsf_frmts.h>

#include <algorithm>
#include <tuple>

#include "base/gdal.hpp"
#include "base/text.hpp"
#include "files/vectors/point_rows.hpp"

namespace terrain {
namespace {

/// Dates are ISO 8601's, as in the files; GDAL has a style of its own.
std::string text_of(OGRFeature const& feature, int field) {
  std::string words = feature.GetFieldAsString(field);
  OGRFieldType const type = feature.GetFieldDefnRef(field)->GetType();
  if (type == OFTDate || type == OFTDateTime) std::ranges::replace(words, '/', '-');
  if (type == OFTDateTime) std::ranges::replace(words, ' ', 'T');
  bool const has_lost_digits = type == OFTReal && !words.empty() &&
                               number_in(words) != feature.GetFieldAsDouble(field) &&
                               feature.GetFieldDefnRef(field)->GetSubType() != OFSTFloat32;
  return has_lost_digits ? exact_text(feature.GetFieldAsDouble(field)) : words;
}

PointFile read_layer(std::string const& path, std::optional<std::string> const& layer_name, char const* layer_flag,
                     bool prefer_degrees) {
  // Spreadsheets come row by row as they are, with no guess at headings or types.
  CPLConfigOptionSetter const settings[] = {{"OGR_XLSX_HEADERS", "DISABLE", false},
                                            {"OGR_XLSX_FIELD_TYPES", "STRING", false},
                                            {"OGR_ODS_HEADERS", "DISABLE", false},
                                            {"OGR_ODS_FIELD_TYPES", "STRING", false}};
  char const* const options[] = {"@DATE_AS_STRING=YES", nullptr};
  GdalMessages const messages;
  Dataset const dataset(GDALOpenEx(path.c_str(), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, nullptr, options, nullptr));
  messages.require(dataset != nullptr, "cannot open " + path + " as points");
  OGRLayer& layer = *OGRLayer::FromHandle(chosen_layer(dataset.get(), path, layer_name, layer_flag, "points",
                                                       {wkbPoint, wkbMultiPoint, wkbUnknown, wkbNone}));

  Fields headings;
  for (int i = 0; i < layer.GetLayerDefn()->GetFieldCount(); ++i) {
    require_utf8(headings.emplace_back(layer.GetLayerDefn()->GetFieldDefn(i)->GetNameRef()), "a heading of " + path);
  }
  std::string const key = layer.GetFIDColumn();  // a column to its maker, but no field to GDAL
  bool const has_own_key = !key.empty() && !EQUAL(key.c_str(), "fid") && std::ranges::count(headings, key) == 0;
  if (has_own_key) headings.push_back(key);
  bool const has_shapes = layer.GetGeomType() != wkbNone;
  PointRows rows(path, prefer_degrees);
  has_shapes ? rows.set_headings(headings) : rows.take_row(headings, "the headings");
  for (auto const& feature : layer) {
    std::string const place = text(has_shapes ? "feature " : "row ", feature->GetFID());
    Fields row(feature->GetFieldCount());
    for (int i = 0; i < std::ssize(row); ++i) require_utf8(row[i] = text_of(*feature, i), text(path, ", ", place, ","));
    if (has_own_key) row.push_back(text(feature->GetFID()));
    has_shapes ? rows.take_shape(row, feature->GetGeometryRef(), place) : rows.take_row(std::move(row), place);
  }
  messages.require(true, "cannot read " + path);

  PointFile file = rows.finish();
  if (Crs const crs = crs_from(layer.GetSpatialRef()); is_on_globe(crs)) file.crs = crs;
  CPLStringList const parts(GDALGetFileList(dataset.get()));
  file.files.assign(parts.List(), parts.List() + parts.size());
  return file;
}

std::string contents_of(std::string const& path) {
  GdalMessages const messages;
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  messages.require(VSIIngestFile(nullptr, path.c_str(), &bytes, &size, -1) != 0, "cannot read " + path);
  std::unique_ptr<GByte, decltype(&VSIFree)> const owner(bytes, VSIFree);
  std::string contents(bytes, bytes + size);
  require_utf8(contents, path);
  return contents.starts_with("\xEF\xBB\xBF") ? contents.substr(3) : contents;
}

/// The separator with the best claim: one that gives headings, with numbers beneath them, in the most columns.
char separator_of(std::string const& contents) {
  constexpr int most_rows_of_title = 1000;
  auto const claim = [&](char separator) {
    TextTable table(contents, separator);
    std::size_t headings = 0;
    for (int row = 0; row < most_rows_of_title && table.next(); ++row) {
      if (headings > 0 && has_number(table.fields())) return std::tuple(true, separator != ' ', headings);
      if (names_coordinates(table.fields())) headings = table.fields().size();
    }
    return std::tuple(false, separator != ' ', headings);
  };
  return std::ranges::max({',', ';', '\t', '|', ' '}, {}, claim);
}

/// Two stray quotes can pair up, and make one field of the rows between them.
bool hides_a_row(std::string const& field, char separator, std::size_t columns) {
  if (field.find_first_of("\r\n") == std::string::npos) return false;
  for (TextTable inner(field, separator); inner.next();) {
    if (inner.line() > 1 && inner.fields().size() + 1 >= columns && has_number(inner.fields())) return true;
  }
  return false;
}

PointFile read_text(std::string const& path, bool prefer_degrees) {
  std::string const contents = contents_of(path);
  char const separator = separator_of(contents);
  PointRows rows(path, prefer_degrees);
  for (TextTable table(contents, separator); table.next();) {
    auto const holds_rows = [&](std::string const& field) {
      return hides_a_row(field, separator, rows.column_count());
    };
    if (rows.has_found_headings() && (table.has_open_quote() || std::ranges::any_of(table.fields(), holds_rows))) {
      fail(path, ", line ", table.line(),
           ", has a quote that does not close where its field ends; remove it or double it");
    }
    rows.take_row(table.fields(), text("line ", table.line()));
  }
  PointFile file = rows.finish();
  file.files = {path};
  VSIStatBufL status;
  std::string const sidecar = CPLResetExtension(path.c_str(), "prj");
  if (std::ranges::count(file.headings, "wkt", lower_case) > 0 && VSIStatL(sidecar.c_str(), &status) == 0) {
    file.crs = parse_crs(contents_of(sidecar), sidecar.c_str());
  }
  return file;
}

}  // namespace

OGRLayerH chosen_layer(GDALDatasetH dataset, std::string const& path, std::optional<std::string> const& name,
                       char const* flag, char const* wanted, std::initializer_list<OGRwkbGeometryType> types) {
  std::vector<OGRLayer*> fitting;
  Fields names;
  for (OGRLayer* const layer : GDALDataset::FromHandle(dataset)->GetLayers()) {
    names.emplace_back(layer->GetName());
    bool const may_hold_them = std::ranges::count(types, wkbFlatten(layer->GetGeomType())) > 0;
    if (name ? names.back() == *name : may_hold_them && layer->GetFeatureCount() != 0) fitting.push_back(layer);
  }
  if (fitting.size() == 1) return OGRLayer::ToHandle(fitting.front());
  if (name) fail(path, " has no layer \"", *name, "\", but ", quoted_list(names));
  if (fitting.empty()) fail(path, " has no ", wanted);
  fail(path, " has the layers ", quoted_list(names), "; choose one with ", flag);
}

std::optional<Point> parse_point(std::string const& words) {
  if (std::ranges::count(words, ',') != 1) return {};
  auto const x = number_in(trimmed(words.substr(0, words.find(','))));
  auto const y = number_in(trimmed(words.substr(words.find(',') + 1)));
  return x && y && std::isfinite(*x + *y) ? std::optional(Point{*x, *y}) : std::nullopt;
}

PointFile read_points(std::string const& path, std::optional<std::string> const& layer_name, char const* layer_flag,
                      bool prefer_degrees) {
  if (path.starts_with("CSV:")) return read_text(path.substr(4), prefer_degrees);
  std::string const ending = lower_case(CPLGetExtension(path.c_str()));
  GDALDriverH const driver = GDALIdentifyDriverEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr);
  bool const is_text =
      driver == nullptr || EQUAL(GDALGetDriverShortName(driver), "CSV") || ending == "txt" || ending == "csv";
  return is_text ? read_text(path, prefer_degrees) : read_layer(path, layer_name, layer_flag, prefer_degrees);
}

Crs crs_of(PointFile const& file, Crs const& of_grid, char const* heading, Report& report) {
  if (file.crs || !file.is_degrees || !is_on_globe(of_grid) || of_grid->IsGeographic() != 0) return file.crs;
  report.say(heading, "longitude and latitude, taken as WGS 84");
  return parse_crs("EPSG:4326");
}

}  // namespace terrain
