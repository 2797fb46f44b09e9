#include "compute/kernels.hpp"

#include <algorithm>
#include <thalweg/flow/scratch.hpp>
#include <thalweg/flow/sinks.hpp>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "compute/solver.hpp"
#include "compute/steering.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

static_assert(no_data_direction == flow::no_data && no_flow_direction == flow::no_flow);

std::size_t scratch_bytes(Grid const& grid, int height_bytes) {
  std::int64_t const rows = strip_of(grid.rows).rows;
  return height_bytes > 4 ? flow::scratch_bytes<double>(Exec(), rows, grid.columns, grid.wrap)
                          : flow::scratch_bytes<float>(Exec(), rows, grid.columns, grid.wrap);
}

}  // namespace

struct Kernels::State {
  Grid grid;
  Ground ground;
  Solver solver;

  template <class Height>
  Solver& solver_for(Raster<Height> const& /*heights*/) {
    solver.options.nodata = nodata_of<Height>;
    return solver;
  }
};

Kernels::Kernels(Grid const& grid, int height_bytes, Ground const& ground)
    : state_(std::make_unique<State>(State{grid, ground, {grid.rows, grid.columns, options_on(ground)}})) {
  auto& options = state_->solver.options;
  if (auto& sizes = options.row_cell_sizes; !sizes.empty()) {
    Strip const strip = strip_of(grid.rows);
    sizes = {sizes.begin() + strip.top, sizes.begin() + strip.top + strip.rows};
  }
  options.wrap = grid.wrap;
  reserve(state_->solver.workspace, scratch_bytes(grid, height_bytes));
}

Kernels::~Kernels() = default;

double Kernels::host_bytes(Grid const& grid, int height_bytes) {
  // The rims of a strip, and the leader's row of tiles.
  constexpr double shared_bytes_per_column = 3072;
  double const shared = rank_count() > 1 ? shared_bytes_per_column * static_cast<double>(grid.columns) : 0;
  if (!thalweg::detail::runs_on_host<Exec>) return shared;
  // Past the kernels' own limit, the size is still what to tell the user first.
  std::int64_t const cells = strip_of(grid.rows).rows * grid.columns;
  return shared + (cells > flow::detail::max_cells ? 10 * static_cast<double>(cells)
                                                   : static_cast<double>(scratch_bytes(grid, height_bytes)));
}

Filled Kernels::fill(Values const& heights, Outlets const& outlets) {
  use_outlets(state_->solver.options, outlets);
  auto const fill_raster = [&]<class Height>(Raster<Height> const& raster) {
    Raster<Height> filled(raster.rows(), raster.columns());
    auto const on_device = device_room(filled);
    auto const drainage = state_->solver_for(raster).fill(upload(raster), on_device);
    download(filled, on_device);
    flow::Cell const example = drainage.example.value_or(flow::Cell{});
    return Filled{std::move(filled), drainage.undrained_cells, {example.row, example.column}};
  };
  return std::visit(fill_raster, heights);
}

Directions Kernels::route(Values const& filled) {
  Directions directions(strip_of(state_->grid.rows).rows, state_->grid.columns);
  directions.wrap = state_->grid.wrap;
  auto const on_device = device_room(directions);
  std::visit([&](auto const& raster) { state_->solver_for(raster).route(upload(raster), on_device); }, filled);
  download(directions, on_device);
  if (state_->ground.bends_directions) steer_on_ground(directions, rows_of(filled), state_->grid, state_->ground);
  if (state_->solver.options.sinks) {
    auto const steered = upload(directions);
    auto const end_in_sinks = [&](auto const& raster) {
      flow::end_in_sinks(Exec(), upload(raster), steered, state_->solver.options, state_->solver.workspace);
    };
    std::visit(end_in_sinks, filled);
    download(directions, steered);
  }
  return directions;
}

Totals Kernels::count_cells(Directions const& directions) {
  if (state_->grid.cells() > std::numeric_limits<std::uint32_t>::max()) {
    return sum_weights(directions, tabulated<double>(directions, [](Cell) { return 1; }));
  }
  Raster<std::uint32_t> counts(directions.rows(), directions.columns());
  auto const on_device = device_room(counts);
  naming_faults(state_->grid, [&] { state_->solver.count(upload(directions), on_device); });
  download(counts, on_device);
  return counts;
}

Totals Kernels::sum_weights(Directions const& directions, Raster<double> weights) {
  auto const on_device = upload(weights);
  naming_faults(state_->grid, [&] { state_->solver.sum(upload(directions), on_device); });
  download(weights, on_device);
  return weights;
}

Totals Kernels::sum_areas(Directions const& directions) {
  return sum_weights(directions, cell_areas(directions, state_->grid, state_->ground));
}

Raster<double> cell_areas(Directions const& directions, Grid const& grid, Ground const& ground) {
  std::int64_t const top = strip_of(grid.rows).top;
  return tabulated<double>(directions, [&](Cell cell) { return ground.shape_of({top + cell.row, cell.column}).area; });
}

}  // namespace terrain
