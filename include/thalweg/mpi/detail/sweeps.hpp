#pragma once

// The two operations over the ranks. Grids are in the caller's rows and columns.

#include "../../parts/detail/carrying.hpp"
#include "../../parts/detail/totalling.hpp"
#include "neighbours.hpp"
#include "tree.hpp"

namespace thalweg::mpi::detail {

/// The source is in the frame that suits the results.
template <Mode M, class Value, class Store = flow::detail::StoreTotals, class Exec, class Direction, class Source,
          class Combine, class Total, class Scratch>
void combine_parts(Call& call, Exec const& exec, Wrap wrap, Grid<Direction const> const& directions,
                   Source const& source, Combine const& operation, Grid<Total> const& results, Total blank,
                   Workspace<Scratch>& workspace) {
  using Steps = Totalling<M, Direction, Value, Combine, Source, Store>;
  Frame const frame = Frame::suiting(results);
  Neighbours neighbours(call, frame, wrap, sizeof(typename Steps::Outflow));
  Steps part;
  call.locally(
      [&] { part.gather(call.name(), exec, neighbours.border(), frame(directions), source, operation, workspace); });
  call.settle();
  neighbours.exchange(part.outflows);
  call.locally([&] { part.take_inflows(); });
  neighbours.exchange(part.relays);
  solve_part(call, exec,
             RimFlows<HostOf<Exec>, Value, Combine>{host_of(exec), call.name(), &call.partition(), operation}, part);
  call.locally([&] { part.write(exec, frame(results), blank); });
  call.settle();
}

template <Mode M, class Exec, class Direction, class Value, class Combine, class Scratch>
void carry_parts(Call& call, Exec const& exec, Wrap wrap, Grid<Direction const> const& directions,
                 Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results, Value blank,
                 Workspace<Scratch>& workspace) {
  using Steps = Carrying<M, Direction, Value, Combine>;
  Frame const frame = Frame::suiting(results);
  Neighbours neighbours(call, frame, wrap, sizeof(typename Steps::Path));
  Steps part;
  call.locally([&] {
    part.begin(call.name(), exec, neighbours.border(), frame(directions), frame(values), operation, workspace);
  });
  call.settle();
  neighbours.exchange(part.directions);
  call.locally([&] { part.trace(exec); });
  neighbours.exchange(part.paths);
  solve_part(call, exec,
             RimPaths<HostOf<Exec>, Value, Combine>{host_of(exec), call.name(), &call.partition(), operation}, part);
  call.locally([&] { part.write(exec, frame(results), blank); });
  call.settle();
}

}  // namespace thalweg::mpi::detail
