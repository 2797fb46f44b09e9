#pragma once

#include "../core/detail/profiling.hpp"
#include "detail/checks.hpp"
#include "detail/sinks.hpp"

namespace thalweg::flow {

/// Makes each of the options' sinks one basin: it turns the directions of a group of marked cells that touch toward its
/// lowest cell, by the fewest steps, and ends all paths there. Call it after `route`, with the same heights and
/// options.
template <ExecutionSpace Exec, Raster Heights, DirectionRaster Directions, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void end_in_sinks(Exec const& exec, Heights const& filled, Directions const& directions, Options<Space> const& options,
                  Scratch&& workspace = {}) {
  constexpr char const* call = "flow::end_in_sinks";
  detail::ProfilingRegion const region("thalweg::flow::end_in_sinks");
  detail::require_valid_apart<Exec>(call, "filled", filled, "directions", directions, options);
  if (!options.sinks) return;
  detail::end_in_sinks<detail::natural_mode<Exec>>(call, exec, detail::input_grid_of(filled, options.wrap),
                                                   detail::MaskAccess::marks(options.sinks),
                                                   detail::grid_of(directions), workspace);
}

}  // namespace thalweg::flow
