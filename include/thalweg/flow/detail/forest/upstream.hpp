#pragma once

// Carries values up given directions: from each tile's rim to where the path leaves the tile, then over the slots
// between tiles, then within each tile again from its exits.

#include <cstdint>
#include <utility>

#include "upstream_graph.hpp"
#include "upstream_tile.hpp"

namespace thalweg::flow::detail {

/// What both sweeps over the tiles share.
template <Mode M, class Direction, class Value, class Combine>
struct UpstreamSweep {
  using Tiles = tile_sizes::Upstream<Value, M>;
  using Local = TilePaths<Tiles, Value, M>;
  using Links = TileLinks<Tiles>;
  using Slots = SlotPaths<Value, Combine>;
  static constexpr int threads = tile_sizes::team_threads;

  Grid<Direction const> directions;
  Frame frame;
  Tiles tiling;
  Grid<Value const> values;
  Slots slots;
  Direction const* halo = nullptr;  ///< of a grid with a rim

  /// Loads a tile, and calls `at_exit(cell, side, number, position)` for each cell whose receiver is valid and lies
  /// across a side, at that position.
  template <class Crew, class AtExit>
  KOKKOS_FORCEINLINE_FUNCTION void load(Crew const& crew, Local& local, Tile const& tile, AtExit const& at_exit) const {
    each_in_window<Tiles::tile_columns>(crew, values, tile.top, tile.left, tile.rows,
                                        [&](int r, int c, Value const& own) { local.values[Tiles::at(r, c)] = own; });
    local.links.load(crew, directions, frame, tile, &slots.tally->faults);
    tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
      int const heading = heading_at(directions, frame, tile, side, i, false);
      if (heading == no_crossing) return;
      Side across = side;
      across.line += number % 2 == 0 ? -1 : 1;
      Direction const beyond = side.on_rim ? halo[side.slot_facing(i + heading) - tiling.first_halo_slot()]
                                           : directions.at_wrapped(tile.top + across.row(i + heading),
                                                                   tile.left + across.column(i + heading));
      if (beyond != no_data) at_exit(Tiles::at(side.row(i), side.column(i)), side, number, i + heading);
    });
    crew.sync();
  }

  KOKKOS_FUNCTION void report_loop(Tile const& tile, int cell) const {
    if (cell != Local::no_loop) slots.tally->faults.template note_loop<Tiles>(frame, tile, cell);
  }
};

/// Finds, for each slot, the value of its path within the tile and the slot at which that path goes on.
template <class Sweep>
struct TraceRims : Sweep {
  using Sweep::slots;
  using Sweep::tiling;
  using typename Sweep::Links;
  using typename Sweep::Local;
  using typename Sweep::Tiles;

  // The link of a cell that leaves the tile names a side, and a position from -1 to the side's length.
  static constexpr int first_exit = Links::hole + 1;
  static constexpr int exits_a_side = Tiles::longest_side + 2;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = tiling.tile(index);
    Sweep::load(crew, local, tile, [&](int cell, Side const&, int number, int position) {
      local.links.next[cell] = static_cast<std::uint16_t>(first_exit + number * exits_a_side + position + 1);
    });
    if constexpr (!Crew::alone) Sweep::report_loop(tile, local.settle_all(crew, tile, slots.operation));

    tiling.each_slot(crew, tile, [&](Side const& side, int, int i) {
      int const cell = Tiles::at(side.row(i), side.column(i));
      if constexpr (Crew::alone) Sweep::report_loop(tile, local.settle(cell, slots.operation));
      std::uint32_t next = Sweep::Slots::finished;
      if (int const exit = local.links.next[cell] - first_exit; exit >= 0) {
        next = static_cast<std::uint32_t>(tiling.side(tile, exit / exits_a_side).slot_facing(exit % exits_a_side - 1));
      }
      slots.latest[side.own + i] = {local.values[cell], next};
    });
  }
};

/// Continues each exit with the path beyond it, and writes the tile's results.
template <class Sweep, class Value>
struct WritePaths : Sweep {
  using Sweep::slots;
  using typename Sweep::Links;
  using typename Sweep::Local;
  using typename Sweep::Tiles;

  Grid<Value> results;
  Value blank;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = Sweep::tiling.tile(index);
    Sweep::load(crew, local, tile, [&](int cell, Side const& side, int, int position) {
      local.values[cell] = slots.operation(local.values[cell], slots.latest[side.slot_facing(position)].value);
    });
    Sweep::report_loop(tile, local.settle_all(crew, tile, slots.operation));
    each_in_window<Tiles::tile_columns>(crew, results, tile.top, tile.left, tile.rows, [&](int r, int c, Value& out) {
      Value const path = local.values[Tiles::at(r, c)];
      out = local.links.next[Tiles::at(r, c)] == Links::hole ? blank : path;
    });
  }
};

template <class Sweep>
struct NameSlotLoop : Sweep {
  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    std::uint32_t const next = Sweep::slots.latest[slot].next;
    if (next >= Sweep::slots.first_end) return;
    SeamCell const cell = Sweep::tiling.cell_of_slot(next);
    Atomics::lower(&Sweep::slots.tally->faults.loop, Sweep::frame.key(cell.row, cell.column));
  }
};

template <class Sweep, class Exec, class Combine>
auto take_upstream_scratch(Exec const& exec, Arena& arena, GridShape shape, Combine const& operation) {
  typename Sweep::Tiles const tiling{shape};
  auto const slots = Sweep::Slots::take(arena, tiling.slots(), operation);
  return std::pair(slots, Slabs::take<Sweep>(exec, arena, tiling.tiles()));
}

/// Solves the paths from the sweep's slots. False if they run in a loop, which is then among its faults.
template <Mode M, class Exec, class Sweep>
bool trace_slots(Exec const& exec, Sweep& sweep, Slabs const& slabs) {
  std::int64_t const slots = lesser<std::int64_t>(sweep.tiling.slots(), sweep.slots.first_end);
  assign(exec, sweep.slots.tally, 1, {});
  launch_crews<M>(exec, "thalweg::flow::upstream::trace", sweep.tiling.tiles(), slabs, TraceRims<Sweep>{sweep});
  if (sweep.slots.solve(exec, slots)) return true;
  launch(exec, "thalweg::flow::upstream::name_loop", slots, NameSlotLoop<Sweep>{sweep});
  return false;
}

template <Mode M, class Exec, class Sweep, class Value>
void write_paths(Exec const& exec, Sweep const& sweep, Slabs const& slabs, Grid<Value> const& results, Value blank) {
  launch_crews<M>(exec, "thalweg::flow::upstream::write", sweep.tiling.tiles(), slabs,
                  WritePaths<Sweep, Value>{sweep, results, blank});
}

/// Sets each result to `operation(value, receiver's result)`, to the value where there is no receiver, and to
/// `blank` on nodata. `operation` is associative. The grids are in `frame`, and `results` may be `values`.
template <Mode M, class Exec, class Direction, class Value, class Combine, class Scratch>
void carry_upstream(char const* call, Exec const& exec, Frame frame, Grid<Direction const> const& directions,
                    Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results, Value blank,
                    Scratch& scratch) {
  using Sweep = UpstreamSweep<M, Direction, Value, Combine>;
  if (directions.cells() == 0) return;
  auto const [slots, slabs] = carve(exec, scratch, [&](Arena& arena) {
    return take_upstream_scratch<Sweep>(exec, arena, directions.shape(), operation);
  });
  Sweep sweep{directions, frame, {directions.shape()}, values, slots};
  if (trace_slots<M>(exec, sweep, slabs)) write_paths<M>(exec, sweep, slabs, results, blank);
  read_back(exec, slots.tally).faults.throw_if_any(call);
}

}  // namespace thalweg::flow::detail
