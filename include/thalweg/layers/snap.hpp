#pragma once

// Moves points onto rivers. A `radius` covers the cells at most so many rows and columns away. Among equals the
// nearest on the ground wins, and then the first from the north-west of the point.

#include "detail/snapping.hpp"

namespace thalweg::flow {

/// Moves each point to the largest of the totals around it. `snapped` may be `points` itself.
template <ExecutionSpace Exec, Raster Totals, CellList Cells, CellList Snapped, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void snap_to_largest(Exec const& exec, Totals const& totals, Cells const& points, int radius, Snapped const& snapped,
                     Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::snap_to_largest";
  detail::ProfilingRegion const region("thalweg::flow::snap_to_largest");
  detail::require_reachable<Exec, Totals>();
  detail::require_valid_options<Exec>(call, "totals", totals, options);
  detail::snap(call, exec, detail::input_grid_of(totals, options.wrap), points, {.cells = radius}, snapped, options,
               workspace);
}

/// Moves each point to the nearest stream cell around it; it stays if there is none. `snapped` may be `points` itself.
template <ExecutionSpace Exec, MaskRaster Streams, CellList Cells, CellList Snapped, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void snap_to_stream(Exec const& exec, Streams const& streams, Cells const& points, int radius, Snapped const& snapped,
                    Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::snap_to_stream";
  detail::ProfilingRegion const region("thalweg::flow::snap_to_stream");
  detail::require_reachable<Exec, Streams>();
  detail::require_valid_options<Exec>(call, "streams", streams, options);
  detail::snap(call, exec, detail::unsigned_grid_of(streams, options.wrap).read_only(), points,
               {.cells = radius, .least_area = 1}, snapped, options, workspace);
}

/// Moves each gauge to the cell within reach that best matches its reported area. One that has none goes to the
/// nearest cell with the reach's `least_area`, or without that to the largest area. With no such cell it stays.
template <ExecutionSpace Exec, Raster Areas, GaugeList Gauges, CellList Snapped, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void snap_gauges(Exec const& exec, Areas const& areas, Gauges const& gauges, SnapReach const& reach,
                 Snapped const& snapped, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::snap_gauges";
  detail::ProfilingRegion const region("thalweg::flow::snap_gauges");
  detail::require_reachable<Exec, Areas>();
  detail::require_valid_options<Exec>(call, "areas", areas, options);
  detail::snap(call, exec, detail::input_grid_of(areas, options.wrap), gauges, reach, snapped, options, workspace);
}

}  // namespace thalweg::flow
