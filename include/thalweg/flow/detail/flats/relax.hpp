#pragma once

#include <cstdint>

#include "flood.hpp"

namespace thalweg::flow::detail {

/// The second stage of routing across flats: the distances of the seam cells. A job is a tile and a field. Each first
/// floods from its seeds; after that, only tiles to which a neighbour has found a shorter way flood again, from there.
struct RelaxFlats {
  static constexpr int threads = FlatMap::side;

  struct Local {
    Flood flood;
    std::uint32_t woken;  // a bit for each of the 3 x 3 tiles around this one
    JobQueue::Turn turn;
  };

  FlatMap map;
  /// With 0, each job runs once, from its seeds and all its distances. Otherwise the crews serve the queue.
  std::uint64_t patience = 0;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t item) const {
    while (patience == 0 || map.queue.await(crew, local.turn)) {
      visit(crew, local, patience == 0 ? static_cast<std::uint32_t>(item) : local.turn.job);
      if (patience == 0) return;
      map.queue.finish(crew, local.turn, patience);
    }
  }

 private:
  /// Calls `body(side, number, position, bank)` for the tile's slots. A team's thread reads all its banks at once.
  template <class Crew, class Wanted, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_bank(Crew const& crew, Tile const& tile, std::int64_t const* distances,
                                             Wanted const& wanted, Body const& body) const {
    if constexpr (Crew::alone) {
      map.tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
        if (wanted(number, i)) body(side, number, i, Bank::read(distances, side, i));
      });
    } else {
      crew.each(FlatMap::side, [&](int i) {
        Bank banks[side_count];
        auto const each_side = [&](auto const& action) {
          unroll<side_count>([&](auto number) {
            if (Side const side = map.tiling.side(tile, number); i < side.length && wanted(number, i))
              action(side, number);
          });
        };
        each_side([&](Side const& side, int number) { banks[number] = Bank::read(distances, side, i); });
        each_side([&](Side const& side, int number) { body(side, number, i, banks[number]); });
      });
    }
  }

  template <class Crew>
  KOKKOS_FUNCTION void visit(Crew const& crew, Local& local, std::uint32_t job) const {
    auto const which = static_cast<int>(job % field::count);
    if (!map.has_flats[job / field::count]) return;
    Tile const tile = map.tiling.tile(job / field::count);
    Flood& flood = local.flood;
    std::int64_t* const distances = map.distances_of(which);
    bool const is_first = patience == 0;

    if constexpr (Crew::alone) {
      map.tiling.each_side(tile, [&](Side const& side, int) {
        prefetch(distances + side.own, side.length * std::int64_t{sizeof(*distances)});
        prefetch(distances + side.facing, side.length * std::int64_t{sizeof(*distances)});
      });
    }
    flood.load(crew, map, tile, which, is_first);
    if (crew.rank() == 0) local.woken = 0;
    bool enters = is_first;
    each_bank(
        crew, tile, distances, [](int, int) { return true; },
        [&](Side const&, int number, int i, Bank const& bank) {
          std::int64_t const known = is_first && bank.own != FlatMap::not_flat ? bank.own : Flood::never;
          enters |= (flood.times[number][i] = lesser(known, bank.shorter_entry())) != Flood::never;
        });
    if (!crew.any(enters)) return;
    flood.run<false>(crew, tile);
    crew.sync();

    std::uint32_t woken = 0;
    each_bank(
        crew, tile, distances, [&](int number, int i) { return flood.times[number][i] != Flood::never; },
        [&](Side const& side, int number, int i, Bank const& bank) {
          std::int64_t const arrival = flood.times[number][i];
          if (arrival >= bank.own) return;
          Atomics::post(distances + side.own + i, arrival);
          if (side.on_rim) return;
          for (int j = i - 1; j <= i + 1; ++j) {
            if (bank.facing[j - i + 1] <= arrival + 1) continue;
            int const over = 2 * (number % 2);
            int const along = j < 0 ? 0 : j < side.length ? 1 : 2;
            woken |= 1U << (side.horizontal ? 3 * over + along : 3 * along + over);
          }
        });
    if (woken != 0) Atomics::set_bits(&local.woken, woken);
    crew.sync();
    crew.each(9, [&](int i) {
      if ((local.woken >> i & 1U) == 0) return;
      int const other = map.tiling.index_beside(tile, i / 3 - 1, i % 3 - 1);
      map.queue.call(static_cast<std::uint32_t>(field::count * other + which));
    });
    crew.sync();
  }
};

}  // namespace thalweg::flow::detail
