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
    Sweep::load(crew, totals, tile);
    Sweep::tiling.each_side(tile, [&](Side const& side, int) {
      // Flows from every third position enter different cells.
      unroll<1>(0, 3, [&](int phase) {
        crew.each(ceil_div(side.length + 2, 3), [&](int i) {
          int const from = 3 * i + phase - 1;
          int const position =
              side.faces(from) ? entry_position(side, from, forest.headings[side.slot_facing(from)]) : -1;
          if (position < 0) return;
          auto& value = totals.values[Tiles::at(side.row(position), side.column(position))];
          value = forest.operation(value, forest.total(side.slot_facing(from)));
        });
        crew.sync();
      });
    });
    if constexpr (Crew::alone) {
      totals.repeat(Sweep::order_in(tile), tile.rows * tile.columns, forest.operation);
    } else {
      totals.combine(crew, tile, forest.operation);
    }
    each_in_window<Tiles::tile_columns>(crew, results, tile.top, tile.left, tile.rows, [&](int r, int c, Total& out) {
      auto const total = static_cast<Total>(totals.values[Tiles::at(r, c)]);
      // A choice between copies: clang 21 fails on gfx90a if it must choose between the two addresses.
      typename Sweep::Store{}(out, totals.links.next[Tiles::at(r, c)] == Links::hole ? static_cast<Total>(blank)
                                                                                     : static_cast<Total>(total));
    });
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
  auto* const orders = Sweep::take_orders(arena, tiling);
  return std::tuple(forest, orders, Slabs::take<Sweep>(exec, arena, tiling.tiles()));
}

/// Solves the sweep's forest, or throws for a fault in its directions. `origin` is as for Faults.
template <Mode M, class Exec, class Sweep>
void total_crossings(char const* call, Exec const& exec, Sweep& sweep, Slabs const& slabs, std::uint64_t origin = 0) {
  auto const& tiling = sweep.tiling;
  assign(exec, sweep.forest.tally, 1, {});
  launch_crews<M>(exec, "thalweg::flow::downstream::gather", tiling.tiles(), slabs, GatherCrossings<Sweep>{sweep});
  read_back(exec, sweep.forest.tally).faults.throw_if_any(call, origin);
  if (sweep.forest.solve(exec, tiling.slots())) return;
  launch(exec, "thalweg::flow::downstream::name_loop", tiling.inner_slots(), NameLoop<Sweep>{sweep});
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
  auto const [forest, orders, slabs] = carve(exec, scratch, [&](Arena& arena) {
    return take_downstream_scratch<Sweep>(exec, arena, directions.shape(), operation);
  });
  Sweep sweep{directions, frame, {directions.shape()}, source, forest, orders};
  total_crossings<M>(call, exec, sweep, slabs);
  write_totals<M>(exec, sweep, slabs, results, blank);
}

}  // namespace thalweg::flow::detail
