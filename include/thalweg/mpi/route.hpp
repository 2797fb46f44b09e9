#pragma once

#include <cstdint>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "../flow/detail/checks.hpp"
#include "../flow/detail/receivers/find.hpp"
#include "detail/border.hpp"
#include "detail/part_route.hpp"
#include "domain.hpp"

namespace thalweg::mpi {
namespace detail {

/// Exchanges the distances on the rims until no rank finds a shorter way across a flat.
template <class Exec, class Local>
void flood_across_ranks(Call& call, Exec const& exec, Border& border, Local const& part,
                        List<typename Local::Distances>& halo) {
  List<typename Local::Distances> own;
  for (bool changed = true, any_changed = true; any_changed;) {
    call.locally([&] {
      if (changed) own = part.own_distances(exec);
    });
    border.exchange(call, own, halo);
    changed = false;
    call.locally([&] {
      part.set_halo(exec, halo);
      changed = part.flood_from_halo(exec);
    });
    any_changed = call.settle(changed ? 0 : 1) == 0;
  }
}

template <Mode M, class Exec, class Height, class Direction, class Space, class Scratch>
flow::Drainage route_parts(Call& call, Exec const& exec, Grid<Height const> const& given,
                           Grid<Direction> const& directions, flow::Options<Space> const& options,
                           Workspace<Scratch>& workspace) {
  using Local = PartRoute<Height, M>;
  Frame const frame = Frame::suiting(given);
  auto const heights = frame(given);
  Rim const rim{heights.rows, heights.columns};
  flow::detail::OutletRule const outlets = flow::detail::OutletRule::from(options, frame);

  Border border;
  Local part{};
  flow::detail::Descent<Height> descent{};
  List<Height> own_heights;
  List<Height> halo_heights;
  call.locally([&] {
    border = Border(call.partition(), frame);
    part = carve(exec, workspace,
                 [&](Arena& arena) { return Local::take(exec, arena, rim, options.row_cell_sizes.size()); });
    descent = flow::detail::make_descent(call.name(), exec, given, options, part.stages.row_spacings);
    launch(exec, "thalweg::mpi::route::pack", rim.own_count(), PackRim<Height>{heights, part.own_heights});
    own_heights = download(exec, part.own_heights, rim.own_count());
    halo_heights.resize(rim.halo_count());
  });
  call.settle();

  border.exchange(call, own_heights, halo_heights);
  Halo<Height> const heights_beyond{part.halo_heights, rim};
  Halo<std::uint8_t> const traits_beyond{part.halo_traits, rim};
  List<std::uint8_t> own_traits;
  List<std::uint8_t> halo_traits;
  call.locally([&] {
    for (std::int64_t i = 0; i < rim.halo_count(); ++i) {
      std::uint8_t const in_grid = descent.nodata.marks(halo_heights[i]) ? outlets.missing : flow::detail::trait::valid;
      halo_traits.push_back(border.seat_of(i) == Partition::no_seat ? outlets.off_grid : in_grid);
    }
    upload(exec, part.halo_heights, halo_heights);
    upload(exec, part.halo_traits, halo_traits);
    flow::detail::find_receivers<M>(exec, descent, directions);
    launch(exec, "thalweg::mpi::route::receivers", rim.own_count(),
           RimReceivers<Height, Direction>{descent, frame, heights, frame(directions), outlets, heights_beyond,
                                           traits_beyond, part.own_traits});
    own_traits = download(exec, part.own_traits, rim.own_count());
  });

  border.exchange(call, own_traits, halo_traits);
  List<typename Local::Distances> halo_distances;
  call.locally([&] {
    upload(exec, part.halo_traits, halo_traits);
    halo_distances.resize(rim.halo_count());
    part.set_halo(exec, halo_distances);
    part.stages.flood_flats(exec, heights, frame(directions), frame, outlets, heights_beyond, traits_beyond);
  });
  flood_across_ranks(call, exec, border, part, halo_distances);

  flow::Drainage drainage;
  call.locally([&] { drainage = part.stages.direct_flats(exec, frame(directions), frame); });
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
  call.agree_on(
      [&] { return concatenate(type_in_words<ValueOf<Heights>>(), " heights, ", outlets_in_words(options)); });
  call.attempt([&] { call.require_own_shape("heights", heights); });
  call.locally([&] {
    call.require_supported(options);
    flow::detail::require_valid_apart<Exec>(call.name(), "heights", heights, "directions", directions, options);
  });
  return route_parts<natural_mode<Exec>>(call, exec, input_grid_of(heights), grid_of(directions), options, workspace);
}

}  // namespace thalweg::mpi
