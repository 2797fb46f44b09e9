#pragma once

#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/checks.hpp"
#include "detail/forest/sums.hpp"
#include "options.hpp"

namespace thalweg::flow {

/// Counts the cells that drain through each cell, itself included; nodata cells get 0. The totals' type must hold
/// the grid's cell count exactly. A direction that points off the grid or into nodata ends its path.
/// Throws a LoopError for a loop, and a DirectionError for an unknown code.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Totals, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Directions const& directions, Totals const& totals,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::accumulate";
  detail::ProfilingRegion const region("thalweg::flow::accumulate");
  detail::require_valid_apart<Exec>(call, "directions", directions, "totals", totals, options);
  detail::require_countable<ValueOf<Totals>>(call, directions.size());
  detail::count_upstream<detail::natural_mode<Exec>>(exec, detail::input_grid_of(directions, options.wrap),
                                                     detail::grid_of(totals), workspace);
}

/// Sums the weights of the cells that drain through each cell, in double. A NaN weight is 0; `nodata` is a height,
/// and marks no weight. The sums repeat exactly on one backend and layout, whatever the thread count. `totals` may be
/// `weights` itself.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Weights, Raster Totals, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Directions const& directions, Weights const& weights, Totals const& totals,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  static_assert(std::is_floating_point_v<ValueOf<Totals>>,
                "thalweg: flow::accumulate sums weights in double, so the totals must have a floating type");
  constexpr char const* call = "flow::accumulate";
  detail::ProfilingRegion const region("thalweg::flow::accumulate");
  detail::require_valid_call<Exec>(call, "directions", directions, "totals", totals, options);
  detail::require_reachable<Exec, Weights>();
  detail::require_same_shape(call, "weights", weights, "directions", directions);
  detail::require_distinct(call, "directions", directions, "totals", totals);
  detail::require_distinct_or_identical(call, "weights", weights, "totals", totals);
  detail::sum_upstream<detail::natural_mode<Exec>>(exec, detail::input_grid_of(directions, options.wrap),
                                                   detail::input_grid_of(weights), detail::grid_of(totals), workspace);
}

}  // namespace thalweg::flow
