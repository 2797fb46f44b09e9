#pragma once

#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/checks.hpp"
#include "detail/fill/stages.hpp"
#include "options.hpp"

namespace thalweg::flow {
namespace detail {

template <Mode M, class Exec, class Height, class Space, class Scratch>
Drainage fill(Exec const& exec, Grid<Height const> const& given, Grid<Height> const& filled,
              Options<Space> const& options, Workspace<Scratch>& workspace) {
  if (given.cells() == 0) return {};
  Frame const frame = Frame::suiting(given);
  auto const heights = frame(given);
  auto stages =
      carve(exec, workspace, [&](Arena& arena) { return FillStages<Height, M>::take(exec, arena, heights.shape()); });
  auto const found =
      stages.map_basins(exec, heights, Nodata<Height>::from(options.nodata), OutletRule::from(options, frame));
  stages.graph.solve(exec, found.passes, found.nodes);
  return stages.raise(exec, heights, frame(filled), frame);
}

}  // namespace detail

/// Raises each closed depression to the height at which it spills. Exact, and the same on every backend.
/// `filled` may be `heights` itself. Returns the cells of the regions that have no outlet; they stay as they are.
template <ExecutionSpace Exec, Raster Heights, Raster Filled, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
Drainage fill(Exec const& exec, Heights const& heights, Filled const& filled, Options<Space> const& options = {},
              Scratch&& workspace = {}) {
  static_assert(std::is_same_v<ValueOf<Heights>, ValueOf<Filled>>,
                "thalweg: flow::fill needs heights and filled to have one element type");
  detail::ProfilingRegion const region("thalweg::flow::fill");
  detail::require_valid_call<Exec>("flow::fill", "heights", heights, "filled", filled, options);
  detail::require_distinct_or_identical("flow::fill", "heights", heights, "filled", filled);
  return detail::fill<detail::natural_mode<Exec>>(exec, detail::input_grid_of(heights, options.wrap),
                                                  detail::grid_of(filled), options, workspace);
}

}  // namespace thalweg::flow
