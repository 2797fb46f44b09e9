#include "files/rasters/input.hpp"

#include <cpl_string.h>
#include <ogr_spatialref.h>

#include <utility>

#include "base/ranks.hpp"
#include "files/rasters/tiles.hpp"

namespace terrain {
namespace {

GDALRasterBandH alpha_band_of(GDALDatasetH dataset) {
  int const count = GDALGetRasterCount(dataset);
  GDALRasterBandH const last = count > 1 ? GDALGetRasterBand(dataset, count) : nullptr;
  return last != nullptr && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand ? last : nullptr;
}

GDALRasterBandH chosen_band(GDALDatasetH dataset, Source const& source, char const* how_to_choose) {
  int const count = GDALGetRasterCount(dataset);
  if (!source.band && count > (alpha_band_of(dataset) != nullptr ? 2 : 1)) {
    fail(source.paths[0], " has ", count, " bands; choose one with ", how_to_choose);
  }
  int const band = source.band.value_or(1);
  if (band < 1 || band > count) fail("--band is ", band, ", but ", source.paths[0], " has ", count_of(count, "band"));
  return GDALGetRasterBand(dataset, band);
}

bool points_down(Crs const& crs) {
  OGRAxisOrientation way = OAO_Up;
  if (crs && crs->IsCompound() != 0) crs->GetAxis(nullptr, 2, &way);
  return way == OAO_Down;
}

}  // namespace

Input::Input(Source const& source, Role role, Report& report) : Input(source, role, true, report) {}

Input::Input(Source source, Role role, bool is_main, Report& report)
    : source_(std::move(source)),
      name_(source_.paths.size() == 1 ? source_.paths[0]
                                      : text("the mosaic of ", source_.paths[0], " and ",
                                             count_of(std::ssize(source_.paths) - 1, "more tile"))),
      role_(role),
      is_main_(is_main),
      opened_(open_raster(source_.paths.size() == 1 ? name() : mosaic_of(source_, role), report)),
      band_(chosen_band(opened_.dataset.get(), source_, is_main ? "--band" : "a name such as vrt://FILE?bands=2")),
      grid_(grid_of(opened_.dataset.get(), name())),
      storage_(storage_of(band_)) {
  require_content();
  locate(report);
  if (GDALDataTypeIsComplex(storage_.type) != 0) fail(name(), " holds complex numbers");
  if (storage_.scale == 0 || !std::isfinite(storage_.scale) || !std::isfinite(storage_.offset)) {
    fail(name(), " has a scale of ", storage_.scale, " and an offset of ", storage_.offset, ", which give no values");
  }
  storage_.is_depth = EQUAL(item_of(band_, "positive").c_str(), "down") || points_down(grid_.crs);
  if (source_.nodata) storage_.nodata = source_.nodata;
  if (storage_.nodata && GDALDataTypeIsInteger(storage_.type) != 0 && !can_hold(storage_.type, *storage_.nodata)) {
    report.warn(name(), " is ", GDALGetDataTypeName(storage_.type), ", so its nodata value ", *storage_.nodata,
                " marks no cell");
  }
  require_same_on_ranks(
      name(), text(grid_.size_text(), extent_of(grid_), grid_.crs_name(), grid_.is_south_up(), grid_.is_east_first(),
                   storage_.type, storage_.nodata.has_value(), storage_.nodata.value_or(0), masks().size()));
}

void Input::require_content() const {
  if (!metadata(encoding_key).empty() && role_ != Role::directions) {
    fail(name(), " says that it holds flow directions, which only thalweg accumulate and --directions read",
         role_ == Role::heights ? "; give the DEM or filled.tif" : "");
  }
  std::string const content = metadata(steps_key).empty() ? metadata(content_key) : "heights";
  if (!content.empty() && (role_ == Role::directions || (role_ == Role::heights && content != "heights"))) {
    fail(name(), " says that it holds ", content, "; give ",
         role_ == Role::heights ? "the DEM or filled.tif" : "directions.tif");
  }
}

void Input::locate(Report& report) {
  GDALDatasetH const dataset = opened_.dataset.get();
  if (grid_.is_east_first() && format_of(dataset) == "AAIGrid") fail(name(), " has a negative cell size");
  if (source_.crs) {
    Crs const given = parse_crs(*source_.crs);
    if (grid_.crs && !lies_alike_in(grid_, given)) {
      std::string const own = grid_.crs_name();
      replaced_crs_ = std::exchange(grid_.crs, given);
      report.warn(name(), " is in ", own, "; --crs relabels it as ", grid_.crs_name(), " and moves no cell");
    }
    grid_.crs = given;
  }
  if (opened_.axes) opened_.axes->place(grid_);
  bool const is_placed = grid_.is_located && (grid_.crs || !opened_.axes);
  if (!is_placed &&
      (GDALGetMetadata(dataset, "GEOLOCATION") != nullptr || GDALGetMetadata(dataset, "RPC") != nullptr)) {
    fail(name(), " gives the place of each cell, and no even grid; gdalwarp can resample it to one");
  }
}

Input Input::of_flag(std::string const& path, Role role, Verdicts const& verdicts, Report& report) {
  return {Source{.paths = {path}, .verdicts = verdicts}, role, false, report};
}

Input Input::beside(std::string const& flag, std::string const& path, Role role, Report& report) const {
  return beside(flag, {.paths = {path}}, role, "", report);
}

Input Input::beside(std::string const& flag, Source source, Role role, std::string const& advice,
                    Report& report) const {
  source.verdicts = source_.verdicts;
  Input input(std::move(source), role, false, report);
  // A label that --crs has corrected on this raster is as wrong there.
  if (input.grid_.crs && replaced_crs_ && input.grid_.crs->IsSame(replaced_crs_.get()) != 0)
    input.grid_.crs = grid_.crs;
  if (auto const difference = difference_between(input.grid_, grid_); !difference.empty()) {
    fail(flag, " ", input.name(), " is not on the grid of ", name(), ": ", difference, advice);
  }
  return input;
}

void Input::crop(Cell first, Cell end) {
  Cell const one = grid_.turned(first);
  Cell const other = grid_.turned({end.row - 1, end.column - 1});
  offset_ = {std::min(one.row, other.row), std::min(one.column, other.column)};
  grid_.transform[0] += static_cast<double>(offset_.column) * grid_.transform[1];
  grid_.transform[3] += static_cast<double>(offset_.row) * grid_.transform[5];
  grid_.rows = end.row - first.row;
  grid_.columns = end.column - first.column;
}

int Input::block_rows() const {
  int columns = 0;
  int rows = 0;
  GDALGetBlockSize(band_, &columns, &rows);
  return std::max(rows, opened_.tallest_block);
}

std::vector<double> Input::tags() const {
  std::vector<double> all = source_.verdicts.missing;
  if (storage_.nodata) all.push_back(*storage_.nodata);
  // NetCDF allows a list of them beside its fill value, and GDAL knows only one.
  CPLStringList const listed(CSLTokenizeString2(item_of(band_, "missing_value").c_str(), "{,} ", 0));
  for (int i = 0; i < listed.size() && !source_.nodata; ++i) {
    if (auto const tag = number_in(listed[i])) all.push_back(*tag);
  }
  return all;
}

std::vector<GDALRasterBandH> Input::masks() const {
  std::vector<GDALRasterBandH> all;
  if ((GDALGetMaskFlags(band_) & GMF_ALL_VALID) == 0 && GDALGetMaskFlags(band_) != GMF_NODATA) {
    all.push_back(GDALGetMaskBand(band_));
  } else if (GDALRasterBandH const alpha = alpha_band_of(opened_.dataset.get())) {
    all.push_back(alpha);  // GDAL heeds only one of Byte or UInt16, but gdalwarp writes any
  }
  if (opened_.coverage) all.push_back(GDALGetRasterBand(opened_.coverage.get(), GDALGetBandNumber(band_)));
  return all;
}

Turn Input::turn_of_array() const {
  // GDAL turns a north-up array over as it writes NetCDF.
  bool const has_rising_axis = opened_.axes && opened_.axes->y.step > 0 && metadata("NC_GLOBAL#GDAL").empty();
  return {grid_.is_south_up() || has_rising_axis, grid_.is_east_first()};
}

std::string Input::metadata(char const* key) const {
  std::string const item = item_of(opened_.dataset.get(), key);
  return item.empty() ? item_of(opened_.dataset.get(), text("NC_GLOBAL#GDAL_", key)) : item;
}

Ground Input::ground(Report& report) const {
  if (may_be_degrees(grid_) && metadata(steps_key).empty()) {  // evolve has taken its own heights' cells as metres
    fail(name(), " has no CRS, and its cell size of ", grid_.cell_width(),
         " may be degrees; add --crs EPSG:4326 if it is, or else --crs metres");
  }
  return ground_of(grid_, name(), report);
}

double Input::metres_per_height_unit() const {
  bool const has_vertical_crs = grid_.crs && grid_.crs->IsCompound() != 0;
  double const by_crs = has_vertical_crs ? grid_.crs->GetTargetLinearUnits("VERT_CS") : 1;
  if (storage_.unit.empty()) return by_crs;
  auto const by_band = metres_in(storage_.unit);
  if (by_band && !has_vertical_crs) return *by_band;
  if (by_band && std::abs(*by_band / by_crs - 1) < 1e-5) return by_crs;
  fail(name(), " has heights in \"", storage_.unit, "\", which is ",
       by_band ? "not the unit of its vertical CRS" : "no known length", "; name the right one with gdal_edit -units");
}

void Input::describe(Report& report) const {
  std::string const type = GDALGetDataTypeName(storage_.type);
  report.say("Input", name());
  report.say("Grid", grid_.size_text(), ", ", type, ", ", grid_.crs_name());
  report.record("input", name());
  report.record("rows", grid_.rows);
  report.record("columns", grid_.columns);
  report.record("type", type);
  report.record("crs", grid_.crs ? grid_.crs_name() : "");
}

}  // namespace terrain
