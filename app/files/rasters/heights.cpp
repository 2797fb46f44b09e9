#include "files/rasters/heights.hpp"

#include <ogr_spatialref.h>

#include "base/backend.hpp"

namespace terrain {
namespace {

Storage writable_storage(Input const& dem, Census const& census) {
  Storage storage = dem.storage();
  if (auto const tag = storage.nodata) {
    bool const is_exact = GDALDataTypeIsFloating(storage.type) != 0 || std::abs(*tag) <= largest_exact_integer;
    if (is_exact && can_hold(storage.type, *tag)) return storage;
    storage.nodata.reset();
  }
  return census.valid_cells < dem.grid().cells() ? with_spare_nodata(storage, census.lowest, census.highest) : storage;
}

void negate(Heights& heights) {
  auto const negate_raster = [](auto& raster) {
    change_each(raster, [](auto value) { return is_missing(value) ? value : -value; });
  };
  std::visit(negate_raster, heights.values);
  heights.census = {heights.census.valid_cells, -heights.census.highest, -heights.census.lowest};
}

}  // namespace

Heights read_heights(Input const& dem, Report& report) {
  auto [values, census] = read_stored(dem, dem.tags(), report);
  Heights heights{std::move(values), census, writable_storage(dem, census)};
  if (!heights.storage.unit.empty()) {
    heights.unit = heights.storage.unit;
  } else if (char const* name = nullptr; dem.grid().crs && dem.grid().crs->IsCompound() != 0 &&
                                         dem.grid().crs->GetTargetLinearUnits("VERT_CS", &name) != 1) {
    heights.unit = name;
  }
  if (heights.is_negated()) negate(heights);
  return heights;
}

void write_heights(Outputs const& outputs, std::string const& name, char const* description, Grid const& grid,
                   Heights const& heights, Report& report, Metadata const& metadata) {
  Rows const values = rows_of(heights.values);
  Rows const negated = [&](std::int64_t row, std::span<double> stored) {
    values(row, stored);
    for (double& value : stored) value = -value;
  };
  write_raster(outputs, name, grid,
               {.storage = heights.storage,
                .is_smooth = true,
                .metadata = metadata,
                .description = text(description, heights.storage.is_depth ? ", as depths" : "")},
               heights.is_negated() ? negated : values, report);
}

}  // namespace terrain
