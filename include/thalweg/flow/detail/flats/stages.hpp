#pragma once

#include <cstddef>
#include <cstdint>

#include "../receivers/rule.hpp"
#include "directions.hpp"
#include "relax.hpp"
#include "seeds.hpp"
#include "shortcuts.hpp"

namespace thalweg::flow::detail {

/// A routing's scratch memory, and the stages that follow the receivers. Grids are in the frame.
template <class Height, Mode M>
struct RouteStages {
  Spacing<SlopeOf<Height>>* row_spacings;
  FlatMap map;
  Shortcuts shortcuts;
  Slabs slabs;

  template <class Exec>
  static RouteStages take(Exec const& exec, Arena& arena, GridShape shape, std::size_t row_cell_sizes) {
    auto* const row_spacings = arena.take<Spacing<SlopeOf<Height>>>(row_cell_sizes);
    auto const map = FlatMap::take(arena, shape, crews_at_once<M, RelaxFlats>(exec));
    // A kernel's working memory is the same for any type of directions.
    return {row_spacings, map, Shortcuts::take(arena, map, M),
            Slabs::take<SeedFlats<Height, std::int8_t>, RelaxFlats, DirectFlats<std::int8_t>>(exec, arena,
                                                                                              map.tiling.tiles())};
  }

  /// Finds the flats, and the distances of their seam cells.
  template <class Exec, class Direction>
  void flood_flats(Exec const& exec, Grid<Height const> const& heights, Grid<Direction> const& directions, Frame frame,
                   OutletRule const& outlets, Halo<Height> const& halo_heights = {},
                   Halo<std::uint8_t> const& halo_traits = {}) const {
    map.queue.clear(exec);
    launch_crews<M>(exec, "thalweg::flow::route::seed", map.tiling.tiles(), slabs,
                    SeedFlats<Height, Direction>{heights, directions.read_only(), outlets, Ranks(frame), map,
                                                 halo_heights, halo_traits});
    relax(exec, map.queue.jobs, 0);
    flood_on(exec);
  }

  /// Runs the open jobs, and all that they lead to.
  template <class Exec>
  [[gnu::noinline]] void flood_on(Exec const& exec) const {
    if (!map.queue.reopen(exec)) return;
    // About as many floods in turn as shortcuts would cost.
    std::uint64_t const least_patience = M == Mode::solo ? ~std::uint64_t{0} : 128 + map.queue.jobs / 16;
    for (std::uint64_t patience = least_patience;;) {
      relax(exec, map.queue.crews, patience);
      if (!map.queue.reopen(exec)) return;
      if constexpr (M == Mode::team) {
        patience = Shortcuts(shortcuts).apply(exec) ? least_patience : 2 * patience;
        relax(exec, map.queue.jobs, 0);
      }
    }
  }

  template <class Exec, class Direction>
  Drainage direct_flats(Exec const& exec, Grid<Direction> const& directions, Frame frame) const {
    launch_crews<M>(exec, "thalweg::flow::route::direct", map.tiling.tiles(), slabs,
                    DirectFlats<Direction>{directions, frame, map});
    return read_back(exec, map.undrained).drainage();
  }

 private:
  template <class Exec>
  void relax(Exec const& exec, std::int64_t crews, std::uint64_t patience) const {
    launch_crews<M>(exec, "thalweg::flow::route::relax", crews, slabs, RelaxFlats{map, patience});
  }
};

}  // namespace thalweg::flow::detail
