#pragma once

#include <cmath>
#include <numbers>

#include "../../../bits/scalar.hpp"
#include "graph.hpp"

namespace thalweg::flow::detail {

/// The angle of a cell's fall, anticlockwise from east.
template <class Height>
struct FallAngle {
  Grid<Height const> heights;
  Grid<std::uint32_t const> outflows;
  RowFactors factors;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Around<IsInner> const& cell) const {
    std::uint32_t const receivers = outflows(cell.row, cell.column);
    if (receivers == 0) return not_a_number<double>;
    Factors const slopes = factors(cell.row);
    int const first = bits::trailz(receivers);
    double east = column_step(first) / slopes.along(0);
    double north = -row_step(first) / slopes.along(2);
    if (bits::popcnt(receivers) == 2) {
      int const straight = bits::trailz(receivers & 0b01010101U);
      int const diagonal = bits::trailz(receivers & 0b10101010U);
      auto const height = [&](int way) {
        return static_cast<double>(cell(heights, row_step(way), column_step(way), 0));
      };
      double const along = static_cast<double>(heights(cell.row, cell.column)) - height(straight);
      double const aside = height(straight) - height(diagonal);
      east = column_step(diagonal) * (straight % 4 == 0 ? along : aside) * slopes.along(0);
      north = -row_step(diagonal) * (straight % 4 == 0 ? aside : along) * slopes.along(2);
    }
    double const angle = atan2(north, east);
    return angle < 0 ? angle + 2 * std::numbers::pi : angle;
  }
};

template <class Exec, class Height, class Direction, class Angle, class Space, class Scratch>
void find_angles(char const* call, Exec const& exec, Grid<Height const> const& heights,
                 Grid<Direction const> const& directions, Grid<Angle> const& angles, Options<Space> const& options,
                 Workspace<Scratch>& workspace) {
  if (heights.cells() == 0) return;
  auto const outflows = carve(exec, workspace, [&](Arena& arena) {
    return Outflows<ByFacet, natural_mode<Exec>>::take(exec, arena, heights, options.row_cell_sizes.size());
  });
  outflows.find(call, exec, {}, heights, directions, options);
  map_cells(exec, "thalweg::flow::flow_angle", angles,
            FallAngle<Height>{heights, outflows.grid.read_only(), outflows.factors});
}

}  // namespace thalweg::flow::detail
