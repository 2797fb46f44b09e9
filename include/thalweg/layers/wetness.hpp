#pragma once

#include "detail/rules.hpp"

namespace thalweg::flow {

/// ln(a / tan b), where a is the drainage area over the cell's width, the root of dx dy, and tan b is the slope, or
/// `least_slope` if that is more. It is NaN where the area is not above 0 or the slope is NaN. `indices` may be
/// either input itself.
template <ExecutionSpace Exec, Raster Areas, Raster Slopes, FloatingRaster Indices, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void wetness_index(Exec const& exec, Areas const& areas, Slopes const& slopes, double least_slope,
                   Indices const& indices, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::wetness_index";
  ProfilingRegion const region("thalweg::flow::wetness_index");
  require_valid_call<Exec>(call, "areas", areas, "indices", indices, options);
  require_valid_call<Exec>(call, "slopes", slopes, "indices", indices, options);
  require_distinct_or_identical(call, "areas", areas, "indices", indices);
  require_distinct_or_identical(call, "slopes", slopes, "indices", indices);
  require_not_negative(call, "the least slope", least_slope);
  map_cells(exec, "thalweg::flow::wetness_index", grid_of(indices),
            Wetness<ValueOf<Areas>, ValueOf<Slopes>>{input_grid_of(areas), input_grid_of(slopes), least_slope,
                                                     RowSizes::from(exec, options, workspace)});
}

}  // namespace thalweg::flow
