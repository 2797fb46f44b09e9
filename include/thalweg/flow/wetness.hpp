#pragma once

#include <cmath>

#include "area.hpp"

namespace thalweg::flow {
namespace detail {

template <class Area, class Slope>
struct Wetness {
  Grid<Area const> areas;
  Grid<Slope const> slopes;
  double least_slope;
  RowSizes sizes;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    auto const area = static_cast<double>(areas(row, column));
    double const slope = greater(static_cast<double>(slopes(row, column)), least_slope);  // keeps a NaN
    return area > 0 ? log(area / (sqrt(CellArea{sizes}(row, column)) * slope)) : not_a_number<double>;
  }
};

}  // namespace detail

/// ln(a / tan b), where a is the drainage area over the cell's width, the root of dx dy, and tan b is the slope, or
/// `least_slope` if that is more. It is NaN where the area is not above 0 or the slope is NaN. `indices` may be
/// either input itself.
template <ExecutionSpace Exec, Raster Areas, Raster Slopes, detail::FloatingRaster Indices, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void wetness_index(Exec const& exec, Areas const& areas, Slopes const& slopes, double least_slope,
                   Indices const& indices, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::wetness_index";
  ProfilingRegion const region("thalweg::flow::wetness_index");
  require_valid_call<Exec>(call, "areas", areas, "indices", indices, options);
  require_valid_call<Exec>(call, "slopes", slopes, "indices", indices, options);
  require_distinct_or_identical(call, "areas", areas, "indices", indices);
  require_distinct_or_identical(call, "slopes", slopes, "indices", indices);
  if (!(least_slope >= 0)) refuse(call, "the least slope is ", least_slope, "; it must be at least 0");
  map_cells(exec, "thalweg::flow::wetness_index", grid_of(indices),
            Wetness<ValueOf<Areas>, ValueOf<Slopes>>{input_grid_of(areas), input_grid_of(slopes), least_slope,
                                                     RowSizes::from(exec, options, workspace)});
}

}  // namespace thalweg::flow
