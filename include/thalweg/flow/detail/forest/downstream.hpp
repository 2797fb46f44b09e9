#pragma once

// Combines values down given directions: within each tile, then over the crossings between tiles, then within
// each tile again with its inflows.

#include <cstdint>
#include <tuple>

#include "downstream_gather.hpp"

namespace thalweg::flow::detail {

/// Adds each tile's inflows, and writes its totals.
template <class Sweep, class Total>
struct WriteTotals : Sweep {
  using Sweep::forest;
  using typename Sweep::Links;
  using typename Sweep::Local;
  using typename Sweep::Tiles;

  Grid<Total> results;
  Total blank;  ///< the result of nodata cells

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = Sweep::tiling.tile(index);
    auto& totals = local.totals;
    if constexpr (Sweep::keeps_counts) {
      add_to_counts(crew, totals, tile);
    } else {
      Sweep::load(crew, totals, tile);
      add_inflows(crew, totals, tile);
      if constexpr (Crew::alone) {
        totals.repeat(Sweep::notes_of(tile).data, tile.rows * tile.columns, forest.operation);
      } else {
        totals.combine(crew, tile, forest.operation);
      }
    }
    each_in_window<Tiles::tile_columns>(crew, results, tile.top, tile.left, tile.rows, [&](int r, int c, Total& out) {
      auto const total = static_cast<Total>(totals.values[Tiles::at(r, c)]);
      // A choice between copies: clang 21 fails on gfx90a if it must choose between the two addresses.
      typename Sweep::Store{}(out, totals.links.next[Tiles::at(r, c)] == Links::hole ? static_cast<Total>(blank)
                                                                                     : static_cast<Total>(total));
    });
  }

 private:
  /// The cell that the flow from a facing position enters, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int cell_entered(Side const& side, int from) const {
    int const position = side.faces(from) ? entry_position(side, from, forest.headings[side.slot_facing(from)]) : -1;
    return position < 0 ? -1 : Tiles::at(side.row(position), side.column(position));
  }

  /// Each inflow is added all along its path.
  template <class Crew>
  KOKKOS_FUNCTION void add_to_counts(Crew const& crew, typename Sweep::Totals& totals, Tile const& tile) const {
    each_in_window<Tiles::tile_columns>(crew, Sweep::notes_of(tile).read_only(), 0, 0, tile.rows,
                                        [&](int r, int c, auto count) { totals.values[Tiles::at(r, c)] = count; });
    totals.links.load(crew, Sweep::directions, Sweep::frame, tile, &forest.tally->faults);
    crew.each(Sweep::entries, [&](int entry) {
      Side const side = Sweep::tiling.side(tile, entry / Sweep::entries_a_side);
      int const from = entry % Sweep::entries_a_side - 1;
      int cell = cell_entered(side, from);
      if (cell < 0) return;
      for (auto const inflow = forest.total(side.slot_facing(from)); cell < Links::end;
           cell = totals.links.next[cell]) {
        Atomics::add(totals.values + cell, inflow);
      }
    });
    crew.sync();
  }

  /// Side by side, in three phases each: flows from every third position enter different cells.
  template <class Crew>
  KOKKOS_FUNCTION void add_inflows(Crew const& crew, typename Sweep::Totals& totals, Tile const& tile) const {
    auto const add = [&](int cell, auto const& inflow) {
      totals.values[cell] = forest.operation(totals.values[cell], inflow);
    };
    if constexpr (Crew::alone) {
      Sweep::tiling.each_side(tile, [&](Side const& side, int) {
        for (int phase = 0; phase < 3; ++phase) {
          for (int from = phase - 1; from <= side.length; from += 3) {
            if (int const cell = cell_entered(side, from); cell >= 0) add(cell, forest.total(side.slot_facing(from)));
          }
        }
      });
    } else {  // which waits for memory once, and not in each phase
      constexpr int held = Crew::share(Sweep::entries);
      decltype(forest.total(0)) inflows[held] = {};
      int cells[held];
      int turns[held];
      for (int k = 0; k < held; ++k) {
        int const entry = crew.rank() + k * crew.size();
        turns[k] = cells[k] = -1;
        if (entry >= Sweep::entries) continue;
        int const number = entry / Sweep::entries_a_side;
        int const from = entry % Sweep::entries_a_side - 1;
        Side const side = Sweep::tiling.side(tile, number);
        cells[k] = cell_entered(side, from);
        if (cells[k] < 0) continue;
        inflows[k] = forest.total(side.slot_facing(from));
        turns[k] = 3 * number + (from + 1) % 3;
      }
      unroll<1>(0, 3 * side_count, [&](int turn) {
        for (int k = 0; k < held; ++k) {
          if (turns[k] == turn) add(cells[k], inflows[k]);
        }
        crew.sync();
      });
    }
  }
};

template <class Sweep>
struct NameLoop : Sweep {
  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    if (!Sweep::forest.is_on_loop(slot)) return;
    SeamCell const cell = Sweep::tiling.cell_of_slot(slot);
    Atomics::lower(&Sweep::forest.tally->faults.loop, Sweep::frame.key(cell.row, cell.column));
  }
};

template <class Sweep, class Exec, class Combine>
auto take_downstream_scratch(Exec const& exec, Arena& arena, GridShape shape, Combine const& operation) {
  typename Sweep::Tiles const tiling{shape};
  auto const forest = decltype(Sweep::forest)::take(arena, tiling.slots(), operation);
  auto* const notes = Sweep::take_notes(arena, tiling);
  return std::tuple(forest, notes, Slabs::take<Sweep>(exec, arena, tiling.tiles()));
}

// These two throw for a fault in the sweep's directions. `origin` is as for Faults.

/// Makes the sweep's forest.
template <Mode M, class Exec, class Sweep>
void gather_crossings(char const* call, Exec const& exec, Sweep const& sweep, Slabs const& slabs,
                      std::uint64_t origin = 0) {
  assign(exec, sweep.forest.tally, 1, {});
  launch_crews<M>(exec, "thalweg::flow::downstream::gather", sweep.tiling.tiles(), slabs,
                  GatherCrossings<Sweep>{sweep});
  read_back(exec, sweep.forest.tally).faults.throw_if_any(call, origin);
}

template <class Exec, class Sweep>
void total_crossings(char const* call, Exec const& exec, Sweep& sweep, std::uint64_t origin = 0) {
  if (sweep.forest.solve(exec, sweep.tiling.slots())) return;
  launch(exec, "thalweg::flow::downstream::name_loop", sweep.tiling.inner_slots(), NameLoop<Sweep>{sweep});
  read_back(exec, sweep.forest.tally).faults.throw_if_any(call, origin);
}

template <Mode M, class Exec, class Sweep, class Total>
void write_totals(Exec const& exec, Sweep const& sweep, Slabs const& slabs, Grid<Total> const& results, Total blank) {
  launch_crews<M>(exec, "thalweg::flow::downstream::write", sweep.tiling.tiles(), slabs,
                  WriteTotals<Sweep, Total>{sweep, results, blank});
}

/// Sets each result to the combination of the source's values over the cell and all that drain through it.
/// `operation` is associative and commutative. The grids and the source are in `frame`. `scratch` is a Workspace or an
/// Arena.
template <Mode M, class Value, class Store = StoreTotals, class Exec, class Direction, class Source, class Combine,
          class Total, class Scratch>
void combine_downstream(char const* call, Exec const& exec, Frame frame, Grid<Direction const> const& directions,
                        Source const& source, Combine const& operation, Grid<Total> const& results, Total blank,
                        Scratch& scratch) {
  using Sweep = DownstreamSweep<M, Direction, Value, Combine, Source, Store>;
  if (directions.cells() == 0) return;
  auto const [forest, notes, slabs] = carve(exec, scratch, [&](Arena& arena) {
    return take_downstream_scratch<Sweep>(exec, arena, directions.shape(), operation);
  });
  Sweep sweep{directions, frame, {directions.shape()}, source, forest, notes};
  gather_crossings<M>(call, exec, sweep, slabs);
  total_crossings(call, exec, sweep);
  write_totals<M>(exec, sweep, slabs, results, blank);
}

}  // namespace thalweg::flow::detail
