#pragma once

#include "detail/rules.hpp"

namespace thalweg::flow {

/// HAND: each cell's height above the first stream cell on its path. It is NaN on nodata and where the path meets
/// no stream. The result's type must be double, or hold every height exactly.
template <ExecutionSpace Exec, DirectionRaster Directions, MaskRaster Streams, Raster Heights, FloatingRaster Above,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void height_above_stream(Exec const& exec, Directions const& directions, Streams const& streams, Heights const& heights,
                         Above const& above, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  using Real = ValueOf<Above>;
  constexpr char const* call = "flow::height_above_stream";
  ProfilingRegion const region("thalweg::flow::height_above_stream");
  require_valid_hand<Exec>(call, directions, streams, heights, above, options);

  Surface<Height, Real> const surface{input_grid_of(heights), Nodata<Height>::from(options.nodata)};
  auto const levels = grid_of(above);
  map_cells(exec, "thalweg::flow::hand::streams", levels,
            StreamHeight<Height, Real>{surface, unsigned_grid_of(streams).read_only()});
  flow_along(call, exec, input_grid_of(directions, options.wrap), workspace)
      .upstream(levels.read_only(), FirstNumber{}, levels, not_a_number<Real>);
  map_cells(exec, "thalweg::flow::hand::subtract", levels, HeightAbove<Height, Real>{surface, levels.read_only()});
}

}  // namespace thalweg::flow
