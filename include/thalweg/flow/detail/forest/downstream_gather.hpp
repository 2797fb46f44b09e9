#pragma once

#include <cstdint>

#include "downstream_graph.hpp"
#include "downstream_tile.hpp"

namespace thalweg::flow::detail {

/// How a sweep ends: `store(result, total)`.
struct StoreTotals {
  template <class Total>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Total& result, Total const& total) const {
    result = total;
  }
};

/// What both sweeps over the tiles share. A Source has `each<Columns>(crew, tile, put)`, which shares out
/// `put(row, column, value)` over a tile's cells.
template <Mode M, class Direction, class Value, class Combine, class Source, class Ending = StoreTotals>
struct DownstreamSweep {
  using Tiles = tile_sizes::Downstream<Value, M>;
  using Totals = TileTotals<Tiles, Value>;
  using Links = typename Totals::Links;
  using Store = Ending;
  static constexpr int threads = tile_sizes::team_threads;
  static constexpr int entries_a_side = Tiles::longest_side + 2;

  struct Local {
    Totals totals;
    std::uint16_t exits[side_count * entries_a_side];  // the cell where each inflow's path ends in the tile
  };

  Grid<Direction const> directions;
  Frame frame;
  Tiles tiling;
  Source source;
  CrossingForest<Value, Combine, M> forest;
  std::uint16_t* orders;  ///< of each tile's cells, which one thread would otherwise find twice

  static std::uint16_t* take_orders(Arena& arena, Tiles const& tiling) {
    return arena.take<std::uint16_t>(M == Mode::solo ? std::int64_t{tiling.rows} * tiling.columns : 0);
  }

  KOKKOS_FUNCTION std::uint16_t* order_in(Tile const& tile) const {
    return orders + std::int64_t{tile.top} * tiling.columns + std::int64_t{tile.left} * tile.rows;
  }

  template <class Crew>
  KOKKOS_FUNCTION void load(Crew const& crew, Totals& totals, Tile const& tile) const {
    source.template each<Tiles::tile_columns>(
        crew, tile, [&](int r, int c, Value const& value) { totals.values[Tiles::at(r, c)] = value; });
    totals.links.load(crew, directions, frame, tile, &forest.tally->faults);
  }
};

/// Finds what each crossing gathers in its tile, and which crossings feed it.
template <class Sweep>
struct GatherCrossings : Sweep {
  using Sweep::forest;
  using Sweep::tiling;
  using typename Sweep::Links;
  using typename Sweep::Local;
  using typename Sweep::Tiles;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = tiling.tile(index);
    auto& totals = local.totals;
    Sweep::load(crew, totals, tile);
    int const done = totals.combine(crew, tile, forest.operation);
    if (done < tile.rows * tile.columns) {
      crew.each(tile.rows * tile.columns, [&](int i) {
        int const r = i / tile.columns;
        int const c = i % tile.columns;
        if (totals.waiting[Tiles::at(r, c)] == 0) return;
        Atomics::lower(&forest.tally->faults.loop, Sweep::frame.key(tile.top + r, tile.left + c));
      });
      return;
    }
    if constexpr (Crew::alone)
      memcpy(Sweep::order_in(tile), totals.order, static_cast<std::size_t>(done) * sizeof(std::uint16_t));
    tiling.each_slot(crew, tile, [&](Side const& side, int, int i) {
      forest.own[side.own + i] = totals.values[Tiles::at(side.row(i), side.column(i))];
      forest.first_child[side.own + i] = no_slot;
      forest.headings[side.own + i] = heading_at(Sweep::directions, Sweep::frame, tile, side, i, false);
    });
    follow_inflows(crew, local, tile, done);
    crew.sync();
    chain_inflows(crew, local, tile);
  }

 private:
  static constexpr std::uint16_t no_inflow = 0;

  /// Shares out `body(side, facing position, entry)`, in the order of `entry` for a crew of one.
  template <class Crew, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_entry(Crew const& crew, Tile const& tile, Body const& body) const {
    if constexpr (Crew::alone) {
      tiling.each_side(tile, [&](Side const& side, int number) {
        crew.each(Sweep::entries_a_side, [&](int i) { body(side, i - 1, number * Sweep::entries_a_side + i); });
      });
    } else {
      crew.each(side_count * Sweep::entries_a_side, [&](int entry) {
        body(tiling.side(tile, entry / Sweep::entries_a_side), entry % Sweep::entries_a_side - 1, entry);
      });
    }
  }

  template <class Crew>
  KOKKOS_FUNCTION void follow_inflows(Crew const& crew, Local& local, Tile const& tile, int cells) const {
    std::uint16_t* const next = local.totals.links.next;
    if constexpr (Crew::alone) {  // points each cell at the end of its path, so that no stretch is walked twice
      for (int i = cells - 1; i >= 0; --i) {
        std::uint16_t& link = next[local.totals.order[i]];
        if (Links::is_cell(link) && Links::is_cell(next[link])) link = next[link];
      }
    }
    each_entry(crew, tile, [&](Side const& side, int from, int entry) {
      local.exits[entry] = no_inflow;
      if (!side.faces(from)) return;
      int const position =
          entry_position(side, from, heading_at(Sweep::directions, Sweep::frame, tile, side, from, true));
      if (position < 0) return;
      auto cell = static_cast<std::uint16_t>(Tiles::at(side.row(position), side.column(position)));
      while (Links::is_cell(next[cell])) cell = next[cell];
      local.exits[entry] = cell;
    });
  }

  /// The slot through which a cell's flow leaves the tile, if it does.
  KOKKOS_FUNCTION std::uint32_t slot_leaving(Tile const& tile, int cell) const {
    int const r = cell / Tiles::pitch - 1;
    int const c = cell % Tiles::pitch - 1;
    THALWEG_UNROLL(1)
    for (int number = 0; number < side_count; ++number) {
      bool const horizontal = number < 2;
      int const far = horizontal ? tile.rows - 1 : tile.columns - 1;
      if ((horizontal ? r : c) != number % 2 * far) continue;
      Side const side = tiling.side(tile, number);
      std::int64_t const slot = side.own + (horizontal ? c : r);
      if (side.length > 0 && forest.headings[slot] != no_crossing) return static_cast<std::uint32_t>(slot);
    }
    return no_slot;
  }

  /// Each inflow's sibling is the one before it with the same exit, whose first child is the last of them.
  template <class Crew>
  KOKKOS_FUNCTION void chain_inflows(Crew const& crew, Local const& local, Tile const& tile) const {
    each_entry(crew, tile, [&](Side const& side, int from, int entry) {
      std::uint16_t const exit = local.exits[entry];
      if (exit == no_inflow) return;
      auto const slot = static_cast<std::uint32_t>(side.slot_facing(from));
      std::uint32_t const parent = slot_leaving(tile, exit);
      forest.sibling[slot] = no_slot;
      if (parent == no_slot) return;
      if constexpr (Crew::alone) {
        forest.sibling[slot] = forest.first_child[parent];
      } else {
        int other = entry - 1;
        while (other >= 0 && local.exits[other] != exit) --other;
        if (other >= 0) {
          Side const its_side = tiling.side(tile, other / Sweep::entries_a_side);
          forest.sibling[slot] = static_cast<std::uint32_t>(its_side.slot_facing(other % Sweep::entries_a_side - 1));
        }
        for (other = entry + 1; other < side_count * Sweep::entries_a_side; ++other) {
          if (local.exits[other] == exit) return;
        }
      }
      forest.first_child[parent] = slot;
    });
  }
};

}  // namespace thalweg::flow::detail
