#pragma once

#include <cmath>

#include "layer.hpp"

namespace thalweg::flow::detail {

/// Horn's gradient: the mean of the differences along three lines, the middle one counted twice.
template <class Height>
struct HornSlope {
  Surface<Height, double> surface;
  RowSizes sizes;
  Halo<double> halo{};  ///< the heights around a part of a grid

  /// Over one cell; NaN on nodata.
  struct Rise {
    double east, south;
  };

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Around<IsInner> const& cell) const {
    Rise const rise = rise_at(cell);
    auto const size = sizes(cell.row);
    return is_nan(rise.east) ? rise.east : sqrt(sum_of_squares(rise.east / size.dx, rise.south / size.dy));
  }

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION Rise rise_at(Around<IsInner> const& cell) const {
    double z[9];
    bool is_whole = true;
    unroll<9>([&](auto k) {
      int row = cell.row + k / 3 - 1;
      int column = cell.column + k % 3 - 1;
      z[k] = IsInner || surface.heights.wrap_onto(row, column) ? surface(row, column)
                                                               : halo.at(row, column, not_a_number<double>);
      is_whole &= !is_nan(z[k]);
    });
    if (is_nan(z[4])) return {not_a_number<double>, not_a_number<double>};
    double const east = is_whole ? ((z[2] - z[0]) + 2 * (z[5] - z[3]) + (z[8] - z[6])) / 8 : patchy_rise<1, 3>(z);
    double const south = is_whole ? ((z[6] - z[0]) + 2 * (z[7] - z[1]) + (z[8] - z[2])) / 8 : patchy_rise<3, 1>(z);
    return {east, south};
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

}  // namespace thalweg::flow::detail
