#pragma once

#include <cstdint>

#include "flood.hpp"

namespace thalweg::flow::detail {

/// The second stage of routing across flats: the distances of the seam cells. Each tile floods from its seeds;
/// after that, only tiles to which a neighbour has found a shorter way flood again, from there.
struct RelaxFlats {
  static constexpr int threads = FlatMap::side;
  /// A round with at most this many jobs is not worth a launch, so one crew runs it.
  static constexpr std::uint32_t few_jobs = 2;

  struct Local {
    Flood flood;
    std::uint32_t woken;  // a bit for each of the 3 x 3 tiles around this one
  };

  FlatMap map;
  std::int64_t round = 0;
  bool in_turn = false;

  /// Runs the `jobs` that wait for `round`, and all that they lead to. Round 0 has every job.
  template <Mode M, class Exec>
  [[gnu::noinline]] void solve(Exec const& exec, Slabs const& slabs, std::int64_t jobs) {
    while (jobs > 0) {
      in_turn = round > 0 && jobs <= few_jobs;
      launch_crews<M>(exec, "thalweg::flow::route::relax", in_turn ? 1 : jobs, slabs, *this);
      auto const tally = read_back(exec, map.tally);
      round = tally.round;
      jobs = tally.waiting[round % 3];
    }
  }

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t item) const {
    std::int64_t now = round;
    std::int64_t first = item;
    std::int64_t count = in_turn ? map.tally->waiting[now % 3] : 1;
    do {
      for (std::int64_t i = first; i < first + count; ++i) {
        visit(crew, local, now == 0 ? static_cast<std::uint32_t>(i) : Atomics::peek(map.jobs_of(now) + i), now);
      }
      if (item == 0 && crew.rank() == 0) {
        map.tally->waiting[(now + 2) % 3] = 0;
        map.tally->round = now + 1;
      }
      if (!in_turn) return;
      crew.sync();
      count = Atomics::peek(map.tally->waiting + ++now % 3);
    } while (count > 0 && count <= few_jobs);
  }

  /// The distance at which the flood crosses the seam into a cell, if that is shorter than the cell's own.
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t shorter_entry(std::int64_t const* distances, Side const& side,
                                                                int i) {
    std::int64_t const own = Atomics::peek(distances + side.own + i);
    auto nearest = static_cast<std::uint64_t>(Flood::never);  // as an unsigned number, not_flat exceeds every distance
    for (std::int64_t const distance : read_facing(distances, side, i).distances) {
      nearest = lesser(nearest, static_cast<std::uint64_t>(distance));
    }
    std::int64_t const entry = static_cast<std::int64_t>(nearest) + 1;
    return entry < own ? entry : Flood::never;
  }

 private:
  template <class Crew>
  KOKKOS_FUNCTION void visit(Crew const& crew, Local& local, std::uint32_t job, std::int64_t now) const {
    auto const which = static_cast<int>(job % field::count);
    if (!map.has_flats[job / field::count]) return;
    Tile const tile = map.tiling.tile(job / field::count);
    Flood& flood = local.flood;
    std::int64_t* const distances = map.distances_of(which);

    if constexpr (Crew::alone) {
      map.tiling.each_side(tile, [&](Side const& side, int) {
        prefetch(distances + side.own, side.length * std::int64_t{sizeof(*distances)});
        prefetch(distances + side.facing, side.length * std::int64_t{sizeof(*distances)});
      });
    }
    flood.load(crew, map, tile, which, now == 0);
    if (crew.rank() == 0) local.woken = 0;
    map.tiling.each_side(tile, [&](Side const& side, int number) {
      crew.each(FlatMap::side, [&](int i) {
        flood.times[number][i] = i < side.length ? shorter_entry(distances, side, i) : Flood::never;
      });
    });
    crew.sync();
    flood.run<false>(crew, tile);
    crew.sync();

    std::uint32_t woken = 0;
    map.tiling.each_slot(crew, tile, [&](Side const& side, int number, int i) {
      std::int64_t const arrival = flood.times[number][i];
      if (arrival == Flood::never || arrival >= Atomics::peek(distances + side.own + i)) return;
      Atomics::post(distances + side.own + i, arrival);
      if (side.on_rim) return;
      Facing const facing = read_facing(distances, side, i);
      for (int j = i - 1; j <= i + 1; ++j) {
        if (facing.distances[j - i + 1] <= arrival + 1) continue;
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
      map.queue(static_cast<std::uint32_t>(field::count * other + which), now + 1);
    });
    crew.sync();
  }

  struct Facing {
    std::int64_t distances[3];
  };

  /// The three cells across the seam that touch position i.
  KOKKOS_FORCEINLINE_FUNCTION static Facing read_facing(std::int64_t const* distances, Side const& side, int i) {
    Facing facing;
    unroll<3>([&](auto k) {
      int const j = i - 1 + k;
      facing.distances[k] = side.faces(j) ? Atomics::peek(distances + side.slot_facing(j)) : FlatMap::not_flat;
    });
    return facing;
  }
};

}  // namespace thalweg::flow::detail
