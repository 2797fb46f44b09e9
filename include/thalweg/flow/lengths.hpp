#pragma once

// Lengths run from cell centre to cell centre, in the unit of the options' cell sizes. A step has the sizes of the
// row that it starts in. Nodata cells get NaN. The sums repeat exactly on one backend, whatever its thread count.

#include <concepts>
#include <cstdint>

#include "detail/layer.hpp"

namespace thalweg::flow {
namespace detail {

template <class Direction>
struct StepLength {
  Grid<Direction const> directions;
  RowSizes::Size const* sizes;  // always in memory, as a choice in the loop keeps it from vectorising
  std::int64_t sizes_a_row;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Around<IsInner> const& cell) const {
    Direction const direction = directions(cell.row, cell.column);
    bool const flows = cell.leads_on(direction, directions);
    auto const& size = sizes[cell.row * sizes_a_row];
    // Products with 0 and 1, as a branch on the direction would be mispredicted.
    int const diagonal = flows & direction;
    int const straight = flows & ~direction;
    return diagonal * size.diagonal + (straight & ~direction >> 1) * size.dx + (straight & direction >> 1) * size.dy;
  }
};

struct Larger {
  KOKKOS_FORCEINLINE_FUNCTION double operator()(double a, double b) const { return greater(a, b); }
};

/// Turns a cell's length to the outlet into what the farthest cell upstream has more.
struct StoreExcess {
  static constexpr bool keeps_order = true;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(double& length, double farthest) const { length = farthest - length; }
};

template <class Exec, class Directions, class Lengths, class Space>
void require_valid_lengths(char const* call, Directions const& directions, Lengths const& lengths,
                           Options<Space> const& options) {
  static_assert(std::same_as<ValueOf<Lengths>, double>, "thalweg: lengths are summed in place, so they must be double");
  require_valid_apart<Exec>(call, "directions", directions, "lengths", lengths, options);
}

template <class Exec, class Direction, class Scratch, class Space>
void sum_steps(Flow<Exec, Direction, Scratch> const& flow, Grid<double> const& lengths, Options<Space> const& options) {
  RowSizes const sizes = RowSizes::from(flow.exec, options, flow.workspace);
  StepLength<Direction> steps{flow.directions, sizes.of_row, 1};
  if (sizes.of_row == nullptr) {
    auto* const common = carve(flow.exec, flow.workspace, [](Arena& arena) { return arena.take<RowSizes::Size>(1); });
    assign(flow.exec, common, 1, sizes.common);
    steps = {flow.directions, common, 0};
  }
  map_cells(flow.exec, "thalweg::flow::steps", lengths, steps);
  flow.upstream(lengths.read_only(), Plus{}, lengths, not_a_number<double>);
}

}  // namespace detail

/// The length of each cell's path, down to the cell where it ends.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Lengths, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void length_to_outlet(Exec const& exec, Directions const& directions, Lengths const& lengths,
                      Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::length_to_outlet";
  ProfilingRegion const region("thalweg::flow::length_to_outlet");
  require_valid_lengths<Exec>(call, directions, lengths, options);
  sum_steps(flow_along(call, exec, input_grid_of(directions), workspace), grid_of(lengths), options);
}

/// The length of the longest path that leads to each cell; 0 where none does.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Lengths, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void longest_path(Exec const& exec, Directions const& directions, Lengths const& lengths,
                  Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::longest_path";
  ProfilingRegion const region("thalweg::flow::longest_path");
  require_valid_lengths<Exec>(call, directions, lengths, options);

  // It starts at the cell upstream that is farthest from the outlet.
  auto const flow = flow_along(call, exec, input_grid_of(directions), workspace);
  auto const results = grid_of(lengths);
  sum_steps(flow, results, options);
  flow.template downstream<StoreExcess>(results.read_only(), Larger{}, results, 0.0);
}

}  // namespace thalweg::flow
