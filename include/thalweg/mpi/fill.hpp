#pragma once

#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "../flow/detail/checks.hpp"
#include "../parts/detail/filling.hpp"
#include "detail/neighbours.hpp"
#include "detail/tree.hpp"
#include "domain.hpp"

namespace thalweg::mpi {
namespace detail {

template <Mode M, class Exec, class Height, class Space, class Scratch>
flow::Drainage fill_parts(Call& call, Exec const& exec, Grid<Height const> const& heights, Grid<Height> const& filled,
                          flow::Options<Space> const& options, Workspace<Scratch>& workspace) {
  Filling<Height, M> part;
  Neighbours neighbours(call, Frame::suiting(heights), options.wrap, sizeof(typename Filling<Height, M>::Shore));
  call.locally([&] { part.map_basins(exec, neighbours.border(), heights, options, workspace); });
  call.settle();
  neighbours.exchange(part.shores);
  solve_part(call, exec, RimSpills<HostOf<Exec>, Height>{host_of(exec)}, part);

  flow::Drainage drainage;
  call.locally([&] { drainage = part.write(exec, filled); });
  return call.finish(drainage);
}

}  // namespace detail

/// `flow::fill` of the whole grid, with the same bits, given this rank's rectangle of each View and of the options.
/// `filled` may be `heights` itself. Every rank gets the drainage of the whole grid.
template <ExecutionSpace Exec, flow::Raster Heights, flow::Raster Filled, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
flow::Drainage fill(Exec const& exec, Domain const& domain, Heights const& heights, Filled const& filled,
                    flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  static_assert(std::is_same_v<ValueOf<Heights>, ValueOf<Filled>>,
                "thalweg: mpi::fill needs heights and filled to have one element type");
  ProfilingRegion const region("thalweg::mpi::fill");
  Call call("mpi::fill", domain);
  call.begin([&] { return heights_in_words<ValueOf<Heights>>(options); }, "heights", heights, options,
             [&] {
               flow::detail::require_valid_call<Exec>(call.name(), "heights", heights, "filled", filled, options);
               flow::detail::require_distinct_or_identical(call.name(), "heights", heights, "filled", filled);
             });
  return fill_parts<natural_mode<Exec>>(call, exec, input_grid_of(heights), grid_of(filled), options, workspace);
}

}  // namespace thalweg::mpi
