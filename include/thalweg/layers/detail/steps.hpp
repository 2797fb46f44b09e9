#pragma once

#include <concepts>
#include <cstdint>

#include "layer.hpp"

namespace thalweg::flow::detail {

template <class Direction>
struct StepLength {
  Bordered<Direction> directions;
  RowSizes::Size const* sizes;  // always in memory, as a choice in the loop keeps it from vectorising
  std::int64_t sizes_a_row;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Around<IsInner> const& cell) const {
    Direction const direction = directions(cell.row, cell.column);
    bool const flows = leads_on(cell, direction, directions);
    auto const& size = sizes[cell.row * sizes_a_row];
    // Products with 0 and 1, as a branch on the direction would be mispredicted.
    int const changes_row = flows & ((direction & 3) != 0);
    int const changes_column = flows & ((direction & 3) != 2);
    return (changes_row & changes_column) * size.diagonal + (changes_column & ~changes_row) * size.dx +
           (changes_row & ~changes_column) * size.dy;
  }
};

struct Larger {
  KOKKOS_FORCEINLINE_FUNCTION double operator()(double a, double b) const { return greater(a, b); }
};

/// Subtracts a cell's length to the outlet from that of the farthest cell upstream.
struct StoreExcess {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(double& length, double farthest) const { length = farthest - length; }
};

template <class Exec, class Directions, class Lengths, class Space>
void require_valid_lengths(char const* call, Directions const& directions, Lengths const& lengths,
                           Options<Space> const& options, char const* name = "lengths") {
  static_assert(std::same_as<ValueOf<Lengths>, double>, "thalweg: lengths are summed in place, so they must be double");
  require_valid_apart<Exec>(call, "directions", directions, name, lengths, options);
}

/// The length of each cell's step to its receiver, or 0.
template <class Exec, class Direction, class Space, class Scratch>
void measure_steps(Exec const& exec, Bordered<Direction> const& directions, Grid<double> const& lengths,
                   Options<Space> const& options, Scratch& scratch) {
  RowSizes const sizes = RowSizes::from(exec, options, scratch);
  StepLength<Direction> steps{directions, sizes.of_row, 1};
  if (sizes.of_row == nullptr) {
    auto* const common = carve(exec, scratch, [](Arena& arena) { return arena.take<RowSizes::Size>(1); });
    assign(exec, common, 1, sizes.common);
    steps = {directions, common, 0};
  }
  map_cells(exec, "thalweg::flow::steps", lengths, steps);
}

template <class Exec, class Direction, class Scratch, class Space>
void sum_steps(Flow<Exec, Direction, Scratch> const& flow, Grid<double> const& lengths, Options<Space> const& options) {
  measure_steps(flow.exec, Bordered(flow.directions), lengths, options, flow.scratch);
  flow.upstream(lengths.read_only(), Plus{}, lengths, not_a_number<double>);
}

}  // namespace thalweg::flow::detail
