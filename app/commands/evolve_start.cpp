#include "commands/evolve_start.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "commands/steps/drainage.hpp"

namespace terrain {

EvolveStart::EvolveStart(Arguments given, Report& report) : arguments(std::move(given)), report_(report) {
  EvolveArguments const& own = arguments.evolve;
  if (own.size) {
    lay_out_square(*own.size);
  } else {
    open_dem();
  }
  if (arguments.outlets) open_layer("--outlets", *arguments.outlets, Role::mask);
  for (auto const& [flag, term] :
       {std::pair("--k", own.k), {"--uplift", own.uplift}, {"--diffusivity", own.diffusivity}}) {
    if (term && !number_in(*term, Comma::is_refused)) open_layer(flag, *term, Role::quantities);
  }
}

void EvolveStart::open_dem() {
  Input const& dem = dem_.emplace(arguments.input, Role::heights, report_);
  dem.describe(report_);
  grid = dem.grid();
  ground = dem.ground(report_);
  require_even_rows(ground, grid, dem.name(), "evolve");
  metres_per_unit_ = dem.metres_per_height_unit();
  storage.unit = dem.storage().unit;
  storage.is_depth = dem.storage().is_depth;
  arguments = resumed(arguments, dem);
  clock = clock_of(dem, arguments.evolve.dt.value_or(Physics().dt));
}

void EvolveStart::lay_out_square(std::int64_t size) {
  grid = {.rows = size, .columns = size, .is_located = true, .crs = nullptr};
  clock.dt = arguments.evolve.dt.value_or(Physics().dt);
  grid.transform[3] = static_cast<double>(size);
  report_.say("Grid", grid.size_text(), ", random from seed ", arguments.evolve.seed);
  report_.record("rows", size);
  report_.record("columns", size);
  report_.record("seed", arguments.evolve.seed);
}

void EvolveStart::open_layer(std::string const& flag, std::string const& path, Role role) {
  Input layer =
      dem_ ? dem_->beside(flag, path, role, report_) : Input::of_flag(path, role, arguments.input.verdicts, report_);
  if (layer.grid().rows != grid.rows || layer.grid().columns != grid.columns) {
    fail(flag, " ", path, " has ", layer.grid().size_text(), ", but --size is ", grid.rows);
  }
  layers_.emplace(flag, std::move(layer));
}

std::vector<std::string> EvolveStart::files() const {
  auto all = dem_ ? dem_->files() : std::vector<std::string>();
  for (auto const& [flag, layer] : layers_) std::ranges::copy(layer.files(), std::back_inserter(all));
  return all;
}

std::string EvolveStart::subject() const { return text("a landscape of ", grid.size_text()); }

double EvolveStart::bytes_needed() const {
  auto const per_cell = Evolution::host_bytes_per_cell(arguments.evolve.through_depressions.value_or(false)) +
                        sizeof(double) * layers_.size();
  return static_cast<double>(grid.cells()) * static_cast<double>(per_cell) + line_bytes(grid);
}

Outlets EvolveStart::read_outlets() const {
  return {arguments.nodata_is_wall.value_or(false),
          arguments.outlets ? read_mask(layers_.at("--outlets"), report_) : Raster<std::uint8_t>()};
}

Raster<double> EvolveStart::read_dem() const {
  if (!dem_) return {};
  Heights const stored = read_heights(*dem_, report_);
  Rows const rows = rows_of(stored.values);
  Raster<double> heights(grid.rows, grid.columns);
  in_parallel(grid.rows, [&](std::int64_t row) {
    rows(row, heights.row(row));
    for (double& height : heights.row(row)) height = stored.height_of(height);
  });
  return heights;
}

void EvolveStart::read_term(std::string const& flag, std::optional<std::string> const& given, Term& term) const {
  if (!given) return;
  auto const number = number_in(*given, Comma::is_refused);
  term = number ? Term(*number) : read_quantities(layers_.at(flag), report_);
}

Evolution EvolveStart::read(Outlets const& outlets) const {
  EvolveArguments const& own = arguments.evolve;
  Physics physics{.dt = clock.dt, .through_depressions = own.through_depressions.value_or(false)};
  physics.m = own.m.value_or(physics.m);
  physics.n = own.n.value_or(physics.n);
  read_term("--k", own.k, physics.k);
  read_term("--uplift", own.uplift, physics.uplift);
  read_term("--diffusivity", own.diffusivity, physics.diffusivity);
  return {grid,   read_dem(), metres_per_unit_,  static_cast<std::uint64_t>(own.seed),
          ground, outlets,    std::move(physics)};
}

}  // namespace terrain
