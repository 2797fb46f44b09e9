#pragma once

#include <cstddef>
#include <cstdint>

#include "../receivers/rule.hpp"
#include "directions.hpp"
#include "relax.hpp"
#include "seeds.hpp"

namespace thalweg::flow::detail {

/// A routing's scratch memory, and the stages that follow the receivers. Grids are in the frame.
template <class Height, Mode M>
struct RouteStages {
  Spacing<SlopeOf<Height>>* row_spacings;
  FlatMap map;
  Slabs slabs;

  template <class Exec>
  static RouteStages take(Exec const& exec, Arena& arena, GridShape shape, std::size_t row_cell_sizes) {
    auto* const row_spacings = arena.take<Spacing<SlopeOf<Height>>>(row_cell_sizes);
    auto const map = FlatMap::take(arena, shape);
    // A kernel's working memory is the same for any type of directions.
    return {row_spacings, map,
            Slabs::take<SeedFlats<Height, std::int8_t>, RelaxFlats, DirectFlats<std::int8_t>>(exec, arena,
                                                                                              map.tiling.tiles())};
  }

  /// Finds the flats, and the distances of their seam cells.
  template <class Exec, class Direction>
  void flood_flats(Exec const& exec, Grid<Height const> const& heights, Grid<Direction> const& directions, Frame frame,
                   OutletRule const& outlets, Halo<Height> const& halo_heights = {},
                   Halo<std::uint8_t> const& halo_traits = {}) const {
    assign(exec, map.tally, 1, {});
    launch_crews<M>(exec, "thalweg::flow::route::seed", map.tiling.tiles(), slabs,
                    SeedFlats<Height, Direction>{heights, directions.read_only(), outlets, Ranks(frame), map,
                                                 halo_heights, halo_traits});
    RelaxFlats{map}.solve<M>(exec, slabs, field::count * map.tiling.tiles());
  }

  template <class Exec, class Direction>
  Drainage direct_flats(Exec const& exec, Grid<Direction> const& directions, Frame frame) const {
    launch_crews<M>(exec, "thalweg::flow::route::direct", map.tiling.tiles(), slabs,
                    DirectFlats<Direction>{directions, frame, Ranks(frame), map});
    return read_back(exec, map.tally).undrained.drainage();
  }
};

}  // namespace thalweg::flow::detail
