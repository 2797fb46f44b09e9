#pragma once

// The topographic wetness index, and the slopes and areas that it is made of.

#include <cmath>

#include "hand.hpp"

namespace thalweg::flow {
namespace detail {

/// Horn's gradient: the mean of the differences along three lines, the middle one counted twice.
template <class Height>
struct HornSlope {
  Surface<Height, double> surface;
  RowSizes sizes;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Around<IsInner> const& cell) const {
    double z[9];
    bool is_whole = true;
    unroll<9>([&](auto k) {
      int const row = cell.row + k / 3 - 1;
      int const column = cell.column + k % 3 - 1;
      z[k] = IsInner || surface.heights.contains(row, column) ? surface(row, column) : not_a_number<double>;
      is_whole &= !is_nan(z[k]);
    });
    if (is_nan(z[4])) return not_a_number<double>;
    double const east = is_whole ? ((z[2] - z[0]) + 2 * (z[5] - z[3]) + (z[8] - z[6])) / 8 : patchy_rise<1, 3>(z);
    double const south = is_whole ? ((z[6] - z[0]) + 2 * (z[7] - z[1]) + (z[8] - z[2])) / 8 : patchy_rise<3, 1>(z);
    auto const size = sizes(cell.row);
    return sqrt(sum_of_squares(east / size.dx, south / size.dy));
  }

 private:
  /// A line that lacks an end uses its middle, and one with no two heights is left out. So a plane keeps its slope.
  template <int Along, int Across>
  KOKKOS_FORCEINLINE_FUNCTION static double patchy_rise(double const (&z)[9]) {
    double sum = 0;
    int weights = 0;
    unroll<3>([&](auto line) {
      double const first = z[line * Across];
      double const middle = z[line * Across + Along];
      double const last = z[line * Across + 2 * Along];
      double const rise = is_nan(first) ? last - middle : is_nan(last) ? middle - first : (last - first) / 2;
      int const weight = line == 1 ? 2 : 1;
      sum += is_nan(rise) ? 0 : weight * rise;
      weights += is_nan(rise) ? 0 : weight;
    });
    return weights == 0 ? 0 : sum / weights;
  }
};

struct CellArea {
  RowSizes sizes;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int /*column*/) const { return sizes(row).dx * sizes(row).dy; }
};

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

/// Rise over run, by Horn's formula on the 3 x 3 cells around each; NaN on nodata. Heights and cell sizes must
/// have one unit. Beside an edge or nodata the differences are one-sided.
template <ExecutionSpace Exec, Raster Heights, detail::FloatingRaster Slopes, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void slope(Exec const& exec, Heights const& heights, Slopes const& slopes, Options<Space> const& options = {},
           Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  ProfilingRegion const region("thalweg::flow::slope");
  require_valid_apart<Exec>("flow::slope", "heights", heights, "slopes", slopes, options);
  map_cells(exec, "thalweg::flow::slope", grid_of(slopes),
            HornSlope<Height>{{input_grid_of(heights), Nodata<Height>::from(options.nodata)},
                              RowSizes::from(exec, options, workspace)});
}

/// The area that drains through each cell, itself included; nodata cells get 0. It is `accumulate` with dx dy as
/// the weights.
template <ExecutionSpace Exec, DirectionRaster Directions, detail::FloatingRaster Areas, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void drainage_area(Exec const& exec, Directions const& directions, Areas const& areas,
                   Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  ProfilingRegion const region("thalweg::flow::drainage_area");
  require_valid_apart<Exec>("flow::drainage_area", "directions", directions, "areas", areas, options);
  map_cells(exec, "thalweg::flow::cell_areas", grid_of(areas), CellArea{RowSizes::from(exec, options, workspace)});
  flow::accumulate(exec, directions, areas, areas, options, workspace);
}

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
