#pragma once

// As the calls of namespace flow, given this rank's rectangle of each View and of the options. The sums repeat exactly
// for one backend and one set of rectangles, and agree to rounding otherwise.

#include "../layers/detail/steps.hpp"
#include "detail/layer.hpp"

namespace thalweg::mpi {
namespace detail {

/// Begins a call, with more checks, and leaves the length of each cell's step in its output.
template <class Exec, class Scratch, class Directions, class Lengths, class Space, class Check>
void begin_steps(LayerCall<Exec, Scratch>& call, Directions const& directions, char const* name, Lengths const& lengths,
                 flow::Options<Space> const& options, Check const& check) {
  call.begin(types_of<Directions>, "directions", directions, options, [&] {
    flow::detail::require_valid_lengths<Exec>(call.name(), directions, lengths, options, name);
    check();
  });
  auto const bordered = call.bordered(input_grid_of(directions));
  call.locally(
      [&] { flow::detail::measure_steps(call.exec(), bordered, grid_of(lengths), options, call.workspace()); });
}

template <class Exec, class Scratch, class Directions, class Lengths, class Space>
void sum_steps(LayerCall<Exec, Scratch>& call, Directions const& directions, Lengths const& lengths,
               flow::Options<Space> const& options) {
  begin_steps(call, directions, "lengths", lengths, options, [] {});
  call.upstream(input_grid_of(directions), input_grid_of(lengths), flow::detail::Plus{}, grid_of(lengths),
                not_a_number<double>);
}

}  // namespace detail

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Lengths, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void length_to_outlet(Exec const& exec, Domain const& domain, Directions const& directions, Lengths const& lengths,
                      flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::LayerCall call("thalweg::mpi::length_to_outlet", exec, domain, options.wrap, workspace);
  detail::sum_steps(call, directions, lengths, options);
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Lengths, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void longest_path(Exec const& exec, Domain const& domain, Directions const& directions, Lengths const& lengths,
                  flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::longest_path", exec, domain, options.wrap, workspace);
  sum_steps(call, directions, lengths, options);
  call.template downstream<flow::detail::StoreExcess>(input_grid_of(directions), input_grid_of(lengths),
                                                      flow::detail::Larger{}, grid_of(lengths), 0.0);
}

}  // namespace thalweg::mpi
