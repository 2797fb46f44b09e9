#include "files/rasters/write.hpp"

#include <cpl_string.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <vector>

#include "base/gdal.hpp"
#include "base/ranks.hpp"
#include "files/rasters/input.hpp"
#include "files/tiff/tiles.hpp"

namespace terrain {
namespace {

void set_nodata(GDALRasterBandH band, double nodata) {
  switch (GDALGetRasterDataType(band)) {
    case GDT_Int64:
      GDALSetRasterNoDataValueAsInt64(band, static_cast<std::int64_t>(nodata));
      break;
    case GDT_UInt64:
      GDALSetRasterNoDataValueAsUInt64(band, static_cast<std::uint64_t>(nodata));
      break;
    case GDT_Float32:
      GDALSetRasterNoDataValue(band, static_cast<float>(nodata));
      break;
    default:
      GDALSetRasterNoDataValue(band, nodata);
  }
}

void label(GDALDatasetH dataset, Grid const& grid, Format const& format) {
  if (auto transform = grid.transform; grid.is_located) GDALSetGeoTransform(dataset, transform.data());
  if (grid.crs) {
    OGRSpatialReference crs = *grid.crs;
    GDALSetSpatialRef(dataset, OGRSpatialReference::ToHandle(&crs));
  }
  if (grid.holds_points) GDALSetMetadataItem(dataset, GDALMD_AREA_OR_POINT, GDALMD_AOP_POINT, nullptr);
  for (auto const& [key, value] : format.metadata) GDALSetMetadataItem(dataset, key.c_str(), value.c_str(), nullptr);

  Storage const& storage = format.storage;
  GDALRasterBandH const band = GDALGetRasterBand(dataset, 1);
  GDALSetDescription(band, format.description.c_str());
  if (storage.nodata) set_nodata(band, *storage.nodata);
  if (storage.scale != 1 || storage.offset != 0) {
    GDALSetRasterScale(band, storage.scale);
    GDALSetRasterOffset(band, storage.offset);
  }
  if (!storage.unit.empty()) GDALSetRasterUnitType(band, storage.unit.c_str());
  if (storage.is_depth) GDALSetMetadataItem(band, "positive", "down", nullptr);
}

Packing packing_of(Format const& format) {
  GDALDataType const type = format.storage.type;
  bool const is_whole = GDALDataTypeIsInteger(type) != 0;
  // Every GIS reads Deflate. Not all read Zstandard or the floating-point predictor.
  return {.type = type,
          .nodata = format.storage.nodata.value_or(is_whole ? 0 : missing<double>),
          .is_deflated = !format.is_noisy,
          .holds_differences = format.is_smooth && is_whole && GDALGetDataTypeSizeBits(type) <= 32};
}

/// A file with all but its tiles.
Dataset create(std::string const& path, TileLayout const& layout, Format const& format) {
  Grid const& grid = layout.grid;
  GDALDataType const type = format.storage.type;
  CPLStringList options;
  options.SetNameValue("TILED", "YES");
  options.SetNameValue("SPARSE_OK", "YES");
  options.SetNameValue("BLOCKXSIZE", text(layout.width).c_str());
  options.SetNameValue("BLOCKYSIZE", text(layout.height).c_str());
  bool const may_be_big = static_cast<double>(layout.bands * layout.height) *
                              static_cast<double>(layout.tiles_across * layout.width) * GDALGetDataTypeSizeBytes(type) >
                          2e9;
  options.SetNameValue("BIGTIFF", may_be_big ? "YES" : "NO");
  options.SetNameValue("ENDIANNESS", "NATIVE");
  options.SetNameValue("COMPRESS", packing_of(format).is_deflated ? "DEFLATE" : "NONE");
  if (packing_of(format).holds_differences) options.SetNameValue("PREDICTOR", "2");
  GDALDriverH const tiff = GDALGetDriverByName("GTiff");
  auto const columns = static_cast<int>(grid.columns);
  auto const rows = static_cast<int>(grid.rows);
  if (format.colours.empty()) {
    Dataset dataset(GDALCreate(tiff, path.c_str(), columns, rows, 1, type, options.List()));
    if (dataset) label(dataset.get(), grid, format);
    return dataset;
  }

  // WhiteboxTools reads a palette image as its colours. Only in a copy does GDAL give a colour table to a grey one.
  options.SetNameValue("PHOTOMETRIC", "MINISBLACK");
  Dataset const blank(GDALCreate(GDALGetDriverByName("VRT"), "", columns, rows, 1, type, nullptr));
  GDALColorTable table;
  for (int code = 0; code < 256; ++code) {
    GDALColorEntry const colour =
        format.colours.contains(code) ? format.colours.at(code) : GDALColorEntry{255, 255, 255, 255};
    table.SetColorEntry(code, &colour);
  }
  GDALSetRasterColorTable(GDALGetRasterBand(blank.get(), 1), GDALColorTable::ToHandle(&table));
  label(blank.get(), grid, format);
  return Dataset(GDALCreateCopy(tiff, path.c_str(), blank.get(), 0, options.List(), nullptr, nullptr));
}

/// Halves the grid until it fits in one tile. False on a failure.
bool add_overviews(std::string const& path, Grid const& grid, Format const& format) {
  std::vector<int> factors;
  for (int factor = 1; std::max(grid.rows, grid.columns) > 256 * std::int64_t{factor};) factors.push_back(factor *= 2);
  Dataset const dataset(GDALOpen(path.c_str(), GA_Update));
  return factors.empty() || (dataset && GDALBuildOverviews(dataset.get(), format.holds_codes ? "NEAREST" : "AVERAGE",
                                                           static_cast<int>(factors.size()), factors.data(), 0, nullptr,
                                                           nullptr, nullptr) == CE_None);
}

}  // namespace

Format holding(char const* content, Storage const& storage) {
  return {.storage = storage, .metadata = {{content_key, content}}, .description = content};
}

Format flow_angle_format() {
  return holding("flow angle, anticlockwise from east", {.type = GDT_Float32, .nodata = -9999, .unit = "rad"});
}

Format holding_labels(char const* content) {
  Format format = holding(content, {.type = GDT_Int32, .nodata = 0});
  format.holds_codes = true;
  return format;
}

double writing_bytes(Grid const& grid) { return tile_writing_bytes(TileLayout(grid)); }

void write_raster(Outputs const& outputs, std::string const& name, Grid const& grid, Format const& format,
                  Rows const& rows, Report& report) {
  report.progress().begin("write", name);
  std::string const path = outputs.staged(name);
  std::string const cannot = "cannot write " + outputs.destination(name);
  TileLayout const layout(grid);
  GdalMessages const messages;
  if (is_leader()) {
    CPLConfigOptionSetter const inside("GDAL_TIFF_INTERNAL_MASK", "YES", false);
    Dataset dataset = create(path, layout, format);
    bool const is_made = dataset && (!format.has_mask || GDALCreateMaskBand(GDALGetRasterBand(dataset.get(), 1),
                                                                            GMF_PER_DATASET) == CE_None);
    dataset.reset();
    messages.require(is_made, cannot);
  }
  outputs.write_behind(write_tiles(path, cannot, 0, layout, packing_of(format), rows, report.progress()));
  if (format.has_mask)
    outputs.write_behind(write_tiles(path, cannot, 1, layout, {.is_mask = true}, rows, report.progress()));
  if (!outputs.wants_overviews()) return;
  outputs.wait_for_writing();
  if (is_leader()) messages.require(add_overviews(path, grid, format), cannot);
}

}  // namespace terrain
