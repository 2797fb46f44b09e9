#include "files/rasters/resample.hpp"

#include <gdal_priv.h>
#include <gdalwarper.h>

#include <algorithm>
#include <map>

#include "base/strips/borrowing.hpp"
#include "files/rasters/read.hpp"

namespace terrain {
namespace {

std::map<std::string, GDALResampleAlg> methods() {
  return {{"nearest", GRA_NearestNeighbour}, {"bilinear", GRA_Bilinear}, {"average", GRA_Average}};
}

/// One grid's longitudes may run from 0 to 360, and the other's from -180 to 180.
std::vector<double> turns_of(Grid const& grid) {
  return grid.crs && grid.crs->IsGeographic() != 0 ? std::vector{0.0, 360.0, -360.0} : std::vector{0.0};
}

}  // namespace

std::vector<std::string> resampling_names() {
  std::vector<std::string> names;
  for (auto const& method : methods()) names.push_back(method.first);
  return names;
}

Dataset dataset_on(void* values, GDALDataType type, Grid const& grid, std::int64_t top, std::int64_t rows) {
  Dataset dataset(GDALCreate(GDALGetDriverByName("MEM"), "", static_cast<int>(grid.columns), static_cast<int>(rows), 0,
                             type, nullptr));
  CPLStringList pointer;
  GDALAddBand(dataset.get(), type, pointer.SetNameValue("DATAPOINTER", CPLSPrintf("%p", values)).List());
  Point const corner = grid.point_at(static_cast<double>(top), 0);
  double transform[] = {corner.x, grid.cell_width(), 0, corner.y, 0, -grid.cell_height()};
  GDALSetGeoTransform(dataset.get(), transform);
  if (is_on_globe(grid.crs)) GDALDataset::FromHandle(dataset.get())->SetSpatialRef(grid.crs.get());
  return dataset;
}

Input cropped_to(Input input, Grid const& grid) {
  Grid const own = input.grid();
  if (!own.is_located || !grid.is_located)
    fail(input.name(), " cannot be resampled without an origin and a cell size on both grids");
  std::optional<Converter> convert;
  if (is_on_globe(own.crs) && is_on_globe(grid.crs)) convert.emplace(grid.crs, own.crs);

  // The box round each mesh of a lattice on `grid`, in the input's cells.
  constexpr int meshes = 32;
  Point const origin = own.point_at(0, 0);
  OGREnvelope needed;
  OGREnvelope all;
  all.Merge(0, 0);
  all.Merge(static_cast<double>(own.columns), static_cast<double>(own.rows));
  for (double const turn : turns_of(own)) {
    for (int mesh = 0; mesh < meshes * meshes; ++mesh) {
      OGREnvelope box;
      for (Cell const corner : {Cell{0, 0}, Cell{0, 1}, Cell{1, 0}, Cell{1, 1}}) {
        Cell const node{mesh / meshes + corner.row, mesh % meshes + corner.column};
        Point point = grid.point_at(static_cast<double>(node.row * grid.rows) / meshes,
                                    static_cast<double>(node.column * grid.columns) / meshes);
        if (convert) point = *convert ? (*convert)(point) : Point{missing<double>, missing<double>};
        if (!is_missing(point.x))
          box.Merge((point.x + turn - origin.x) / own.cell_width(), (origin.y - point.y) / own.cell_height());
      }
      if (box.IsInit() != 0 && box.Intersects(all) != 0) needed.Merge(box);
    }
  }
  if (needed.IsInit() == 0) {
    fail(input.name(), " covers ", extent_of(own), " in ", own.crs_name(), ", and so nothing of ", extent_of(grid),
         " in ", grid.crs_name());
  }
  double const margin = 2 + (needed.MaxX - needed.MinX + needed.MaxY - needed.MinY) / meshes;
  auto const within = [](double place, std::int64_t count) {
    return std::llround(std::clamp(place, 0.0, static_cast<double>(count)));
  };
  input.crop({within(needed.MinY - margin, own.rows), within(needed.MinX - margin, own.columns)},
             {within(needed.MaxY + margin, own.rows), within(needed.MaxX + margin, own.columns)});
  return input;
}

Raster<double> read_resampled(Input const& input, Grid const& grid, std::string const& method, Report& report) {
  Raster<double> given = window_of(read_quantities(input, report), {0, input.grid().rows});
  Strip const strip = strip_of(grid.rows);
  Raster<double> resampled(strip.rows, grid.columns);
  std::fill_n(resampled.data(), resampled.size(), missing<double>);
  if (strip.rows == 0) return resampled;

  GdalMessages const messages;
  Dataset const to = dataset_on(resampled.data(), GDT_Float64, grid, strip.top, strip.rows);
  GDALSetRasterNoDataValue(GDALGetRasterBand(to.get(), 1), missing<double>);
  for (double const turn : turns_of(input.grid())) {
    Grid turned = input.grid();
    turned.transform[0] += turn;
    Dataset const from = dataset_on(given.data(), GDT_Float64, turned, 0, turned.rows);
    GDALSetRasterNoDataValue(GDALGetRasterBand(from.get(), 1), missing<double>);
    constexpr double error_in_cells = 0.001;
    messages.require(GDALReprojectImage(from.get(), nullptr, to.get(), nullptr, methods().at(method), 0, error_in_cells,
                                        nullptr, nullptr, nullptr) == CE_None,
                     "cannot resample " + input.name());
  }
  GDALFlushCache(to.get());
  return resampled;
}

}  // namespace terrain
