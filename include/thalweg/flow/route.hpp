#pragma once

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/checks.hpp"
#include "detail/flats/stages.hpp"
#include "detail/receivers/find.hpp"
#include "options.hpp"

namespace thalweg::flow {
namespace detail {

template <Mode M, class Exec, class Height, class Direction, class Space, class Scratch>
Drainage route(Exec const& exec, Grid<Height const> const& given, Grid<Direction> const& directions,
               Options<Space> const& options, Workspace<Scratch>& workspace) {
  if (given.cells() == 0) return {};
  Frame const frame = Frame::suiting(given);
  auto const heights = frame(given);
  auto const stages = carve(exec, workspace, [&](Arena& arena) {
    return RouteStages<Height, M>::take(exec, arena, heights.shape(), options.row_cell_sizes.size());
  });
  find_receivers<M>(exec, make_descent("flow::route", exec, given, options, stages.row_spacings), directions);
  stages.flood_flats(exec, heights, frame(directions), frame, OutletRule::from(options, frame));
  return stages.direct_flats(exec, frame(directions), frame);
}

}  // namespace detail

/// Receivers, and a way across every flat that has a drain: toward lower ground and away from higher.
/// Returns the cells that are left with no flow although they are no outlets; after `fill`, only regions
/// without an outlet have any.
template <ExecutionSpace Exec, Raster Heights, DirectionRaster Directions, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
Drainage route(Exec const& exec, Heights const& heights, Directions const& directions,
               Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::ProfilingRegion const region("thalweg::flow::route");
  detail::require_valid_apart<Exec>("flow::route", "heights", heights, "directions", directions, options);
  return detail::route<detail::natural_mode<Exec>>(exec, detail::input_grid_of(heights, options.wrap),
                                                   detail::grid_of(directions, options.wrap), options, workspace);
}

}  // namespace thalweg::flow
