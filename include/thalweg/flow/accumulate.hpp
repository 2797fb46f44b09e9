#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/checks.hpp"
#include "detail/downstream.hpp"
#include "options.hpp"

namespace thalweg::flow {
namespace detail {

struct Plus {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T a, T b) const {
    return a + b;
  }
};

struct Ones {
  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    crew.template each_cell<Columns>(tile.rows, [&](int r, int c) { put(r, c, 1U); });
  }
};

template <class Weight>
struct Weights {
  Grid<Weight const> weights;

  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    each_in_window<Columns>(crew, weights, tile.top, tile.left, tile.rows, [&](int r, int c, Weight weight) {
      put(r, c, is_nan(weight) ? 0.0 : static_cast<double>(weight));
    });
  }
};

/// The type in which counts are added up.
template <class Total>
using CountFor = std::conditional_t<sizeof(Total) <= 4, std::uint32_t, std::uint64_t>;

template <class Total>
void require_countable(char const* call, std::uint64_t cells) {
  using Limits = std::numeric_limits<Total>;
  constexpr std::uint64_t most = (std::uint64_t{1} << lesser(Limits::digits, 63)) - Limits::is_integer;
  if (cells > most) refuse(call, "the grid has ", cells, " cells, but the totals' type counts only to ", most);
}

template <Mode M, class Exec, class Direction, class Total, class Scratch>
void count_upstream(Exec const& exec, Grid<Direction const> const& directions, Grid<Total> const& totals,
                    Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  combine_downstream<M, CountFor<Total>>("flow::accumulate", exec, frame, frame(directions), Ones{}, Plus{},
                                         frame(totals), Total{0}, workspace);
}

template <Mode M, class Exec, class Direction, class Weight, class Total, class Scratch>
void sum_upstream(Exec const& exec, Grid<Direction const> const& directions, Grid<Weight const> const& weights,
                  Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  combine_downstream<M, double>("flow::accumulate", exec, frame, frame(directions), Weights<Weight>{frame(weights)},
                                Plus{}, frame(totals), Total{0}, workspace);
}

}  // namespace detail

/// Counts the cells that drain through each cell, itself included; nodata cells get 0. The totals' type must hold
/// the grid's cell count exactly. A direction that points off the grid or into nodata ends its path.
/// Throws a LoopError for a loop, and a DirectionError for an unknown code.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Totals, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Directions const& directions, Totals const& totals,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  constexpr char const* call = "flow::accumulate";
  detail::ProfilingRegion const region("thalweg::flow::accumulate");
  detail::require_valid_apart<Exec>(call, "directions", directions, "totals", totals, options);
  detail::require_countable<detail::ValueOf<Totals>>(call, directions.size());
  detail::count_upstream<detail::natural_mode<Exec>>(exec, detail::input_grid_of(directions), detail::grid_of(totals),
                                                     workspace);
}

/// Sums the weights of the cells that drain through each cell, in double. A NaN weight is 0; `nodata` is a height,
/// and marks no weight. The sums repeat exactly on one backend and layout, whatever the thread count. `totals` may be
/// `weights` itself.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Weights, Raster Totals, class Space = Exec,
          detail::AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Directions const& directions, Weights const& weights, Totals const& totals,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  static_assert(std::is_floating_point_v<detail::ValueOf<Totals>>,
                "thalweg: flow::accumulate sums weights in double, so the totals must have a floating type");
  constexpr char const* call = "flow::accumulate";
  detail::ProfilingRegion const region("thalweg::flow::accumulate");
  detail::require_valid_call<Exec>(call, "directions", directions, "totals", totals, options);
  detail::require_reachable<Exec, Weights>();
  detail::require_same_shape(call, "weights", weights, "directions", directions);
  detail::require_distinct(call, "directions", directions, "totals", totals);
  detail::require_distinct_or_identical(call, "weights", weights, "totals", totals);
  detail::sum_upstream<detail::natural_mode<Exec>>(exec, detail::input_grid_of(directions),
                                                   detail::input_grid_of(weights), detail::grid_of(totals), workspace);
}

}  // namespace thalweg::flow
