#pragma once

// The two operations that the layers are made of, on the whole grid, given this rank's rectangle of each View. The
// host calls `operation` too. A result repeats exactly for one backend and one set of rectangles; it is that of one
// process if the operation is exactly associative.

#include "../layers/detail/rules.hpp"
#include "detail/layer.hpp"

namespace thalweg::mpi {

template <ExecutionSpace Exec, flow::DirectionRaster Directions, ViewOfRank<2> Values, class Operation,
          ViewOfRank<2> Results, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void combine_downstream(Exec const& exec, Domain const& domain, Directions const& directions, Values const& values,
                        Operation const& operation, Results const& results, flow::Options<Space> const& options = {},
                        Scratch&& workspace = {}) {
  using namespace detail;
  using Value = ValueOf<Results>;
  LayerCall call("thalweg::mpi::combine_downstream", exec, domain, options.wrap, workspace);
  call.begin(types_of<Results>, "directions", directions, options, [&] {
    flow::detail::require_valid_operation<Exec>(call.name(), directions, values, operation, results, options);
  });
  call.downstream(input_grid_of(directions), input_grid_of(values), flow::detail::Closed<Value, Operation>{operation},
                  grid_of(results), Value{});
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, ViewOfRank<2> Values, class Operation,
          ViewOfRank<2> Results, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void carry_upstream(Exec const& exec, Domain const& domain, Directions const& directions, Values const& values,
                    Operation const& operation, Results const& results, flow::Options<Space> const& options = {},
                    Scratch&& workspace = {}) {
  using namespace detail;
  using Value = ValueOf<Results>;
  LayerCall call("thalweg::mpi::carry_upstream", exec, domain, options.wrap, workspace);
  call.begin(types_of<Directions, Results>, "directions", directions, options, [&] {
    flow::detail::require_valid_operation<Exec>(call.name(), directions, values, operation, results, options);
  });
  call.upstream(input_grid_of(directions), input_grid_of(values), flow::detail::Closed<Value, Operation>{operation},
                grid_of(results), Value{});
}

}  // namespace thalweg::mpi
