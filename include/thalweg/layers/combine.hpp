#pragma once

// The two operations that the layers are made of, for any value type and operator.

#include "detail/rules.hpp"

namespace thalweg::flow {

/// Sets each result to the combination of the values of the cell and of all that drain through it.
/// `operation(a, b)` must be associative and commutative, and needs no identity. Nodata cells get `Value{}`.
/// `results` may be `values` itself. Throws a LoopError for a loop, and a DirectionError for an unknown code.
template <ExecutionSpace Exec, DirectionRaster Directions, ViewOfRank<2> Values, class Operation, ViewOfRank<2> Results,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void combine_downstream(Exec const& exec, Directions const& directions, Values const& values,
                        Operation const& operation, Results const& results, Options<Space> const& options = {},
                        Scratch&& workspace = {}) {
  using namespace detail;
  using Value = ValueOf<Results>;
  constexpr char const* call = "flow::combine_downstream";
  ProfilingRegion const region("thalweg::flow::combine_downstream");
  require_valid_operation<Exec>(call, directions, values, operation, results, options);
  flow_along(call, exec, input_grid_of(directions, options.wrap), workspace)
      .downstream(input_grid_of(values), Closed<Value, Operation>{operation}, grid_of(results), Value{});
}

/// Sets each result to `operation(the cell's value, its receiver's result)`, or to the value where the path ends.
/// `operation` must be associative, but need not be commutative. The rest is as for `combine_downstream`.
template <ExecutionSpace Exec, DirectionRaster Directions, ViewOfRank<2> Values, class Operation, ViewOfRank<2> Results,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void carry_upstream(Exec const& exec, Directions const& directions, Values const& values, Operation const& operation,
                    Results const& results, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Value = ValueOf<Results>;
  constexpr char const* call = "flow::carry_upstream";
  ProfilingRegion const region("thalweg::flow::carry_upstream");
  require_valid_operation<Exec>(call, directions, values, operation, results, options);
  flow_along(call, exec, input_grid_of(directions, options.wrap), workspace)
      .upstream(input_grid_of(values), Closed<Value, Operation>{operation}, grid_of(results), Value{});
}

}  // namespace thalweg::flow
