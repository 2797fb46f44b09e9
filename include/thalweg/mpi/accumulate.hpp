#pragma once

#include <cstdint>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "detail/border.hpp"
#include "detail/part_totals.hpp"
#include "detail/rim_inflows.hpp"
#include "detail/tree.hpp"
#include "domain.hpp"

namespace thalweg::mpi {
namespace detail {

/// The directions, the source and the totals are in `frame`.
template <Mode M, class Value, class Exec, class Direction, class Source, class Total, class Scratch>
void accumulate_parts(Call& call, Exec const& exec, Frame frame, Grid<Direction const> const& directions,
                      Source const& source, Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  using Local = PartTotals<M, Direction, Value, Source>;
  Partition const& partition = call.partition();
  Border border;
  Local part{};
  RimInflows<Value> inflows;
  call.locally([&] {
    border = Border(partition, frame);
    part = carve(exec, workspace, [&](Arena& arena) { return Local::take(exec, arena, directions, frame, source); });
    inflows = {partition, border, part.flows_on_rim(exec, call)};
  });
  call.settle();

  auto const answers = solve_over_ranks(call, RimFlows<Value>{call.name(), &partition}, inflows.exchange(call, border));
  call.locally([&] { part.admit(exec, inflows.with_relayed(answers)); });
  call.settle();

  call.locally([&] { flow::detail::write_totals<M>(exec, part.sweep, part.slabs, totals, Total{0}); });
  call.settle();
}

template <Mode M, class Exec, class Direction, class Total, class Scratch>
void count_parts(Call& call, Exec const& exec, Grid<Direction const> const& directions, Grid<Total> const& totals,
                 Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  accumulate_parts<M, flow::detail::CountFor<Total>>(call, exec, frame, frame(directions), flow::detail::Ones{},
                                                     frame(totals), workspace);
}

template <Mode M, class Exec, class Direction, class Weight, class Total, class Scratch>
void sum_parts(Call& call, Exec const& exec, Grid<Direction const> const& directions, Grid<Weight const> const& weights,
               Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  accumulate_parts<M, double>(call, exec, frame, frame(directions), flow::detail::Weights<Weight>{frame(weights)},
                              frame(totals), workspace);
}

template <class Exec, class Directions, class Totals, class Space>
void require_valid_totals(Call& call, Directions const& directions, Totals const& totals,
                          flow::Options<Space> const& options) {
  call.attempt([&] { call.require_own_shape("directions", directions); });
  call.locally([&] {
    call.require_supported(options);
    flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, "totals", totals, options);
  });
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
  call.agree_on([] { return concatenate(type_in_words<ValueOf<Totals>>(), " counts"); });
  require_valid_totals<Exec>(call, directions, totals, options);
  call.locally([&] {
    flow::detail::require_countable<ValueOf<Totals>>(
        call.name(), static_cast<std::uint64_t>(domain.shape().rows * domain.shape().columns));
  });
  count_parts<natural_mode<Exec>>(call, exec, input_grid_of(directions), grid_of(totals), workspace);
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
  call.agree_on([] { return std::string("weights"); });
  detail::require_valid_totals<Exec>(call, directions, totals, options);
  call.locally([&] {
    detail::require_same_shape(call.name(), "weights", weights, "directions", directions);
    flow::detail::require_distinct_or_identical(call.name(), "weights", weights, "totals", totals);
  });
  detail::sum_parts<detail::natural_mode<Exec>>(call, exec, detail::input_grid_of(directions),
                                                detail::input_grid_of(weights), detail::grid_of(totals), workspace);
}

}  // namespace thalweg::mpi
