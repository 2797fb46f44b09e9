#include "files/rasters/write.hpp"

#include <cpl_string.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <vector>

#include "base/gdal.hpp"
#include "base/ranks.hpp"
#include "files/rasters/input.hpp"

namespace terrain {
namespace {

/// TIFF wants multiples of 16. Thin grids get thin tiles, since a tile's padding is compressed too.
int tile_side(std::int64_t cells) { return static_cast<int>(std::min<std::int64_t>(256, (cells + 15) / 16 * 16)); }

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

Dataset create(std::string const& path, Grid const& grid, Format const& format) {
  GDALDataType const type = format.storage.type;
  CPLStringList options;
  options.SetNameValue("TILED", "YES");
  options.SetNameValue("BLOCKXSIZE", text(tile_side(grid.columns)).c_str());
  options.SetNameValue("BLOCKYSIZE", text(tile_side(grid.rows)).c_str());
  options.SetNameValue("BIGTIFF", "IF_SAFER");
  // Every GIS reads Deflate. Not all read Zstandard or the floating-point predictor.
  options.SetNameValue("COMPRESS", format.is_noisy ? "NONE" : "DEFLATE");
  options.SetNameValue("ZLEVEL", "1");
  if (format.is_smooth && GDALDataTypeIsInteger(type) != 0 && GDALGetDataTypeSizeBits(type) <= 32) {
    options.SetNameValue("PREDICTOR", "2");
  }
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

/// One row of a band's tiles, in the band's type and the file's order.
class TileRow {
 public:
  TileRow(Grid const& grid, GDALRasterBandH band, double nodata)
      : grid_(grid),
        band_(band),
        type_(GDALGetRasterDataType(band)),
        nodata_(nodata),
        value_bytes_(GDALGetDataTypeSizeBytes(type_)),
        width_(tile_side(grid.columns)),
        height_(tile_side(grid.rows)),
        values_(grid.columns),
        lines_(std::min<std::int64_t>(height_, grid.rows), grid.columns * value_bytes_),
        tile_(height_, width_ * value_bytes_) {}

  /// Writes the file's rows from `top` on, past GDAL's cache. Its threads compress them while the next are gathered.
  bool write(Rows const& rows, std::int64_t top) {
    std::int64_t const count = std::min<std::int64_t>(height_, grid_.rows - top);
    for (std::int64_t line = 0; line < count; ++line) {
      rows(grid_.turned({top + line, 0}).row, values_);
      if (grid_.is_east_first()) std::ranges::reverse(values_);
      for (double& value : values_) value = std::isnan(value) ? nodata_ : value;
      GDALCopyWords64(values_.data(), GDT_Float64, sizeof(double), lines_.row(line).data(), type_, value_bytes_,
                      grid_.columns);
    }
    for (std::int64_t left = 0; left < grid_.columns; left += width_) {
      std::int64_t const columns = std::min<std::int64_t>(width_, grid_.columns - left);
      if (count < height_ || columns < width_) std::fill_n(tile_.data(), tile_.size(), std::byte{});
      for (std::int64_t line = 0; line < count; ++line) {
        std::copy_n(&lines_(line, left * value_bytes_), columns * value_bytes_, tile_.row(line).data());
      }
      if (GDALWriteBlock(band_, static_cast<int>(left / width_), static_cast<int>(top / height_), tile_.data()) !=
          CE_None)
        return false;
    }
    return true;
  }

 private:
  Grid const& grid_;
  GDALRasterBandH band_;
  GDALDataType type_;
  double nodata_;
  int value_bytes_;
  int width_;
  int height_;
  std::vector<double> values_;
  Raster<std::byte> lines_;
  Raster<std::byte> tile_;
};

void write_whole(Outputs const& outputs, std::string const& name, Grid const& grid, Format const& format,
                 Rows const& rows, Report& report) {
  std::string const cannot_write = "cannot write " + outputs.destination(name);
  GdalMessages const messages;
  Dataset dataset = create(outputs.staged(name), grid, format);
  messages.require(dataset != nullptr, cannot_write);

  auto const write_band = [&](GDALRasterBandH band, Rows const& values, double nodata) {
    TileRow tiles(grid, band, nodata);
    for (std::int64_t top = 0; top < grid.rows; top += tile_side(grid.rows)) {
      messages.require(tiles.write(values, top), cannot_write);
      report.progress().advance(static_cast<double>(top) / static_cast<double>(grid.rows));
    }
  };
  GDALRasterBandH const band = GDALGetRasterBand(dataset.get(), 1);
  if (format.has_mask) {
    CPLConfigOptionSetter const inside("GDAL_TIFF_INTERNAL_MASK", "YES", false);
    messages.require(GDALCreateMaskBand(band, GMF_PER_DATASET) == CE_None, cannot_write);
  }
  write_band(band, rows, format.storage.nodata.value_or(missing<double>));
  if (format.has_mask) {
    Rows const shown = [&](std::int64_t row, std::span<double> values) {
      rows(row, values);
      for (double& value : values) value = std::isnan(value) ? 0 : 255;
    };
    write_band(GDALGetMaskBand(band), shown, 0);
  }
  dataset.reset();
  messages.require(!outputs.wants_overviews() || add_overviews(outputs.staged(name), grid, format), cannot_write);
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

double writing_bytes(Grid const& grid) {
  return static_cast<double>((1 + std::min<std::int64_t>(grid.rows, tile_side(grid.rows))) * grid.columns) *
         sizeof(double);
}

void write_raster(Outputs const& outputs, std::string const& name, Grid const& grid, Format const& format,
                  Rows const& rows, Report& report) {
  report.progress().begin("write", name);
  on_leader(grid.rows, grid.columns, {rows},
            [&](auto const& whole) { write_whole(outputs, name, grid, format, whole[0], report); });
}

}  // namespace terrain
