#include "commands/evolve_start.hpp"

#include <cpl_string.h>

#include <algorithm>

#include "base/backend.hpp"
#include "commands/steps/drainage.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

Sides sides_named(std::string const& names, Wrap wrap) {
  Sides sides;
  CPLStringList const words(CSLTokenizeString2(lower_case(names).c_str(), ", ", 0));
  for (int i = 0; i < words.size(); ++i) {
    std::string const word = words[i];
    bool* const side = word == "north"   ? &sides.north
                       : word == "south" ? &sides.south
                       : word == "west"  ? &sides.west
                       : word == "east"  ? &sides.east
                                         : nullptr;
    if (side == nullptr) fail("--fixed takes north, south, west and east, and not \"", word, "\"");
    *side = true;
    if (wrap == Wrap::both || wrap_names[static_cast<std::size_t>(wrap)].find(word) != std::string::npos)
      fail("the ", word, " side cannot be fixed, since it wraps; change --fixed or --wrap");
  }
  return sides;
}

}  // namespace

EvolveStart::EvolveStart(Arguments given, Report& report) : arguments(std::move(given)), report_(report) {
  EvolveArguments const& own = arguments.evolve;
  if (own.rows && own.columns) {
    lay_out_grid(*own.rows, *own.columns);
  } else {
    open_dem();
  }
  ground.wrap = grid.wrap;
  arguments.wrap = wrap_names[static_cast<std::size_t>(grid.wrap)];
  arguments = with_defaults(arguments);
  if (own.fixed) fixed_ = sides_named(*own.fixed, grid.wrap);
  if (auto const rules = {"d8", "freeman", "quinn", "dinf"}; std::ranges::find(rules, own.flow) == rules.end())
    fail("the heights record an unknown rule of flow; add --flow");
  if (arguments.outlets) open_layer("--outlets", *arguments.outlets, Role::mask);
  for (auto const& [flag, term] : {std::pair("--k", own.k),
                                   {"--uplift", own.uplift},
                                   {"--diffusivity", own.diffusivity},
                                   {"--deposition", own.deposition},
                                   {"--rain", own.rain},
                                   {"--sediment", own.sediment}}) {
    if (term && !number_in(*term, Comma::is_refused)) open_layer(flag, *term, Role::quantities);
  }
  if (dem_ && !own.sediment) resume_sediment(*dem_);
}

void EvolveStart::open_dem() {
  Input& dem = dem_.emplace(arguments.input, Role::heights, report_);
  dem.describe(report_);
  arguments = resumed(arguments, dem);
  dem.join_edges(wrap_of(dem.grid(), arguments.wrap, dem.name()));
  grid = dem.grid();
  ground = dem.ground(report_);
  require_even_rows(ground, grid, dem.name(), "evolve");
  metres_per_unit = dem.metres_per_height_unit();
  storage.unit = dem.storage().unit;
  storage.is_depth = dem.storage().is_depth;
  clock = clock_of(dem, arguments.evolve.dt.value_or(Physics().dt));
}

void EvolveStart::lay_out_grid(std::int64_t rows, std::int64_t columns) {
  Metres const cell{arguments.evolve.cell_size.front(), arguments.evolve.cell_size.back()};
  grid = {.rows = rows, .columns = columns, .is_located = true, .crs = nullptr};
  grid.transform = {0, cell.dx, 0, static_cast<double>(rows) * cell.dy, 0, -cell.dy};
  grid.wrap = wrap_of(grid, arguments.wrap.value_or("none"), "");
  ground.sizes = {cell};
  clock.dt = arguments.evolve.dt.value_or(Physics().dt);
  report_.say("Grid", grid.size_text(), " of ", cell.dx, " x ", cell.dy, " m, random from seed ",
              arguments.evolve.seed);
  report_.record("rows", rows);
  report_.record("columns", columns);
  report_.record("seed", arguments.evolve.seed);
}

void EvolveStart::resume_sediment(Input const& dem) {
  auto const path = arguments.evolve.sediment = sediment_beside(dem);
  if (!path) return;
  open_layer("--sediment", *path, Role::quantities);
  if (layers_.at("--sediment").metadata(sediment_step_key) != dem.metadata(steps_key))
    fail(*path, " is of another step than ", dem.name(), "; give the right file as --sediment, or --sediment 0");
}

bool EvolveStart::deposits() const {
  return number_in(arguments.evolve.deposition.value_or("0"), Comma::is_refused) != 0;
}

void EvolveStart::open_layer(std::string const& flag, std::string const& path, Role role) {
  Input layer =
      dem_ ? dem_->beside(flag, path, role, report_) : Input::of_flag(path, role, arguments.input.verdicts, report_);
  if (layer.grid().rows != grid.rows || layer.grid().columns != grid.columns) {
    fail(flag, " ", path, " has ", layer.grid().size_text(), ", but the landscape has ", grid.size_text());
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
  auto const per_cell =
      Evolution::host_bytes_per_cell(has_lakes(), arguments.evolve.flow != "d8") + sizeof(double) * layers_.size();
  return static_cast<double>(grid.cells()) * static_cast<double>(per_cell) + line_bytes(grid);
}

Outlets EvolveStart::read_outlets() const {
  return {arguments.nodata_is_wall.value_or(false),
          arguments.outlets ? read_mask(layers_.at("--outlets"), report_) : Raster<std::uint8_t>()};
}

Raster<double> EvolveStart::read_own(std::string const& path) const {
  return read_dem(Input::of_flag(path, Role::heights, arguments.input.verdicts, report_));
}

Raster<double> EvolveStart::read_dem(Input const& dem) const {
  Heights const stored = read_heights(dem, report_);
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
  read_term("--deposition", own.deposition, physics.deposition);
  read_term("--rain", own.rain, physics.rain);
  physics.flow = {own.flow.value_or(physics.flow.name), own.exponent.value_or(physics.flow.exponent)};
  physics.fixed = fixed_;
  Term sediment = 0.0;
  read_term("--sediment", own.sediment, sediment);
  return {grid,
          dem_ ? read_dem(*dem_) : Raster<double>(),
          metres_per_unit,
          static_cast<std::uint64_t>(own.seed),
          ground,
          outlets,
          std::move(physics),
          sediment};
}

}  // namespace terrain
