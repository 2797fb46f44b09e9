#pragma once

#include <cstdint>

#include "flood.hpp"

namespace thalweg::flow::detail {

/// The last stage of routing across flats: floods a tile from its seeds and its seams, and applies the flat rule.
/// Neighbours' distances differ by at most 1, so the rule needs them only modulo 4.
template <class Direction>
struct DirectFlats {
  using Tiles = FlatMap::Tiles;
  static constexpr int side = FlatMap::side;
  static constexpr int threads = side;
  static constexpr int pitch = side + 8;  // keeps each row's words aligned

  struct Local {
    Flood flood;
    alignas(8) std::uint8_t states[(side + 2) * pitch + 16];
    alignas(8) std::uint8_t chosen[side * side];
  };

  Grid<Direction> directions;
  Frame frame;
  Ranks ranks;
  FlatMap map;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    if (!map.has_flats[index]) return;
    Tile const tile = map.tiling.tile(index);
    crew.each(sizeof(local.states), [&](int i) { local.states[i] = 0; });
    crew.sync();
    unroll<1>(0, field::count, [&](int which) { flood(crew, local, tile, which); });
    read_halo(crew, local, tile);
    crew.sync();

    Ranks const order = ranks;
    crew.template each_cell<side>(
        tile.rows, [&](int r, int c) { local.chosen[r * side + c] = downhill(local.states + at(r, c), order); });
    crew.sync();
    turn_to_drains(crew, local, tile);
    crew.sync();
    each_in_window<side>(crew, directions, tile.top, tile.left, tile.rows, [&](int r, int c, Direction& direction) {
      auto const chosen = static_cast<std::int8_t>(local.chosen[r * side + c]);
      Direction const before = direction;
      direction = chosen != no_flow ? chosen : before;
    });
  }

 private:
  // A cell's state has two bits for each field, and this one if it is flat and drains.
  static constexpr int drains_bit = 2 * field::count;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int at(int row, int column) { return (row + 1) * pitch + column + 8; }

  template <class Crew>
  KOKKOS_FUNCTION void flood(Crew const& crew, Local& local, Tile const& tile, int which) const {
    Flood& flood = local.flood;
    flood.load(crew, map, tile, which, true);
    map.tiling.each_side(tile, [&](Side const& along, int number) {
      crew.each(side, [&](int i) {
        std::int64_t const distance = i < along.length ? map.distances_of(which)[along.own + i] : FlatMap::not_flat;
        flood.times[number][i] = distance == FlatMap::not_flat ? Flood::never : distance;
      });
    });
    crew.sync();
    flood.run<true>(crew, tile);
    crew.sync();

    UndrainedTally undrained;
    crew.each(tile.rows, [&](int row) {
      Flood::Word const flats = map.plane_of(tile, plane::flat)[row];
      Flood::Word const drains = which == field::low ? flats & ~flood.open[row] : 0;
      unroll<1>(0, flats == 0 ? 0 : side / 8, [&](int k) {
        auto const eight = [&](Flood::Word word) { return spread_bits(word >> (8 * k)); };
        std::uint8_t* const states = local.states + at(row, 8 * k);
        std::uint64_t const distances = eight(flood.low_bits[0][row]) | eight(flood.low_bits[1][row]) << 1U;
        store_eight(states, load_eight(states) | distances << (2 * which) | eight(drains) << drains_bit);
      });
      for (Flood::Word rest = which == field::low ? flood.open[row] : 0; rest != 0; rest &= rest - 1) {
        undrained.count(frame.key(tile.top + row, tile.left + bits::trailz(rest)));
      }
    });
    undrained.add_to(map.tally->undrained);
    crew.sync();
  }

  template <class Crew>
  KOKKOS_FUNCTION void read_halo(Crew const& crew, Local& local, Tile const& tile) const {
    map.tiling.each_side(tile, [&](Side const& along, int) {
      int const line = along.line + along.outward;
      crew.each(along.length + 2, [&](int i) {
        int const position = i - 1;
        bool const corner = position < 0 || position == along.length;
        if (!along.faces(position) || (corner && !along.horizontal && !along.on_rim)) return;
        std::int64_t const low = map.distances_of(field::low)[along.slot_facing(position)];
        std::int64_t const high = map.distances_of(field::high)[along.slot_facing(position)];
        if (low == FlatMap::not_flat || low == FlatMap::unreached) return;
        static_assert(FlatMap::unreached % 4 == 0, "a flat with no higher ground has high = 0");
        local.states[along.horizontal ? at(line, position) : at(position, line)] =
            static_cast<std::uint8_t>(1U << drains_bit | (high & 3) << 2 * field::high | (low & 3) << 2 * field::low);
      });
    });
  }

  /// The flat neighbour with the least 2 low - high, or no_flow.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint8_t downhill(std::uint8_t const* state, Ranks const& order) {
    using Byte = std::uint8_t;
    auto const unless_it_drains = [](Byte cell) -> Byte { return (cell & 1U << drains_bit) != 0 ? 0 : 0xFF; };
    Byte const own = *state;
    Byte best = 0xFF;
    unroll<8>([&](auto k) {
      Byte const other = state[Frame{}.offset(k, pitch)];
      Byte const low = static_cast<Byte>(other - own + 1) & 0b0011U;                           // 0 to 2
      Byte const high = static_cast<Byte>((own & 0b1100U) - (other & 0b1100U) + 4) & 0b1100U;  // 0, 4 or 8
      auto const score_then_rank = static_cast<Byte>(32 * low + 4 * high + order.of_step[k]);
      best = lesser<Byte>(best, score_then_rank | unless_it_drains(other));
    });
    return (best & Ranks::direction_mask) | unless_it_drains(own);
  }

  /// The cells beside a drain flow into it instead.
  template <class Crew>
  KOKKOS_FUNCTION void turn_to_drains(Crew const& crew, Local& local, Tile const& tile) const {
    crew.each(tile.rows, [&](int row) {
      for (auto rest = map.plane_of(tile, plane::seeds + field::low)[row]; rest != 0; rest &= rest - 1) {
        int const column = bits::trailz(rest);
        std::uint8_t direction = 0;
        unroll<3>([&](auto bit) {
          direction |=
              static_cast<std::uint8_t>((map.plane_of(tile, plane::direction + bit)[row] >> column & 1U) << bit);
        });
        local.chosen[row * side + column] = direction;
      }
    });
  }
};

}  // namespace thalweg::flow::detail
