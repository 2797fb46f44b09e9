#pragma once

#include <cstdint>

#include "../../../raster/detail/launch.hpp"
#include "../../../raster/detail/tile_sizes.hpp"
#include "../undrained.hpp"
#include "merger.hpp"

namespace thalweg::flow::detail {

/// What tiles leave behind for the rest of a fill. Each cell lies in a basin of its tile. Each basin spills,
/// inside the tile, into a node: the ocean, or a basin that touches a seam. Passes join the nodes into a graph.
template <class Height, Mode M>
struct BasinMap {
  using Level = typename Levels<Height>::Level;
  using NodePass = Pass<std::uint32_t, Level>;
  using Tiles = tile_sizes::Fill<Level, M>;

  static constexpr int hole = 1;  ///< the basin of nodata cells
  static constexpr int first_pit = 2;
  /// Pits never touch, so a tile has at most one in each 2 x 2 block.
  static constexpr int max_basins = first_pit + Tiles::tile_rows * Tiles::tile_columns / 4;
  static constexpr std::uint16_t enclosed = 0xFFFF;  ///< in place of a node: the basin is walled in

  static constexpr std::uint32_t no_node = ~std::uint32_t{0};  ///< of a nodata cell

  struct Tally {
    std::uint32_t nodes = 1;  // the ocean
    std::uint32_t passes = 0;
    UndrainedTally undrained{};
  };

  struct TileRecord {
    std::uint32_t node_offset;  ///< turns the tile's node numbers, 1 and up, into the graph's
    int basins;
  };

  Tiles tiling;
  Grid<std::uint16_t> basins;
  TileRecord* records;
  std::uint16_t* pit_nodes;
  Level* pit_spills;
  NodePass* passes;
  // The node and level of each slot's cell. The graph reuses these arrays once the seams are crossed.
  std::uint32_t* slot_nodes;
  Level* slot_levels;
  Tally* tally;

  static BasinMap take(Arena& arena, GridShape shape) {
    Tiles const tiling{shape};
    int const rows = shape.rows;
    int const columns = shape.columns;
    std::int64_t const pits = std::int64_t{ceil_div(rows, 2)} * ceil_div(columns, 2);
    return {tiling,
            {arena.take<std::uint16_t>(std::int64_t{rows} * columns), columns, 1, rows, columns},
            arena.take<TileRecord>(tiling.tiles()),
            arena.take<std::uint16_t>(pits),
            arena.take<Level>(pits),
            arena.take<NodePass>(max_passes(tiling)),
            arena.take<std::uint32_t>(max_nodes(tiling)),
            arena.take<Level>(max_nodes(tiling)),
            arena.take<Tally>(1)};
  }

  static std::int64_t max_nodes(Tiles const& tiling) { return tiling.slots() + 1; }
  /// One for each node, inside its tile, and two for each pair of slots.
  static std::int64_t max_passes(Tiles const& tiling) { return 2 * tiling.slots(); }

  /// Where a basin that is neither ocean nor hole stands in pit_nodes and pit_spills.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t pit_index(Tile const& tile, int basin) const {
    return std::int64_t{tile.top / 2} * ceil_div(tiling.columns, 2) +
           std::int64_t{ceil_div(tile.rows, 2)} * (tile.left / 2) + basin - first_pit;
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t graph_node(std::uint32_t node_offset, std::uint16_t tile_node) {
    return tile_node == ocean ? ocean : node_offset + tile_node;
  }
};

}  // namespace thalweg::flow::detail
