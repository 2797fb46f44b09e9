#pragma once

#include <limits>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "detail/breach/stages.hpp"
#include "detail/checks.hpp"

namespace thalweg::flow {

/// Where a breach may cut.
struct BreachLimits {
  double reach = std::numeric_limits<double>::infinity();  ///< the distance from the pit, in the unit of the cell sizes
  double depth = std::numeric_limits<double>::infinity();  ///< the height above the pit
};

/// From each pit, finds the cheapest path within the limits to a lower cell or an outlet, and lowers it to the pit's
/// height. A step costs its length times its cell's height above the pit. No cell is raised, so `fill` the result for
/// the pits that are left. It is the same on every backend.
template <ExecutionSpace Exec, Raster Heights, Raster Breached, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void breach(Exec const& exec, Heights const& heights, BreachLimits const& limits, Breached const& breached,
            Options<Space> const& options = {}, Scratch&& workspace = {}) {
  static_assert(std::is_same_v<ValueOf<Heights>, ValueOf<Breached>>,
                "thalweg: flow::breach needs heights and breached to have one element type");
  constexpr char const* call = "flow::breach";
  detail::ProfilingRegion const region("thalweg::flow::breach");
  detail::require_valid_apart<Exec>(call, "heights", heights, "breached", breached, options);
  detail::require_not_negative(call, "the reach", limits.reach);
  detail::require_not_negative(call, "the depth", limits.depth);
  detail::breach<detail::natural_mode<Exec>>(call, exec, detail::input_grid_of(heights, options.wrap),
                                             detail::grid_of(breached), limits.reach, limits.depth, options, workspace);
}

}  // namespace thalweg::flow
