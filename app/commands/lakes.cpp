// thalweg lakes: the depressions of a DEM, how they nest, and the water that a runoff leaves in them.

#include "base/backend.hpp"
#include "base/memory.hpp"
#include "commands/depressions/lake_shapes.hpp"
#include "commands/steps/drainage.hpp"
#include "files/rasters/read.hpp"
#include "files/rasters/write.hpp"
#include "picture/layers.hpp"
#include "picture/relief.hpp"

namespace terrain {
namespace {

/// In the DEM's stored values, or nothing.
Raster<double> read_runoff(Inputs const& inputs, Heights const& dem, Report& report) {
  if (!inputs.runoff.is_given()) return {};
  Raster<double> const given = inputs.runoff.read(inputs.main.grid(), report);
  for (Cell cell; cell.row < given.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < given.columns(); ++cell.column) {
      if (given[cell] < 0)
        fail("--runoff has ", given[cell], " at ", inputs.main.grid().place_of(cell), "; a depth is at least 0");
    }
  }
  return tabulated<double>(given, [&](Cell cell) { return given[cell] / dem.rise_per_value(); });
}

void summarise(std::vector<Lake> const& all, double metres, Report& report) {
  std::int64_t outermost = 0;
  double area = 0;
  double volume = 0;
  for (Lake const& lake : all) {
    if (lake.parent != 0 || std::isinf(lake.level)) continue;
    ++outermost;
    area += lake.area;
    volume += lake.volume * metres;
  }
  report.say("Lakes", with_commas(outermost), ", of ", count_of(std::ssize(all), "depression"), ", over ",
             area_text(area));
  report.record("lakes", outermost);
  report.record("depressions", std::ssize(all));
  report.record("lake_area_m2", area);
  report.record("lake_volume_m3", volume);
}

void summarise(thalweg::flow::WaterBalance const& balance, double metres, Report& report) {
  report.say("Runoff", volume_text(balance.fallen * metres), " fell, ", volume_text(balance.stored * metres),
             " stays, and ", volume_text(balance.left * metres), " leaves");
  report.record("fallen_m3", balance.fallen * metres);
  report.record("stored_m3", balance.stored * metres);
  report.record("left_m3", balance.left * metres);
}

void run(Arguments const& arguments, Inputs const& inputs, Report& report) {
  Grid const& grid = inputs.main.grid();
  Ground const ground = inputs.main.ground(report);
  require_even_rows(ground, grid, inputs.main.name(), "thalweg lakes");
  Outputs outputs(arguments.destination, {"depth.tif", "water.tif", "lakes.gpkg", "lakes.png"}, inputs.files());
  Outlets outlets = read_outlets(inputs, arguments, report);
  Heights const dem = read_heights(inputs.main, report);
  double const metres = inputs.main.metres_per_height_unit() * dem.rise_per_value();
  Surfaces const surfaces = [&] {
    Kernels kernels(grid, bytes_per_value(inputs.main), ground);
    return fill_depressions(kernels, inputs, dem, ground, outlets, report);
  }();
  Values const& beds = surfaces.lowered ? *surfaces.lowered : dem.values;

  report.progress().begin("lakes");
  LakeTree const tree = find_lakes(beds, ground, outlets);
  summarise(tree.all, metres, report);
  Raster<double> water = read_runoff(inputs, dem, report);
  if (water.size() > 0) summarise(settle(beds, tree, water, ground), metres, report);

  auto const in_unit = [&](Rows const& rows, double dry) -> Rows {
    return [&dem, rows, dry](std::int64_t row, std::span<double> depths) {
      rows(row, depths);
      for (double& depth : depths) depth = depth == 0 ? dry : depth * dem.rise_per_value();
    };
  };
  auto const write = [&](char const* name, char const* content, Rows const& rows) {
    GDALDataType const type = bytes_per_value(inputs.main) > 4 ? GDT_Float64 : GDT_Float32;
    write_raster(outputs, name, grid, holding(content, {.type = type, .nodata = -9999, .unit = dem.unit}),
                 in_unit(rows, 0), report);
  };
  Rows const depths = rows_between(beds, surfaces.filled);
  write("depth.tif", "depths of lakes", depths);
  if (water.size() > 0) write("water.tif", "depths of water", plain_rows(water));
  report.progress().begin("write", "lakes.gpkg");
  write_lakes(outputs, tree, water, dem, metres, grid, ground);

  report.progress().begin("draw");
  Map relief{Frame(grid, ground)};
  paint_relief(relief, grid, dem);
  Map map = map_of_values(relief, grid, in_unit(water.size() > 0 ? plain_rows(water) : depths, missing<double>),
                          text(water.size() > 0 ? "depth of water, " : "depth when full, ", dem.unit));
  map.light = std::move(relief.light);
  if (surfaces.lowered) paint_cuts(map, grid, dem, surfaces.filled);
  map.sheet().write_png(outputs.staged("lakes.png"), outputs.destination("lakes.png"));
  outputs.commit(report);
}

}  // namespace

void lakes(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  Inputs const inputs(arguments, Role::heights, report);
  Grid const& grid = inputs.main.grid();
  report.progress().expect(arguments.runoff ? 7 : 6);
  int const height = bytes_per_value(inputs.main);
  int const per_cell =
      2 * height + inputs.conditioning.bytes_per_cell(height) + lakes_bytes_per_cell + (arguments.runoff ? 16 : 4);
  within_memory(inputs.subject(), static_cast<double>(grid.cells()) * per_cell + line_bytes(grid),
                [&] { run(arguments, inputs, report); });
}

}  // namespace terrain
