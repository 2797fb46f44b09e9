#pragma once

#include <cstdint>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../flow/detail/checks.hpp"
#include "detail/sweeps.hpp"

namespace thalweg::mpi {
namespace detail {

template <Mode M, class Exec, class Direction, class Total, class Scratch>
void count_parts(Call& call, Exec const& exec, Wrap wrap, Grid<Direction const> const& directions,
                 Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  combine_parts<M, flow::detail::CountFor<Total>>(call, exec, wrap, directions, flow::detail::Ones{},
                                                  flow::detail::Plus{}, totals, Total{0}, workspace);
}

template <Mode M, class Exec, class Direction, class Weight, class Total, class Scratch>
void sum_parts(Call& call, Exec const& exec, Wrap wrap, Grid<Direction const> const& directions,
               Grid<Weight const> const& weights, Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  combine_parts<M, double>(call, exec, wrap, directions, flow::detail::Weights<Weight>{Frame::suiting(totals)(weights)},
                           flow::detail::Plus{}, totals, Total{0}, workspace);
}

}  // namespace detail

/// `flow::accumulate` of the whole grid, given this rank's rectangle of each View. The totals' type must hold the
/// whole grid's cell count exactly. A LoopError or DirectionError names a cell of the whole grid, on every rank.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Totals, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Domain const& domain, Directions const& directions, Totals const& totals,
                flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  ProfilingRegion const region("thalweg::mpi::accumulate");
  Call call("mpi::accumulate", domain);
  call.begin([] { return concatenate(type_in_words<ValueOf<Totals>>(), " counts"); }, "directions", directions, options,
             [&] {
               flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, "totals", totals,
                                                       options);
               flow::detail::require_countable<ValueOf<Totals>>(
                   call.name(), static_cast<std::uint64_t>(domain.shape().rows * domain.shape().columns));
             });
  count_parts<natural_mode<Exec>>(call, exec, options.wrap, input_grid_of(directions), grid_of(totals), workspace);
}

/// The same with weights, summed in double; a NaN weight is 0. The sums repeat exactly for one backend and one set of
/// rectangles, and agree to rounding otherwise. `totals` may be `weights` itself.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Weights, flow::Raster Totals,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void accumulate(Exec const& exec, Domain const& domain, Directions const& directions, Weights const& weights,
                Totals const& totals, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  static_assert(std::is_floating_point_v<ValueOf<Totals>>,
                "thalweg: mpi::accumulate sums weights in double, so the totals must have a floating type");
  detail::require_reachable<Exec, Weights>();
  detail::ProfilingRegion const region("thalweg::mpi::accumulate");
  detail::Call call("mpi::accumulate", domain);
  call.begin([] { return "weights"; }, "directions", directions, options,
             [&] {
               flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, "totals", totals,
                                                       options);
               detail::require_same_shape(call.name(), "weights", weights, "directions", directions);
               flow::detail::require_distinct_or_identical(call.name(), "weights", weights, "totals", totals);
             });
  detail::sum_parts<detail::natural_mode<Exec>>(call, exec, options.wrap, detail::input_grid_of(directions),
                                                detail::input_grid_of(weights), detail::grid_of(totals), workspace);
}

}  // namespace thalweg::mpi
