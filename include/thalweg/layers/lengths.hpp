#pragma once

// Lengths run from cell centre to cell centre, in the unit of the options' cell sizes. A step has the sizes of the
// row that it starts in. Nodata cells get NaN. The sums repeat exactly on one backend, whatever its thread count.

#include "detail/steps.hpp"

namespace thalweg::flow {

/// The length of each cell's path, down to the cell where it ends.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Lengths, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void length_to_outlet(Exec const& exec, Directions const& directions, Lengths const& lengths,
                      Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::length_to_outlet";
  ProfilingRegion const region("thalweg::flow::length_to_outlet");
  require_valid_lengths<Exec>(call, directions, lengths, options);
  sum_steps(flow_along(call, exec, input_grid_of(directions, options.wrap), workspace), grid_of(lengths), options);
}

/// The length of the longest path that leads to each cell; 0 where none does.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Lengths, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void longest_path(Exec const& exec, Directions const& directions, Lengths const& lengths,
                  Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::longest_path";
  ProfilingRegion const region("thalweg::flow::longest_path");
  require_valid_lengths<Exec>(call, directions, lengths, options);

  // It starts at the cell upstream that is farthest from the outlet.
  auto const flow = flow_along(call, exec, input_grid_of(directions, options.wrap), workspace);
  auto const results = grid_of(lengths);
  sum_steps(flow, results, options);
  flow.template downstream<StoreExcess>(results.read_only(), Larger{}, results, 0.0);
}

}  // namespace thalweg::flow
