#pragma once

#include <cstdint>

#include "basin_map.hpp"

namespace thalweg::flow::detail {

/// The last stage of a fill: raises each cell to the level at which its basin spills.
template <class Height, Mode M>
struct RaiseBasins {
  using Map = BasinMap<Height, M>;
  using Tiles = typename Map::Tiles;
  static constexpr int threads = tile_sizes::team_threads;

  struct Local {
    Height cells[Tiles::tile_rows][Tiles::tile_columns];
    Height water[Map::max_basins];
    bool undrained[Map::max_basins];
  };

  Grid<Height const> heights;
  Grid<Height> filled;
  Frame frame;
  Map map;
  Merger<std::uint32_t, Height> graph;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = map.tiling.tile(index);
    if (find_water(crew, local, tile, map.records[index])) count_undrained(crew, local, tile);

    auto const each_of = [&](auto const& grid, auto const& body) {
      each_in_window<Tiles::tile_columns>(crew, grid, tile.top, tile.left, tile.rows, body);
    };
    each_of(map.basins.read_only(), [&](int r, int c, std::uint16_t basin) { local.cells[r][c] = local.water[basin]; });
    each_of(heights, [&](int r, int c, Height height) { local.cells[r][c] = greater(height, local.cells[r][c]); });
    each_of(filled, [&](int r, int c, Height& out) { out = local.cells[r][c]; });
  }

 private:
  /// True if some basin cannot drain.
  template <class Crew>
  KOKKOS_FUNCTION bool find_water(Crew const& crew, Local& local, Tile const& tile,
                                  typename Map::TileRecord const record) const {
    bool any_undrained = false;
    crew.each(record.basins, [&](int basin) {
      local.water[basin] = Levels<Height>::lowest_height;
      local.undrained[basin] = false;
      if (basin < Map::first_pit) return;
      std::int64_t const pit = map.pit_index(tile, basin);
      std::uint32_t const node = Map::graph_node(record.node_offset, map.pit_nodes[pit]);
      if (map.pit_nodes[pit] == Map::enclosed || graph.root[node] != ocean) {
        any_undrained = local.undrained[basin] = true;
      } else {
        local.water[basin] = Levels<Height>::height(greater(map.pit_spills[pit], graph.spill[node]));
      }
    });
    return crew.any(any_undrained);
  }

  template <class Crew>
  KOKKOS_FUNCTION void count_undrained(Crew const& crew, Local const& local, Tile const& tile) const {
    UndrainedTally own;
    crew.each(tile.rows * tile.columns, [&](int i) {
      int const row = tile.top + i / tile.columns;
      int const column = tile.left + i % tile.columns;
      if (local.undrained[map.basins(row, column)]) own.count(frame.key(row, column));
    });
    own.add_to(map.tally->undrained);
  }
};

}  // namespace thalweg::flow::detail
