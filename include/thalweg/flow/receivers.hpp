#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/checks.hpp"
#include "detail/receivers/find.hpp"
#include "options.hpp"

namespace thalweg::flow {

/// The rule of `receivers` as a value, for the caller's own kernels and reductions. It shares the heights.
template <Raster Heights>
class ReceiverRule {
  using Exec = typename Heights::execution_space;

 public:
  using Slope = SlopeOf<ValueOf<Heights>>;

  template <class Space = Exec>
  explicit ReceiverRule(Heights const& heights, Options<Space> const& options = {})
      : ReceiverRule("flow::ReceiverRule", heights, options) {}

  template <std::integral Row, std::integral Column>
  KOKKOS_FORCEINLINE_FUNCTION Receiver<Slope> operator()(Row row, Column column) const {
    return one_cell_(detail::wide(row), detail::wide(column));
  }

 private:
  template <Raster, DirectionRaster, class>
  friend class Receivers;

  template <class Space>
  ReceiverRule(char const* call, Heights const& heights, Options<Space> const& options) : heights_(heights) {
    detail::require_valid_options<Exec>(call, "heights", heights, options);
    if (!options.row_cell_sizes.empty()) row_spacings_ = {Exec(), "thalweg::flow::row_spacings", heights.extent(0)};
    one_cell_ = detail::OneCell(detail::make_descent(call, Exec(), detail::input_grid_of(heights, options.wrap),
                                                     options, row_spacings_.data()));
  }

  Heights heights_;  // with row_spacings_, owns what one_cell_ points at
  detail::DeviceArray<detail::Spacing<Slope>, Exec> row_spacings_;
  detail::OneCell<ValueOf<Heights>> one_cell_;
};

/// `receivers` as a functor. Under `policy(exec)` it is that call's own kernel; under any other rank-2 policy it takes
/// one cell a call. `epilogue(row, column, direction, slope)` is called once for each cell, nodata too, after its
/// direction is stored. It must not write to the heights.
template <Raster Heights, DirectionRaster Directions, class Epilogue = NoEpilogue>
class Receivers {
  using Exec = typename Heights::execution_space;

 public:
  template <class Space = Exec>
  Receivers(Heights const& heights, Directions const& directions, Options<Space> const& options = {},
            Epilogue const& epilogue = {})
      : rule_("flow::Receivers", heights, options),
        directions_(directions),
        blocks_(rule_.one_cell_.descent, detail::grid_of(directions), epilogue) {
    detail::require_valid_apart<Exec>("flow::Receivers", "heights", heights, "directions", directions, options);
  }

  Receivers(Heights const& heights, Directions const& directions, Epilogue const& epilogue)
    requires(!std::is_same_v<Epilogue, NoEpilogue> &&
             std::is_invocable_v<Epilogue const&, int, int, int, SlopeOf<ValueOf<Heights>>>)
      : Receivers(heights, directions, Options<Exec>{}, epilogue) {}

  template <ExecutionSpace AnyExec>
  [[nodiscard]] auto policy(AnyExec const& exec) const {
    return policy(exec, {}, detail::end_of(directions_));
  }

  /// For the cells from `begin` up to `end`. Throws std::invalid_argument unless they are a part of the grid.
  template <ExecutionSpace AnyExec>
  [[nodiscard]] auto policy(AnyExec const& exec, Corner<2> const& begin, Corner<2> const& end) const {
    detail::require_reachable<AnyExec, Heights, Directions>();
    detail::require_part_of("flow::Receivers::policy", directions_, begin, end);
    return blocks_.template policy<detail::natural_mode<AnyExec>>(exec, begin, end);
  }

  template <std::integral Row, std::integral Column>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Row row, Column column) const {
    auto const receiver = rule_(row, column);
    directions_(detail::wide(row), detail::wide(column)) = static_cast<ValueOf<Directions>>(receiver.direction);
    blocks_.job.report(false, static_cast<int>(row), static_cast<int>(column), receiver);
  }

  void operator()(detail::CpuBlock tag, std::int64_t across, std::int64_t down) const { blocks_(tag, across, down); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(detail::GpuBlock tag, std::int64_t across, std::int64_t down) const {
    blocks_(tag, across, down);
  }

 private:
  ReceiverRule<Heights> rule_;
  Directions directions_;
  detail::ReceiverBlocks<ValueOf<Heights>, ValueOf<Directions>, Epilogue> blocks_;
};

/// Points each cell at its steepest strictly lower neighbour, the first in direction order on a tie.
/// Cells with none get `no_flow`, and nodata cells `no_data`.
template <ExecutionSpace Exec, Raster Heights, DirectionRaster Directions, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void receivers(Exec const& exec, Heights const& heights, Directions const& directions,
               Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::ProfilingRegion const region("thalweg::flow::receivers");
  detail::require_valid_apart<Exec>("flow::receivers", "heights", heights, "directions", directions, options);
  detail::receivers<detail::natural_mode<Exec>>(exec, detail::input_grid_of(heights, options.wrap),
                                                detail::grid_of(directions), options, workspace);
}

}  // namespace thalweg::flow
