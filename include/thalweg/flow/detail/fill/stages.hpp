#pragma once

#include "graph.hpp"
#include "raise.hpp"
#include "tiles.hpp"

namespace thalweg::flow::detail {

/// A fill's scratch memory, and the stages before and after its graph is solved. Grids are in the frame.
template <class Height, Mode M>
struct FillStages {
  using Map = BasinMap<Height, M>;

  Map map;
  SpillGraph<Height> graph;
  Slabs slabs;

  template <class Exec>
  static FillStages take(Exec const& exec, Arena& arena, GridShape shape) {
    auto const map = Map::take(arena, shape);
    return {map, SpillGraph<Height>::take(arena, map),
            Slabs::take<MapBasins<Height, M>, RaiseBasins<Height, M>>(exec, arena, map.tiling.tiles())};
  }

  /// Returns the size of the graph.
  template <class Exec>
  typename Map::Tally map_basins(Exec const& exec, Grid<Height const> const& heights, Nodata<Height> nodata,
                                 OutletRule const& outlets) const {
    assign(exec, map.tally, 1, {});
    launch_crews<M>(exec, "thalweg::flow::fill::map_basins", map.tiling.tiles(), slabs,
                    MapBasins<Height, M>{{heights, nodata, outlets}, map});
    launch(exec, "thalweg::flow::fill::cross_seams", ceil_div(map.tiling.inner_slots(), CrossSeams<Height, M>::run),
           CrossSeams<Height, M>{map});
    return read_back(exec, map.tally);
  }

  template <class Exec>
  Drainage raise(Exec const& exec, Grid<Height const> const& heights, Grid<Height> const& filled, Frame frame) const {
    launch_crews<M>(exec, "thalweg::flow::fill::raise", map.tiling.tiles(), slabs,
                    RaiseBasins<Height, M>{heights, filled, frame, map, graph.merger});
    return read_back(exec, map.tally).undrained.drainage();
  }
};

}  // namespace thalweg::flow::detail
