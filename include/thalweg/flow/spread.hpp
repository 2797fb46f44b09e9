#pragma once

// Flow to several neighbours. `filled` and `directions` are the input and the result of `route`, with the same options.
// A cell for which the rule finds no way down follows its direction, so flats are crossed and nothing is lost.

#include "../core/detail/profiling.hpp"
#include "detail/checks.hpp"
#include "detail/spread/angle.hpp"
#include "detail/spread/stages.hpp"
#include "spread_rules.hpp"

namespace thalweg::flow {
namespace detail {

template <Mode M, class Exec, class Rule, class Heights, class Directions, class Weight, class Totals, class Space,
          class Scratch>
void spread_weights(Exec const& exec, Rule rule, Heights const& filled, Directions const& directions,
                    Grid<Weight const> const& weights, Totals const& totals, Options<Space> const& options,
                    Workspace<Scratch>& workspace) {
  constexpr char const* call = "flow::spread";
  ProfilingRegion const region("thalweg::flow::spread");
  require_valid_apart<Exec>(call, "filled", filled, "totals", totals, options);
  require_valid_apart<Exec>(call, "directions", directions, "totals", totals, options);
  detail::spread<M>(call, exec, KernelRule<Rule>::from(call, rule), input_grid_of(filled, options.wrap),
                    input_grid_of(directions), weights, grid_of(totals), options, workspace);
}

}  // namespace detail

/// Sets each total to 1 plus the cell's shares of its donors' totals; nodata cells get 0. Sums are taken in double, and
/// no thread count changes a bit. Throws a DirectionError for a direction that leads uphill or disagrees with the
/// heights about nodata, and a LoopError for a loop.
template <ExecutionSpace Exec, SpreadRule Rule, Raster Heights, DirectionRaster Directions, FloatingRaster Totals,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void spread(Exec const& exec, Rule rule, Heights const& filled, Directions const& directions, Totals const& totals,
            Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::spread_weights<detail::natural_mode<Exec>>(exec, rule, filled, directions, detail::Grid<double const>{},
                                                     totals, options, workspace);
}

/// The same with each cell's weight in place of 1. A NaN weight is 0. `totals` may be `weights` itself.
template <ExecutionSpace Exec, SpreadRule Rule, Raster Heights, DirectionRaster Directions, Raster Weights,
          FloatingRaster Totals, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void spread(Exec const& exec, Rule rule, Heights const& filled, Directions const& directions, Weights const& weights,
            Totals const& totals, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::require_valid_call<Exec>("flow::spread", "weights", weights, "totals", totals, options);
  detail::require_distinct_or_identical("flow::spread", "weights", weights, "totals", totals);
  detail::spread_weights<detail::natural_mode<Exec>>(exec, rule, filled, directions, detail::input_grid_of(weights),
                                                     totals, options, workspace);
}

/// The way that `DInfinity` sends each cell's flow, on the ground, in radians anticlockwise from east. It is NaN on
/// nodata and where a path ends. Directions are checked as by `spread`, but for loops.
template <ExecutionSpace Exec, Raster Heights, DirectionRaster Directions, FloatingRaster Angles, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void flow_angle(Exec const& exec, Heights const& filled, Directions const& directions, Angles const& angles,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::flow_angle";
  detail::ProfilingRegion const region("thalweg::flow::flow_angle");
  detail::require_valid_apart<Exec>(call, "filled", filled, "angles", angles, options);
  detail::require_valid_apart<Exec>(call, "directions", directions, "angles", angles, options);
  detail::find_angles(call, exec, detail::input_grid_of(filled, options.wrap), detail::input_grid_of(directions),
                      detail::grid_of(angles), options, workspace);
}

}  // namespace thalweg::flow
