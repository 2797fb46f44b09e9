#include "compute/evolution.hpp"

#include <string_view>
#include <thalweg/landscape.hpp>

#include "compute/device.hpp"

namespace terrain {
namespace {

namespace landscape = thalweg::landscape;
using Model = landscape::Model<double, Exec>;
using Options = landscape::Options<double, Exec>;

void set_term(auto& parameter, Term const& term) {
  if (auto const* const number = std::get_if<double>(&term)) parameter = *number;
  if (auto const* const raster = std::get_if<Raster<double>>(&term)) parameter = upload(*raster);
}

Raster<double> scaled(Raster<double> raster, double factor) {
  for (double& value : std::span(raster.data(), raster.size())) value *= factor;
  return raster;
}

void scale(Term& term, double factor) {
  if (auto* const number = std::get_if<double>(&term)) *number *= factor;
  if (auto* const raster = std::get_if<Raster<double>>(&term)) *raster = scaled(std::move(*raster), factor);
}

Options options_of(Ground const& ground, Outlets const& outlets, Physics const& physics) {
  Options options{.m = physics.m,
                  .n = physics.n,
                  .dt = physics.dt,
                  .keeps_budget = true,
                  .fixed_sides = physics.fixed,
                  .wrap = ground.wrap};
  set_term(options.k, physics.k);
  set_term(options.uplift, physics.uplift);
  set_term(options.diffusivity, physics.diffusivity);
  set_term(options.deposition, physics.deposition);
  set_term(options.rain, physics.rain);
  if (physics.flow.name == "freeman") options.spread = thalweg::flow::Freeman{physics.flow.exponent};
  if (physics.flow.name == "quinn") options.spread = thalweg::flow::Quinn{};
  if (physics.flow.name == "dinf") options.spread = thalweg::flow::DInfinity{};
  if (physics.through_depressions) options.depressions = landscape::route_through;
  auto const sizes = options_on(ground);
  options.cell_size = sizes.cell_size;
  options.row_cell_sizes = sizes.row_cell_sizes;
  options.nodata_is_wall = outlets.nodata_is_wall;
  if (outlets.mask.size() > 0) options.fixed = upload(outlets.mask);
  return options;
}

/// Without the name of the C++ call.
std::string_view cause_of(std::exception const& error) {
  std::string_view const message = error.what();
  return message.substr(message.find(": ") + 2);
}

Model make_model(Grid const& grid, Raster<double> const& start, Options const& options, std::uint64_t seed) {
  try {
    return start.size() > 0 ? Model(Exec(), upload(start), options)
                            : Model(Exec(), grid.rows, grid.columns, seed, options);
  } catch (std::invalid_argument const& refusal) {
    fail(cause_of(refusal));
  }
}

template <class T>
Raster<T> copy_of(GridView<T const> const& field) {
  Raster<T> raster(field.extent_int(0), field.extent_int(1));
  download(raster, field);
  return raster;
}

void lay_sediment(Model& model, Term const& sediment) {
  auto const* const number = std::get_if<double>(&sediment);
  if (number != nullptr && *number == 0) return;
  auto thicknesses = copy_of<double>(model.sediment_thickness());
  for (std::int64_t i = 0; i < thicknesses.size(); ++i) {
    if (is_missing(thicknesses.data()[i])) continue;
    double const given = thicknesses.data()[i] =
        number != nullptr ? *number : std::get<Raster<double>>(sediment).data()[i];
    if (!(given >= 0 && std::isfinite(given))) {
      fail("the sediment is ", given, " thick at row ", i / thicknesses.columns(), ", column ",
           i % thicknesses.columns(), "; it must be finite and not negative");
    }
  }
  thalweg::detail::upload(Exec(), model.sediment_thickness().data(), thicknesses.data(), thicknesses.size());
}

}  // namespace

struct Evolution::State {
  Physics physics;  // on a host backend the model reads these very rasters
  Model model;
  double metres_per_unit;
  Ground ground;
};

Evolution::Evolution(Grid const& grid, Raster<double> const& start, double metres_per_unit, std::uint64_t seed,
                     Ground const& ground, Outlets const& outlets, Physics physics, Term const& sediment) {
  // The terms go to the heights' unit, and not the reverse, so that saved heights are the model's own.
  if (metres_per_unit != 1) scale(physics.k, std::pow(metres_per_unit, physics.n - 1));
  scale(physics.uplift, 1 / metres_per_unit);
  Model model = make_model(grid, start, options_of(ground, outlets, physics), seed);
  lay_sediment(model, sediment);
  state_ = std::make_unique<State>(State{std::move(physics), std::move(model), metres_per_unit, ground});
}

Evolution::~Evolution() = default;

int Evolution::host_bytes_per_cell(bool has_lakes, bool spreads) {
  int const snapshot = 8 + 1 + 8;
  int const lakes = has_lakes ? 8 + 1 : 0;  // the filled heights of a picture, and its outlets
  if (!thalweg::detail::runs_on_host<Exec>) return snapshot + lakes;
  int const fields = 8 + 1 + 1 + 4 + 8;
  int const budget = 8 + 8;
  int const scratch = spreads ? spread_scratch_per_cell : 13;
  return snapshot + lakes + fields + budget + scratch + (has_lakes ? 9 + scratch : 0);
}

void Evolution::step(std::int64_t number) {
  try {
    state_->model.run(1);
  } catch (std::runtime_error const& error) {
    fail(cause_of(error), " (step ", number, ")");
  }
}

Summary Evolution::summary() {
  Summary all = state_->model.summary();
  for (double* const figure :
       {&all.lowest, &all.highest, &all.mean_height, &all.eroded, &all.deposited, &all.exported, &all.sediment})
    *figure *= state_->metres_per_unit;
  return all;
}

Raster<double> Evolution::erosion_rate() {
  return scaled(copy_of<double>(state_->model.erosion_rate()), state_->metres_per_unit);
}

Raster<double> Evolution::sediment_flux() {
  return scaled(copy_of<double>(state_->model.sediment_flux()), state_->metres_per_unit);
}

Raster<double> Evolution::sediment_thickness() { return copy_of<double>(state_->model.sediment_thickness()); }

Raster<std::uint8_t> Evolution::fixed() const { return copy_of<std::uint8_t>(state_->model.fixed()); }

Snapshot Evolution::snapshot() {
  Model& model = state_->model;
  model.find_receivers();
  model.accumulate();
  Raster<double> areas = copy_of<double>(model.drainage_area());
  if (auto const* const rain = std::get_if<double>(&state_->physics.rain); rain == nullptr || *rain != 1) {
    auto const counts = copy_of<std::uint32_t>(model.accumulation());  // a picture's rivers show true areas
    for (std::int64_t row = 0; row < areas.rows(); ++row) {
      auto const [dx, dy] = state_->ground.cell_in_row(row);
      std::ranges::transform(counts.row(row), areas.row(row).begin(),
                             [area = dx * dy](double count) { return count * area; });
    }
  }
  Snapshot now{copy_of<double>(model.heights()), copy_of<std::int8_t>(model.directions()), std::move(areas)};
  now.directions.wrap = state_->ground.wrap;
  return now;
}

void Evolution::replace_heights(Raster<double> const& heights) {
  thalweg::detail::upload(Exec(), state_->model.heights().data(), heights.data(), heights.size());
}

}  // namespace terrain
