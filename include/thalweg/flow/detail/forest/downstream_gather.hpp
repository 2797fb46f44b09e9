#pragma once

#include <cstdint>
#include <type_traits>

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

struct Plus {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T a, T b) const {
    return a + b;
  }
};

/// The source for counts, which are combined by Plus.
struct Ones {
  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    crew.template each_cell<Columns>(tile.rows, [&](int r, int c) { put(r, c, 1U); });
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

  static constexpr bool keeps_counts =
      M == Mode::team && std::is_same_v<Source, Ones> && std::is_same_v<Value, std::uint32_t>;
  static constexpr int entries = side_count * entries_a_side;

  struct Local {
    Totals totals;
    std::uint16_t exits[entries];  // for each inflow: the entry at which it leaves the tile again
    // For a team: the inflows of each exit, as lists in no order.
    std::uint32_t first_inflow[M == Mode::team ? entries : 1];
    std::uint16_t next_inflow[M == Mode::team ? entries : 1];
  };

  Grid<Direction const> directions;
  Frame frame;
  Tiles tiling;
  Source source;
  CrossingForest<Value, Combine, M> forest;
  /// What the first sweep keeps for the second: one thread's order of the cells, or a team's counts within its tile.
  std::uint16_t* notes;

  static std::uint16_t* take_notes(Arena& arena, Tiles const& tiling) {
    return arena.take<std::uint16_t>(M == Mode::solo || keeps_counts ? std::int64_t{tiling.rows} * tiling.columns : 0);
  }

  KOKKOS_FUNCTION Grid<std::uint16_t> notes_of(Tile const& tile) const {
    return {notes + std::int64_t{tile.top} * tiling.columns + std::int64_t{tile.left} * tile.rows, tile.columns, 1,
            tile.rows, tile.columns};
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
    bool is_whole = false;
    if constexpr (Sweep::keeps_counts) {
      totals.links.load(crew, Sweep::directions, Sweep::frame, tile, &forest.tally->faults);
      is_whole = totals.count_cells(crew, tile);
    } else {
      Sweep::load(crew, totals, tile);
      is_whole = totals.combine(crew, tile, forest.operation);
    }
    if (!is_whole) {
      crew.each(tile.rows * tile.columns, [&](int i) {
        int const r = i / tile.columns;
        int const c = i % tile.columns;
        if (totals.waiting[Tiles::at(r, c)] == 0) return;
        Atomics::lower(&forest.tally->faults.loop, Sweep::frame.key(tile.top + r, tile.left + c));
      });
      return;
    }
    if constexpr (Crew::alone) {
      memcpy(Sweep::notes_of(tile).data, totals.order,
             static_cast<std::size_t>(tile.rows * tile.columns) * sizeof(std::uint16_t));
    } else if constexpr (Sweep::keeps_counts) {
      each_in_window<Tiles::tile_columns>(crew, Sweep::notes_of(tile), 0, 0, tile.rows, [&](int r, int c, auto& count) {
        count = static_cast<std::uint16_t>(totals.values[Tiles::at(r, c)]);
      });
    }
    tiling.each_slot(crew, tile, [&](Side const& side, int, int i) {
      forest.own[side.own + i] = totals.values[Tiles::at(side.row(i), side.column(i))];
      forest.first_child[side.own + i] = no_slot;
      forest.headings[side.own + i] = heading_at(Sweep::directions, Sweep::frame, tile, side, i, false);
    });
    if constexpr (!Crew::alone) crew.each(Sweep::entries, [&](int entry) { local.first_inflow[entry] = nowhere; });
    crew.sync();
    follow_inflows(crew, local, tile);
    crew.sync();
    chain_inflows(crew, local, tile);
  }

 private:
  static constexpr std::uint16_t nowhere = 0xFFFF;

  /// Shares out `body(side, facing position, entry)`, in the order of `entry` for a crew of one.
  template <class Crew, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_entry(Crew const& crew, Tile const& tile, Body const& body) const {
    if constexpr (Crew::alone) {
      tiling.each_side(tile, [&](Side const& side, int number) {
        crew.each(Sweep::entries_a_side, [&](int i) { body(side, i - 1, number * Sweep::entries_a_side + i); });
      });
    } else {
      crew.each(Sweep::entries, [&](int entry) {
        body(tiling.side(tile, entry / Sweep::entries_a_side), entry % Sweep::entries_a_side - 1, entry);
      });
    }
  }

  template <class Crew>
  KOKKOS_FUNCTION void follow_inflows(Crew const& crew, Local& local, Tile const& tile) const {
    std::uint16_t* const next = local.totals.links.next;
    if constexpr (Crew::alone) {  // points each cell at the end of its path, so that no stretch is walked twice
      for (int i = tile.rows * tile.columns - 1; i >= 0; --i) {
        std::uint16_t& link = next[local.totals.order[i]];
        if (Links::is_cell(link) && Links::is_cell(next[link])) link = next[link];
      }
    }
    each_entry(crew, tile, [&](Side const& side, int from, int entry) {
      local.exits[entry] = nowhere;
      if (!side.faces(from)) return;
      int const position =
          entry_position(side, from, heading_at(Sweep::directions, Sweep::frame, tile, side, from, true));
      if (position < 0) return;
      auto cell = static_cast<std::uint16_t>(Tiles::at(side.row(position), side.column(position)));
      while (Links::is_cell(next[cell])) cell = next[cell];
      forest.sibling[side.slot_facing(from)] = no_slot;
      std::uint16_t const exit = local.exits[entry] = exit_of(tile, cell);
      if constexpr (!Crew::alone) {
        if (exit == nowhere) return;
        local.next_inflow[entry] =
            static_cast<std::uint16_t>(Atomics::exchange(local.first_inflow + exit, static_cast<std::uint32_t>(entry)));
      }
    });
  }

  /// The entry at which a cell's flow leaves the tile, if it does.
  KOKKOS_FUNCTION std::uint16_t exit_of(Tile const& tile, int cell) const {
    int const r = cell / Tiles::pitch - 1;
    int const c = cell % Tiles::pitch - 1;
    unsigned sides = unsigned{r == 0} | unsigned{r == tile.rows - 1} << 1U | unsigned{c == 0} << 2U |
                     unsigned{c == tile.columns - 1} << 3U;
    for (; sides != 0; sides &= sides - 1) {
      int const number = bits::trailz(sides);
      Side const side = tiling.side(tile, number);
      int const position = side.horizontal ? c : r;
      if (side.length > 0 && forest.headings[side.own + position] != no_crossing)
        return static_cast<std::uint16_t>(number * Sweep::entries_a_side + position + 1);
    }
    return nowhere;
  }

  /// Each inflow's sibling is the one before it with the same exit, whose first child is the last of them.
  template <class Crew>
  KOKKOS_FUNCTION void chain_inflows(Crew const& crew, Local const& local, Tile const& tile) const {
    auto const side_of = [&](int entry) { return tiling.side(tile, entry / Sweep::entries_a_side); };
    auto const position_of = [](int entry) { return entry % Sweep::entries_a_side - 1; };
    each_entry(crew, tile, [&](Side const& side, int from, int entry) {
      std::uint16_t const exit = local.exits[entry];
      if (exit == nowhere) return;
      auto const slot = static_cast<std::uint32_t>(side.slot_facing(from));
      std::int64_t const parent = side_of(exit).own + position_of(exit);
      if constexpr (Crew::alone) {
        forest.sibling[slot] = forest.first_child[parent];
      } else {
        int before = -1;
        bool is_last = true;
        for (auto other = static_cast<int>(local.first_inflow[exit]); other != nowhere;
             other = local.next_inflow[other]) {
          if (other < entry) before = greater(before, other);
          is_last &= other <= entry;
        }
        if (before >= 0)
          forest.sibling[slot] = static_cast<std::uint32_t>(side_of(before).slot_facing(position_of(before)));
        if (!is_last) return;
      }
      forest.first_child[parent] = slot;
    });
  }
};

}  // namespace thalweg::flow::detail
