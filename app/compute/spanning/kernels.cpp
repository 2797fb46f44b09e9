#include "compute/kernels.hpp"

#include <algorithm>
#include <on_grid.hpp>

#include "base/backend.hpp"
#include "compute/in_turn/parts.hpp"
#include "compute/steering.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

static_assert(no_data_direction == flow::no_data && no_flow_direction == flow::no_flow);

int parts_needed(Grid const& grid, int height_bytes, int asked) {
  return rank_count() > 1 ? 1 : std::max(asked, fewest_parts(grid, height_bytes));
}

}  // namespace

struct Kernels::State {
  Grid grid;
  Ground ground;
  Parts parts;
  Outlets const* outlets = nullptr;
  flow::Options<Exec> options = options_on(ground);
  thalweg::Workspace<Exec> workspace{};

  [[nodiscard]] bool takes_turns() const { return parts.count > 1; }

  template <class Height>
  Filled fill(Raster<Height> const& heights) {
    options.nodata = nodata_of<Height>;
    auto const given = upload(heights);
    flow::Drainage drainage;
    auto filled = made_like<Height>(heights, [&](auto const& results) {
      drainage = on_grid(
          heights, [&](auto const&... where) { return spanning::fill(where..., given, results, options, workspace); });
    });
    flow::Cell const example = drainage.example.value_or(flow::Cell{});
    return {std::move(filled), drainage.undrained_cells, {example.row, example.column}};
  }

  template <class Height>
  Directions route(Raster<Height> const& filled) {
    options.nodata = nodata_of<Height>;
    auto const given = upload(filled);
    return made_like<std::int8_t>(filled, [&](auto const& results) {
      on_grid(filled, [&](auto const&... where) { spanning::route(where..., given, results, options, workspace); });
    });
  }

  template <class... Views>
  void accumulate(Directions const& directions, Views const&... views) {
    auto const given = upload(directions);
    on_grid(directions, [&](auto const&... where) {
      naming_faults(grid, [&] { spanning::accumulate(where..., given, views..., options, workspace); });
    });
  }
};

Kernels::Kernels(Grid const& grid, int height_bytes, Ground const& ground, Parts parts)
    : state_(std::make_unique<State>(
          State{grid, ground, {parts_needed(grid, height_bytes, parts.count), parts.progress}})) {
  state_->options.wrap = grid.wrap;
  if (state_->takes_turns()) return;
  reserve(state_->workspace,
          static_cast<std::size_t>(flow_scratch_bytes(strip_of(grid.rows).rows, grid, height_bytes)));
}

Kernels::~Kernels() = default;

int Kernels::parts() const { return state_->parts.count; }

double Kernels::host_bytes(Grid const& grid, int height_bytes) {
  if (int const parts = parts_needed(grid, height_bytes, 1); parts > 1) {
    PartBytes const bytes(grid, parts, height_bytes);
    return bytes.on_host + bytes.put_aside;
  }
  constexpr double rim_bytes_per_column = 1024;
  return (rank_count() > 1 ? rim_bytes_per_column * static_cast<double>(grid.columns) : 0) +
         (thalweg::detail::runs_on_host<Exec> ? flow_scratch_bytes(strip_of(grid.rows).rows, grid, height_bytes) : 0);
}

Filled Kernels::fill(Values const& heights, Outlets const& outlets) {
  State& state = *state_;
  state.outlets = &outlets;
  if (state.takes_turns()) {
    if (outlets.sinks.size() > 0)
      fail("the grid must be routed in parts, in which --sinks and --keep-depth do not work");
    return fill_in_turn(state.parts, state.grid, heights, outlets);
  }
  use_outlets(state.options, outlets);
  return std::visit([&](auto const& raster) { return state.fill(raster); }, heights);
}

Directions Kernels::route(Values const& filled) {
  State& state = *state_;
  Directions directions = state.takes_turns()
                              ? route_in_turn(state.parts, state.grid, state.ground, filled, *state.outlets)
                              : std::visit([&](auto const& raster) { return state.route(raster); }, filled);
  directions.wrap = state.grid.wrap;
  if (state.ground.bends_directions) steer_on_ground(directions, rows_of(filled), state.grid, state.ground);
  if (state.options.sinks) {
    auto const steered = upload(directions);
    auto const end_in_sinks = [&](auto const& raster) {
      flow::end_in_sinks(Exec(), upload(raster), steered, state.options, state.workspace);
    };
    std::visit(end_in_sinks, filled);
    download(directions, steered);
  }
  return directions;
}

Totals Kernels::count_cells(Directions const& directions) {
  State& state = *state_;
  if (state.grid.cells() > std::numeric_limits<std::uint32_t>::max()) {
    return sum_weights(directions, tabulated<double>(directions, [](Cell) { return 1; }));
  }
  if (!state.takes_turns())
    return made_like<std::uint32_t>(directions, [&](auto const& counts) { state.accumulate(directions, counts); });
  Totals counts;
  naming_faults(state.grid, [&] { counts = count_in_turn(state.parts, state.grid, directions); });
  return counts;
}

Totals Kernels::sum_weights(Directions const& directions, Raster<double> weights) {
  State& state = *state_;
  if (state.takes_turns()) {
    naming_faults(state.grid, [&] { sum_in_turn(state.parts, state.grid, directions, weights); });
  } else {
    auto const on_device = upload(weights);
    state.accumulate(directions, on_device, on_device);
    download(weights, on_device);
  }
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
