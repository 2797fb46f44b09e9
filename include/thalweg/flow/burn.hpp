#pragma once

#include <concepts>

#include "../core/detail/profiling.hpp"
#include "detail/burn.hpp"
#include "detail/checks.hpp"

namespace thalweg::flow {

/// Lowers the cells along each line, in place, just enough that water never climbs from its higher end to its lower.
/// Line i runs straight from vertex to vertex, from `ends(i - 1)`, or 0, up to `ends(i)`. Which way it is drawn does
/// not matter, and it passes over nodata. A vertex off the grid is refused.
template <ExecutionSpace Exec, Raster Heights, CellList Vertices, ViewOfRank<1> Ends, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
  requires std::integral<ValueOf<Ends>>
void burn(Exec const& exec, Vertices const& vertices, Ends const& ends, Heights const& heights,
          Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::burn";
  detail::ProfilingRegion const region("thalweg::flow::burn");
  detail::require_valid_call<Exec>(call, "heights", heights, "heights", heights, options);
  detail::require_reachable<Exec, Vertices, Ends>();
  detail::burn(call, exec, detail::grid_of(heights, options.wrap),
               detail::Nodata<ValueOf<Heights>>::from(options.nodata), detail::points_of<Cell const>(vertices),
               detail::points_of<ValueOf<Ends> const>(ends), workspace);
}

}  // namespace thalweg::flow
