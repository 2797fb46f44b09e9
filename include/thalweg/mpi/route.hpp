#pragma once

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "../flow/detail/checks.hpp"
#include "../parts/detail/routing.hpp"
#include "detail/neighbours.hpp"
#include "domain.hpp"

namespace thalweg::mpi {
namespace detail {

template <Mode M, class Exec, class Height, class Direction, class Space, class Scratch>
flow::Drainage route_parts(Call& call, Exec const& exec, Grid<Height const> const& heights,
                           Grid<Direction> const& directions, flow::Options<Space> const& options,
                           Workspace<Scratch>& workspace) {
  Routing<Height, Direction, M> part;
  Neighbours neighbours(call, Frame::suiting(heights), options.wrap, sizeof(typename PartRoute<Height, M>::Distances));
  call.locally([&] { part.begin(call.name(), exec, neighbours.border(), heights, directions, options, workspace); });
  call.settle();
  neighbours.exchange(part.heights);
  call.locally([&] { part.find_receivers(exec); });
  neighbours.exchange(part.traits);
  call.locally([&] { part.flood(exec); });
  while (true) {
    neighbours.exchange(part.distances);
    bool is_behind = false;
    call.locally([&] { is_behind = part.is_behind(); });
    if (!call.any(is_behind)) break;
    if (is_behind) call.locally([&] { part.flood_on(exec); });
  }

  flow::Drainage drainage;
  call.locally([&] { drainage = part.direct_flats(exec); });
  return call.finish(drainage);
}

}  // namespace detail

/// `flow::route` of the whole grid, with the same bits, given this rank's rectangle of each View and of the options.
/// Every rank gets the drainage of the whole grid.
template <ExecutionSpace Exec, flow::Raster Heights, flow::DirectionRaster Directions, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
flow::Drainage route(Exec const& exec, Domain const& domain, Heights const& heights, Directions const& directions,
                     flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  ProfilingRegion const region("thalweg::mpi::route");
  Call call("mpi::route", domain);
  call.begin([&] { return heights_in_words<ValueOf<Heights>>(options); }, "heights", heights, options,
             [&] {
               flow::detail::require_valid_apart<Exec>(call.name(), "heights", heights, "directions", directions,
                                                       options);
             });
  return route_parts<natural_mode<Exec>>(call, exec, input_grid_of(heights), grid_of(directions), options, workspace);
}

}  // namespace thalweg::mpi
