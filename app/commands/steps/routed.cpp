#include "commands/steps/routed.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "commands/steps/totals.hpp"
#include "compute/layers.hpp"
#include "files/directions/directions.hpp"
#include "picture/relief.hpp"

namespace terrain {
namespace {

void route_dem(Routed& routed, Arguments const& arguments, Inputs const& inputs, Ground const& ground, Report& report) {
  routed.outlets = read_outlets(inputs, arguments, report);
  Kernels kernels(inputs.main.grid(), bytes_per_value(inputs.main), ground);
  Heights const& dem = routed.dem.emplace(read_heights(inputs.main, report));
  routed.filled = fill_depressions(kernels, inputs, dem, ground, routed.outlets, report).filled;
  report.progress().begin("route");
  routed.directions = kernels.route(routed.filled);
  routed.outlets.mask = {};
}

Directions read_paths(Input const& input, Arguments const& arguments, Report& report) {
  std::string const encoding = encoding_of(input, arguments.encoding);
  report.say("Directions", input.name(), ", in the codes of ", encoding);
  report.record("encoding", encoding);
  Directions const given = read_directions(input, encoding, arguments.codes_follow, report);
  Surrounded const around(given);
  return tabulated<std::int8_t>(given, [&](Cell cell) {
    bool const leads_on = around[step_from(cell, given[cell])] > no_data_direction;
    return given[cell] >= 0 && !leads_on ? no_flow_direction : given[cell];
  });
}

}  // namespace

Routed route_inputs(Arguments const& arguments, Inputs const& inputs, Ground const& ground, Map& map,
                    Depressions depressions, Report& report) {
  Grid const& grid = inputs.main.grid();
  Routed routed;
  if (arguments.directions) {
    routed.directions = read_paths(inputs.directions ? *inputs.directions : inputs.main, arguments, report);
    if (inputs.has_heights()) routed.dem = read_heights(inputs.main, report);
  } else {
    route_dem(routed, arguments, inputs, ground, report);
  }
  if (routed.dem) routed.dem->values = as_reals(std::move(routed.dem->values));
  routed.filled = as_reals(std::move(routed.filled));

  report.progress().begin("accumulate");
  routed.areas = drainage_areas(routed.directions, grid, ground);
  if (routed.dem && arguments.directions) routed.filled = raised_along(routed.directions, routed.dem->values);

  report.progress().begin("draw", "relief");
  routed.dem ? paint_relief(map, grid, *routed.dem) : paint_plain(map, grid, routed.directions);
  if (routed.dem && !arguments.directions && depressions == Depressions::painted)
    paint_lakes(map, grid, *routed.dem, routed.filled);
  if (routed.dem && inputs.conditioning.cuts()) paint_cuts(map, grid, *routed.dem, routed.filled);
  return routed;
}

double routing_bytes(Inputs const& inputs, int more_per_cell) {
  auto const cells = static_cast<double>(strip_of(inputs.main.grid().rows).rows * inputs.main.grid().columns);
  int const height = inputs.has_heights() ? bytes_per_value(inputs.main) : 0;
  int const counts_and_mask = 4 + 1;
  double const while_routing = (height + counts_and_mask + inputs.conditioning.bytes_per_cell(height)) * cells +
                               Kernels::host_bytes(inputs.main.grid(), height);
  return (height + 1 + 8) * cells + std::max(while_routing, more_per_cell * cells) + line_bytes(inputs.main.grid());
}

Raster<double> drainage_areas(Directions const& directions, Grid const& grid, Ground const& ground) {
  if (!ground.is_uniform()) return std::get<Raster<double>>(Kernels(grid, sizeof(float), ground).sum_areas(directions));
  // Equal cells are counted, so that equal areas are exactly equal.
  auto const scale = [area = ground.shape_of({}).area](auto const& counts) {
    return tabulated<double>(counts, [&](Cell cell) { return counts[cell] * area; });
  };
  Totals const counts = Kernels(grid).count_cells(directions);
  return std::visit(scale, counts);
}

Raster<double> summed_weights(Inputs const& inputs, Directions const& directions, Report& report) {
  if (!inputs.weights) return {};
  report.progress().begin("accumulate", "weights");
  Raster<double> weights = read_weights(inputs, directions, report);
  return std::get<Raster<double>>(Kernels(inputs.main.grid()).sum_weights(directions, std::move(weights)));
}

double metres_per_value(Inputs const& inputs, Heights const& dem, Report& report) {
  try {
    return inputs.main.metres_per_height_unit() * dem.rise_per_value();
  } catch (std::runtime_error const& doubt) {
    report.warn("slopes are left empty: ", doubt.what());
    return missing<double>;
  }
}

}  // namespace terrain
