#pragma once

#include "detail/horn.hpp"

namespace thalweg::flow {

/// Rise over run, by Horn's formula on the 3 x 3 cells around each; NaN on nodata. Heights and cell sizes must
/// have one unit. Beside an edge or nodata the differences are one-sided.
template <ExecutionSpace Exec, Raster Heights, FloatingRaster Slopes, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void slope(Exec const& exec, Heights const& heights, Slopes const& slopes, Options<Space> const& options = {},
           Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  ProfilingRegion const region("thalweg::flow::slope");
  require_valid_apart<Exec>("flow::slope", "heights", heights, "slopes", slopes, options);
  map_cells(exec, "thalweg::flow::slope", grid_of(slopes),
            HornSlope<Height>{{input_grid_of(heights, options.wrap), Nodata<Height>::from(options.nodata)},
                              RowSizes::from(exec, options, workspace)});
}

}  // namespace thalweg::flow
