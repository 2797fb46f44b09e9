#pragma once

// Along a canal the flood has one tile to work on at a time, which leaves a GPU idle. So each seam cell in a narrow
// gate gets hops to the gates beyond the next tile, and hops are joined into ones of twice the reach. Every hop is a
// real path, so the distances that they give are never too short, and the floods that follow make them exact.

#include <cstdint>
#include <utility>

#include "flood.hpp"

namespace thalweg::flow::detail {

struct Shortcuts {
  static constexpr int widest_gate = 8;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr int threads = FlatMap::side;

  struct Hop {
    std::uint32_t slot;
    std::uint32_t length;
  };

  struct Hops {
    std::uint32_t from;
    std::uint32_t count;
    Hop to[widest_gate];
  };

  struct Tally {
    std::uint32_t starts = 0;
    int shortened_in = -1;  ///< the last round that did
  };

  struct Local {
    Flood flood;
    bool is_gate[side_count][FlatMap::side];     // flat, and beside a flat cell across the seam
    bool is_entered[side_count][FlatMap::side];  // the same of the cell straight across the seam
    Hops found;
  };

  FlatMap map;
  std::uint32_t room;
  std::uint32_t* start_of_slot;
  Hops* hops;
  Hops* joined;
  Tally* tally;
  int round = 0;

  /// One thread gains nothing by them, and gets no room.
  static Shortcuts take(Arena& arena, FlatMap const& map, Mode mode) {
    std::int64_t const slots = mode == Mode::team ? map.tiling.slots() : 0;
    auto const room = static_cast<std::uint32_t>(slots / 3);  // a grid full of canals needs a quarter
    return {map,
            room,
            arena.take<std::uint32_t>(slots),
            arena.take<Hops>(room),
            arena.take<Hops>(room),
            arena.take<Tally>(1)};
  }

  /// Shortens distances, and tells no tile of it. True if that has saved the floods a long way.
  template <class Exec>
  bool apply(Exec const& exec) {
    assign(exec, tally, 1, {});
    assign(exec, start_of_slot, map.tiling.slots(), std::uint32_t{none});
    launch_crews<Mode::team>(exec, "thalweg::flow::route::find_hops", map.tiling.tiles(), {}, *this);
    std::uint32_t const starts = lesser(read_back(exec, tally).starts, room);
    do {
      ++round;
      launch(exec, "thalweg::flow::route::hop", starts, *this);
      std::swap(hops, joined);
    } while (read_back(exec, tally).shortened_in == round);
    return round > 8;  // and so over 128 tiles
  }

  /// Finds the hops through one tile.
  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    if (!map.has_flats[index]) return;
    Tile const tile = map.tiling.tile(index);
    map.tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
      auto const [own, facing] = Bank::read(map.distances, side, i);
      auto const is_flat = [&](int j) {
        return j >= 0 && j < side.length && map.distances[side.own + j] != FlatMap::not_flat;
      };
      local.is_entered[number][i] = facing[1] != FlatMap::not_flat && (is_flat(i - 1) || is_flat(i) || is_flat(i + 1));
      local.is_gate[number][i] =
          own != FlatMap::not_flat && greater(facing[0], greater(facing[1], facing[2])) != FlatMap::not_flat;
    });
    crew.sync();
    map.tiling.each_side(tile, [&](Side const& side, int number) {
      for (int first = 0, end = 0; first < side.length && !side.on_rim; first = end + 1) {
        for (end = first; end < side.length && local.is_entered[number][end];) ++end;
        for (int i = first; i < end && end - first <= widest_gate; ++i) {
          find_hops(crew, local, tile, number, i, first, end);
        }
      }
    });
  }

  /// Takes one start's hops, and joins each with those from its end.
  KOKKOS_FUNCTION void operator()(std::int64_t start) const {
    Hops const& own = hops[start];
    Hops& longer = joined[start];
    longer.from = own.from;
    longer.count = 0;
    for (std::uint32_t i = 0; i < own.count; ++i) {
      Hop const hop = own.to[i];
      unroll<1>(0, field::count, [&](int which) {
        std::int64_t* const distances = map.distances_of(which);
        std::int64_t const distance = Atomics::peek(distances + own.from) + hop.length;
        if (distance < Atomics::lower(distances + hop.slot, distance)) Atomics::announce(&tally->shortened_in, round);
      });
      if (start_of_slot[hop.slot] == none) continue;
      Hops const& onward = hops[start_of_slot[hop.slot]];
      for (std::uint32_t j = 0; j < onward.count; ++j) {
        Hop const next = onward.to[j];
        if (next.length <= none - hop.length) keep_shortest(longer, {next.slot, hop.length + next.length});
      }
    }
  }

 private:
  KOKKOS_FUNCTION static void keep_shortest(Hops& list, Hop hop) {
    std::uint32_t i = 0;
    while (i < list.count && list.to[i].slot != hop.slot) ++i;
    if (i < list.count) {
      list.to[i].length = lesser(list.to[i].length, hop.length);
    } else if (i < widest_gate) {
      list.to[list.count++] = hop;
    }
  }

  /// From the cell that faces position `from`, in the gate from `first` up to `end`, to the tile's other gates.
  template <class Crew>
  KOKKOS_FUNCTION void find_hops(Crew const& crew, Local& local, Tile const& tile, int entered, int from, int first,
                                 int end) const {
    Flood& flood = local.flood;
    Side const entrance = map.tiling.side(tile, entered);
    flood.load(crew, map, tile, field::low, false);
    if (crew.rank() == 0) local.found = {static_cast<std::uint32_t>(entrance.slot_facing(from)), 0, {}};
    crew.sync();
    crew.each(3, [&](int k) {
      if (int const i = from + k - 1; i >= 0 && i < entrance.length) flood.times[entered][i] = 1;
    });
    crew.sync();
    flood.run<false>(crew, tile);
    crew.sync();
    map.tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
      bool const leads_back = number == entered && i >= first - 1 && i <= end;
      if (leads_back || !local.is_gate[number][i] || flood.times[number][i] == Flood::never) return;
      if (std::uint32_t const place = Atomics::add(&local.found.count, 1U); place < widest_gate) {
        local.found.to[place] = {static_cast<std::uint32_t>(side.own + i),
                                 static_cast<std::uint32_t>(flood.times[number][i])};
      }
    });
    crew.sync();
    if (crew.rank() == 0 && local.found.count > 0 && local.found.count <= widest_gate) {
      if (std::uint32_t const start = Atomics::add(&tally->starts, 1U); start < room) {
        hops[start] = local.found;
        start_of_slot[local.found.from] = start;
      }
    }
  }
};

}  // namespace thalweg::flow::detail
