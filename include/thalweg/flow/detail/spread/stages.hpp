#pragma once

#include <cstdint>
#include <type_traits>

#include "solo_walk.hpp"
#include "team_walk.hpp"

namespace thalweg::flow::detail {

/// What a cell starts with: its weight, or 1 if there are none.
template <class Direction, class Weight>
struct OwnWeight {
  Grid<Direction const> directions;
  Grid<Weight const> weights{};

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    double const weight = weights.data == nullptr ? 1 : static_cast<double>(weights(row, column));
    bool const is_missing = directions(row, column) == no_data;
    return (is_missing | is_nan(weight)) ? 0 : weight;
  }
};

/// The scratch memory of a spread. It is the same for any type of heights and totals.
template <class Rule, Mode M>
struct SpreadScratch {
  template <class Height, class Total>
  using Walker = std::conditional_t<M == Mode::solo, SoloSpread<SpreadWalk<Rule, Height>>,
                                    TeamSpread<SpreadWalk<Rule, Height>, Total>>;
  using AnyWalker = Walker<float, double>;
  using Mail = typename AnyWalker::Mail;

  Outflows<Rule, M> outflows;
  Grid<std::uint8_t> waiting;
  Grid<double> flows;
  Mail inboxes;
  Slabs slabs;

  template <class Exec, class Model>
  static SpreadScratch take(Exec const& exec, Arena& arena, Grid<Model> const& model, std::size_t row_cell_sizes) {
    tile_sizes::Spread<M> const tiling{model.shape()};
    return {Outflows<Rule, M>::take(exec, arena, model, row_cell_sizes), take_padded_grid<std::uint8_t>(arena, model),
            take_padded_grid<double>(arena, model), Mail::take(arena, tiling, AnyWalker::inbox_capacity(tiling)),
            Slabs::take<AnyWalker>(exec, arena, tiling.tiles())};
  }
};

template <Mode M, class Exec, class Rule, class Height, class Direction, class Weight, class Total, class Space,
          class Scratch>
void spread(char const* call, Exec const& exec, Rule const& rule, Grid<Height const> const& heights,
            Grid<Direction const> const& directions, Grid<Weight const> const& weights, Grid<Total> const& totals,
            Options<Space> const& options, Workspace<Scratch>& workspace) {
  using Parts = SpreadScratch<Rule, M>;
  if (heights.cells() == 0) return;
  auto const scratch = carve(
      exec, workspace, [&](Arena& arena) { return Parts::take(exec, arena, heights, options.row_cell_sizes.size()); });
  auto const outflows = scratch.outflows.grid.read_only();
  scratch.outflows.find(call, exec, rule, heights, directions, options);
  map_cells(exec, "thalweg::flow::spread::donors", scratch.waiting, CountDonors{outflows});
  map_cells(exec, "thalweg::flow::spread::start", scratch.flows, OwnWeight<Direction, Weight>{directions, weights});

  typename Parts::template Walker<Height, Total> walker{
      {rule, scratch.outflows.factors, heights, outflows, scratch.waiting, scratch.flows}, scratch.inboxes};
  if constexpr (M == Mode::team) walker.totals = totals;
  walker.inboxes.run(exec, [&](std::int64_t jobs) {
    launch_crews<M>(exec, "thalweg::flow::spread::walk", jobs, scratch.slabs, walker);
  });
  if constexpr (M == Mode::solo) map_cells(exec, "thalweg::flow::spread::write", totals, scratch.flows.read_only());

  if (auto const cell =
          first_cell(exec, "thalweg::flow::spread::check", outflows, IsWaiting{scratch.waiting.read_only()})) {
    Faults{.loop = Frame{}.key(cell->row, cell->column)}.throw_if_any(call);
  }
}

}  // namespace thalweg::flow::detail
