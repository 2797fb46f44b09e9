#pragma once

#include <cstdint>
#include <type_traits>

#include "descent.hpp"
#include "in_order.hpp"

namespace thalweg::flow::detail {

/// The first stage of a fill: finds a tile's basins, settles those that touch no seam, and reduces the passes
/// among the others to a spanning tree.
template <class Height, Mode M>
struct MapBasins {
  using Map = BasinMap<Height, M>;
  using Tiles = typename Map::Tiles;
  using Descend = DescendToPits<Height, M>;
  using Id = typename Descend::Id;
  using TilePass = typename Descend::TilePass;
  static constexpr int threads = tile_sizes::team_threads;
  static constexpr bool in_order = M == Mode::solo && std::is_integral_v<typename Map::Level>;

  struct Local : Descend::Local {
    std::conditional_t<in_order, PassOrder<Descend::max_passes_a_cell * Descend::cells>, char> order;
  };

  Descend descend;
  Map map;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = map.tiling.tile(index);
    TilePass own_passes[Crew::alone ? 1 : Crew::share(Descend::cells / 8) * 8 * Descend::max_passes_a_cell];
    TilePass* const passes = Crew::alone ? local.passes : own_passes;
    int count = descend(crew, local, tile, map.basins, passes);
    map.tiling.each_slot(crew, tile, [&](Side const& side, int, int i) {
      map.slot_levels[side.own + i] = local.surface.levels[Tiles::at(side.row(i), side.column(i))];
    });
    crew.sync();

    choose_nodes(crew, local, tile);
    if constexpr (in_order) {
      count = keep_lowest_passes(passes, count);
      merge_in_order(
          merger(local), local.basins.linked, static_cast<Id>(local.basin_count), passes,
          local.order.sort(passes, count), count, [&](Id basin) { return local.basins.node[basin] != Map::enclosed; },
          [&](Id a, Id b, auto level) { link(local, a, b, level); });
      record(crew, local, tile, index);
    } else {
      // First each inner basin joins a node, and then the nodes join each other.
      unroll<1>(0, 2, [&](int phase) {
        merge_in_rounds(crew, local, passes, count, phase == 1);
        if (phase == 0) record(crew, local, tile, index);
      });
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Merger<Id, Height> merger(Local& local) {
    return {local.basins.root, local.basins.spill, local.basins.lowest, local.basins.target};
  }

  /// Numbers the basins that touch a seam, and reserves their place in the graph.
  template <class Crew>
  KOKKOS_FUNCTION void choose_nodes(Crew const& crew, Local& local, Tile const& tile) const {
    auto& basins = local.basins;
    crew.each(static_cast<int>(local.basin_count), [&](int basin) {
      merger(local).start(static_cast<Id>(basin));
      basins.node[basin] = basin < Map::first_pit ? ocean : Map::enclosed;
    });
    crew.sync();
    map.tiling.each_slot(crew, tile, [&](Side const& side, int, int position) {
      int const basin = local.labels[Tiles::at(side.row(position), side.column(position))] - Tiles::area;
      if (basin >= Map::first_pit && Crew::lower(basins.target + basin, 0U) != 0) {
        basins.node[basin] = static_cast<Id>(1 + Crew::add(&local.node_count, 1U));
      }
    });
    crew.sync();
    if (crew.rank() == 0) {
      local.node_offset = Atomics::add(&map.tally->nodes, local.node_count) - 1;
      local.first_pass = Atomics::add(&map.tally->passes, local.node_count);
    }
    crew.sync();
    // A node that joins no other keeps this pass, which leads nowhere.
    crew.each(static_cast<int>(local.node_count),
              [&](int i) { map.passes[local.first_pass + static_cast<std::uint32_t>(i)] = {}; });
  }

  /// Puts the join of two nodes into the graph: it stands for the pass that caused it.
  KOKKOS_FUNCTION void link(Local const& local, Id basin, Id other, typename Map::Level level) const {
    Id const* const node = local.basins.node;
    map.passes[local.first_pass + node[basin] - 1] = {Map::graph_node(local.node_offset, node[basin]),
                                                      Map::graph_node(local.node_offset, node[other]), level};
  }

  template <class Crew>
  KOKKOS_FUNCTION void merge_in_rounds(Crew const& crew, Local& local, TilePass* passes, int& count,
                                       bool nodes_move) const {
    Id const* const node = local.basins.node;
    Id const first_moving = nodes_move ? Id{ocean + 1} : Map::enclosed;
    auto const moves = [&](Id basin) { return node[basin] >= first_moving; };
    auto const steps = merger(local);
    auto const basins = static_cast<int>(local.basin_count);
    while (true) {
      crew.each(basins, [&](int basin) { steps.find_root(static_cast<Id>(basin), basins); });
      crew.sync();
      count = steps.template offer_levels<Crew>(passes, count, moves);
      crew.sync();
      steps.template offer_targets<Crew>(passes, count, moves);
      crew.sync();
      bool progress = false;
      crew.each(basins, [&](int basin) {
        if (!steps.join(static_cast<Id>(basin))) return;
        progress = true;
        if (nodes_move) link(local, static_cast<Id>(basin), steps.root[basin], steps.lowest[basin]);
      });
      if (!crew.any(progress)) return;
    }
  }

  template <class Crew>
  KOKKOS_FUNCTION void record(Crew const& crew, Local const& local, Tile const& tile, std::int64_t index) const {
    auto const basins = static_cast<int>(local.basin_count);
    if (crew.rank() == 0) map.records[index] = {local.node_offset, basins};
    std::int64_t const first = map.pit_index(tile, Map::first_pit);
    crew.each(basins - Map::first_pit, [&](int i) {
      map.pit_nodes[first + i] = local.basins.node[local.basins.root[Map::first_pit + i]];
      map.pit_spills[first + i] = local.basins.spill[Map::first_pit + i];
    });
    map.tiling.each_slot(crew, tile, [&](Side const& side, int, int i) {
      int const basin = local.labels[Tiles::at(side.row(i), side.column(i))] - Tiles::area;
      map.slot_nodes[side.own + i] =
          basin == Map::hole ? Map::no_node : Map::graph_node(local.node_offset, local.basins.node[basin]);
    });
  }
};

}  // namespace thalweg::flow::detail
