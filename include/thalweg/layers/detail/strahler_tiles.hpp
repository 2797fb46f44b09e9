#pragma once

// Strahler's order on a CPU: within each tile as far as it is known, then over the crossings and their junctions, then
// within each tile again with its inflows.

#include <cstdint>

#include "../../flow/detail/forest/downstream_tile.hpp"
#include "strahler_graph.hpp"

namespace thalweg::flow::detail {

/// What both sweeps over the tiles share.
struct StrahlerSweep {
  using Tiles = tile_sizes::Downstream<std::uint16_t, Mode::solo>;
  using Links = TileLinks<Tiles>;

  struct Inflow {
    std::uint32_t slot;
    int cell;
  };

  struct Local {
    TileTotals<Tiles, std::uint16_t> meetings;
    Inflow inflows[side_count * (Tiles::longest_side + 2)];
    int inflow_count;
    int junction_count;
  };

  Grid<std::int8_t const> network{};
  Frame frame{};
  Tiles tiling;
  JunctionForest forest;
  Faults* faults;
  Slabs slabs;

  template <class Exec>
  static StrahlerSweep take(Exec const& exec, Arena& arena, Tiles tiling) {
    return {.tiling = tiling,
            .forest = JunctionForest::take(arena, tiling.slots()),
            .faults = arena.take<Faults>(1),
            .slabs = Slabs::take<StrahlerSweep>(exec, arena, tiling.tiles())};
  }

  /// Finds each cell's meeting, with the inflows as the solved forest has them or else as awaited. False for a loop.
  [[gnu::flatten]] THALWEG_NOINLINE KOKKOS_FUNCTION bool meet(Local& local, Tile const tile, bool is_solved) const {
    auto& meetings = local.meetings;
    Solo{}.each_cell<Tiles::tile_columns>(tile.rows,
                                          [&](int r, int c) { meetings.values[Tiles::at(r, c)] = Meeting::of_none; });
    meetings.links.load(Solo{}, network, frame, tile, faults);
    list_inflows(local, tile);
    for (int i = 0; i < local.inflow_count; ++i) {
      auto const [slot, cell] = local.inflows[i];
      std::uint32_t const donor = is_solved ? forest.nodes[slot].meeting : Meeting::awaited;
      if (is_solved && donor >= Meeting::awaited) faults->note_loop<Tiles>(frame, tile, cell);
      meetings.values[cell] = Meeting{}(meetings.values[cell], donor);
    }
    if (meetings.combine(Solo{}, tile, Meeting{})) return true;
    for (int i = 0; i < tile.rows * tile.columns; ++i) {
      int const cell = Tiles::at(i / tile.columns, i % tile.columns);
      if (meetings.waiting[cell] != 0) faults->note_loop<Tiles>(frame, tile, cell);
    }
    return false;
  }

 private:
  KOKKOS_FUNCTION void list_inflows(Local& local, Tile const& tile) const {
    local.inflow_count = 0;
    tiling.each_side(tile, [&](Side const& side, int) {
      for (int from = side.first_facing; from <= side.last_facing; ++from) {
        int const position = entry_position(side, from, heading_at(network, frame, tile, side, from, true));
        local.inflows[local.inflow_count] = {static_cast<std::uint32_t>(side.slot_facing(from)),
                                             Tiles::at(side.row(position), side.column(position))};
        local.inflow_count += static_cast<int>(position >= 0);
      }
    });
  }
};

/// Builds the forest: what each crossing awaits, and the way from each inflow to the next node.
struct FindJunctions : StrahlerSweep {
  KOKKOS_FUNCTION void operator()(Solo crew, Local& local, std::int64_t index) const {
    Tile const tile = tiling.tile(index);
    if (!meet(local, tile, false)) return;
    tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
      int const cell = Tiles::at(side.row(i), side.column(i));
      bool const crosses = heading_at(network, frame, tile, side, i, false) != no_crossing;
      std::uint32_t const meeting = local.meetings.values[cell];
      auto& node = forest.nodes[side.own + i];
      node.meeting = lesser(meeting, Meeting::awaited + Meeting::of_none);
      node.is_source = crosses && meeting < Meeting::awaited;
      if (crosses) local.meetings.links.next[cell] = static_cast<std::uint16_t>(first_exit + side_count * i + number);
    });
    local.junction_count = 0;
    for (int i = 0; i < local.inflow_count; ++i) follow(local, tile, local.inflows[i]);
  }

 private:
  static constexpr int first_exit = Links::hole + 1;  // from here on a link names a position and a side
  static constexpr int first_junction = 0x8000;       // and a meeting one of the tile's junctions

  /// Goes down to a junction that an earlier inflow has passed, or to the end of the tile.
  KOKKOS_FUNCTION void follow(Local& local, Tile const& tile, Inflow inflow) const {
    std::uint32_t node = inflow.slot;
    Reach reach;
    auto const lead_to = [&](std::uint32_t next) {
      forest.nodes[node].next = next;
      forest.nodes[node].reach = reach;
      node = next;
      reach = {};
    };
    auto const junction = [&](int k) { return static_cast<std::uint32_t>(forest.slots + local.inflows[k].slot); };

    int cell = inflow.cell;
    for (; cell < Links::end; cell = local.meetings.links.next[cell]) {
      std::uint16_t& meeting = local.meetings.values[cell];
      if (meeting < 2 * Meeting::awaited) {
        reach.extend(meeting);
        continue;
      }
      if (meeting >= first_junction) return lead_to(junction(meeting - first_junction));
      lead_to(junction(local.junction_count));
      forest.nodes[node].meeting = meeting;
      meeting = static_cast<std::uint16_t>(first_junction + local.junction_count++);
    }
    int const exit = cell - first_exit;
    lead_to(exit < 0 ? no_slot
                     : static_cast<std::uint32_t>(tiling.side(tile, exit % side_count).own + exit / side_count));
  }
};

template <class Order>
struct WriteOrders : StrahlerSweep {
  Grid<Order> orders;

  KOKKOS_FUNCTION void operator()(Solo crew, Local& local, std::int64_t index) const {
    Tile const tile = tiling.tile(index);
    meet(local, tile, true);
    each_in_window<Tiles::tile_columns>(crew, orders, tile.top, tile.left, tile.rows, [&](int r, int c, Order& out) {
      auto const order = static_cast<Order>(Meeting::order(local.meetings.values[Tiles::at(r, c)]));
      out = local.meetings.links.next[Tiles::at(r, c)] == Links::hole ? Order{0} : order;
    });
  }
};

/// The orders of the sweep's network, in its frame.
template <class Exec, class Order>
void order_tiles(char const* call, Exec const& exec, StrahlerSweep const& sweep, Grid<Order> const& orders) {
  std::int64_t const tiles = sweep.tiling.tiles();
  assign(exec, sweep.faults, 1, {});
  launch_crews<Mode::solo>(exec, "thalweg::flow::strahler::junctions", tiles, sweep.slabs, FindJunctions{sweep});
  read_back(exec, sweep.faults).throw_if_any(call);
  launch(exec, "thalweg::flow::strahler::walk", sweep.forest.slots, sweep.forest);
  launch_crews<Mode::solo>(exec, "thalweg::flow::strahler::write", tiles, sweep.slabs,
                           WriteOrders<Order>{sweep, orders});
  read_back(exec, sweep.faults).throw_if_any(call);
}

}  // namespace thalweg::flow::detail
