#pragma once

#include <cstdint>

#include "flood.hpp"

namespace thalweg::flow::detail {

/// The last stage of routing across flats: floods a tile from its seeds and its seams, and applies the flat rule to a
/// row's 64 cells at once. Neighbours' distances differ by at most 1, so the rule needs them only modulo 4.
template <class Direction>
struct DirectFlats {
  using Word = Flood::Word;
  static constexpr int side = FlatMap::side;
  static constexpr int threads = side;
  static constexpr int pitch = side + 8;  // keeps each row's words aligned, and in other banks than the next row's

  // A cell's state has two bits for each field, and this one if it is flat and drains.
  static constexpr int drains_bit = 2 * field::count;
  static constexpr int state_bits = drains_bit + 1;

  struct Local {
    /// For the cell to the left, the cell itself and that to the right: each bit of the state, from row -1 on.
    Word states[3][state_bits][side + 2];
    alignas(8) std::uint8_t halo[side_count][pitch + 8];  // the states across each side, from position -8 on
    union {
      Flood flood;
      struct {
        Word ways[3][side];  // the bits of the chosen directions
        alignas(8) std::uint8_t bytes[side * pitch];
      } chosen;
    };
  };

  Grid<Direction> directions;
  Frame frame;
  FlatMap map;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    if (!map.has_flats[index]) return;
    Tile const tile = map.tiling.tile(index);
    read_halo(crew, local, tile);
    unroll<1>(0, field::count, [&](int which) { flood(crew, local, tile, which); });
    look_sideways(crew, local, tile);
    crew.template each_cell<side>(1, [&](int, int row) { choose(local, row); });
    crew.each(tile.rows, [&](int row) { spell_out(local, tile, row); });
    crew.sync();
    each_in_window<side>(crew, directions, tile.top, tile.left, tile.rows, [&](int r, int c, Direction& direction) {
      auto const chosen = static_cast<std::int8_t>(local.chosen.bytes[r * pitch + c]);
      if constexpr (Crew::alone) {  // which vectorises
        Direction const before = direction;
        direction = chosen != no_flow ? chosen : before;
      } else if (chosen != no_flow) {
        direction = chosen;
      }
    });
  }

 private:
  template <class Crew>
  KOKKOS_FUNCTION void read_halo(Crew const& crew, Local& local, Tile const& tile) const {
    crew.each(sizeof(local.halo), [&](int i) { local.halo[i / (pitch + 8)][i % (pitch + 8)] = 0; });
    crew.sync();
    map.tiling.each_side(tile, [&](Side const& along, int number) {
      crew.each(along.length + 2, [&](int i) {
        int const position = i - 1;
        if (!along.faces(position)) return;
        std::int64_t const low = map.distances_of(field::low)[along.slot_facing(position)];
        std::int64_t const high = map.distances_of(field::high)[along.slot_facing(position)];
        if (low == FlatMap::not_flat || low == FlatMap::unreached) return;
        static_assert(FlatMap::unreached % 4 == 0, "a flat with no higher ground has high = 0");
        auto const state =
            static_cast<std::uint8_t>(1U << drains_bit | (high & 3) << 2 * field::high | (low & 3) << 2 * field::low);
        // The corners are kept with the left and right sides.
        bool const is_corner = position < 0 || position == along.length;
        if (is_corner && along.horizontal) {
          local.halo[position < 0 ? 2 : 3][8 + along.line + along.outward] = state;
        } else if (!is_corner || along.on_rim) {
          local.halo[number][8 + position] = state;
        }
      });
    });
  }

  template <class Crew>
  KOKKOS_FUNCTION void flood(Crew const& crew, Local& local, Tile const& tile, int which) const {
    Flood& flood = local.flood;
    flood.load(crew, map, tile, which, true);
    crew.each(side, [&](int i) {
      unroll<side_count>([&](auto number) {
        Side const along = map.tiling.side(tile, number);
        std::int64_t const distance = i < along.length ? map.distances_of(which)[along.own + i] : FlatMap::not_flat;
        if (distance != FlatMap::not_flat) flood.times[number][i] = distance;
      });
    });
    crew.sync();
    flood.run<true>(crew, tile);
    crew.sync();

    UndrainedTally undrained;
    crew.each(side, [&](int row) {
      for (int bit = 0; bit < 2; ++bit) local.states[1][2 * which + bit][row + 1] = flood.low_bits[bit][row];
      if (which != field::low) return;
      local.states[1][drains_bit][row + 1] =
          row < tile.rows ? map.plane_of(tile, plane::flat)[row] & ~flood.open[row] : 0;
      for (Word rest = flood.open[row]; rest != 0; rest &= rest - 1) {
        undrained.count(frame.key(tile.top + row, tile.left + bits::trailz(rest)));
      }
    });
    undrained.add_to(*map.undrained);
    crew.sync();
  }

  /// Completes `states` from those of the tile's own cells and the halo.
  template <class Crew>
  KOKKOS_FUNCTION static void look_sideways(Crew const& crew, Local& local, Tile const& tile) {
    crew.each(2 * state_bits, [&](int i) {
      int const number = i / state_bits;
      Word word = 0;
      unroll<side / 8>([&](auto k) {
        word |= gather_bits(load_eight(local.halo[number] + 8 + 8 * k) >> i % state_bits) << (8 * k);
      });
      local.states[1][i % state_bits][number * (tile.rows + 1)] = word;
      if (number == 1 && tile.rows < side) local.states[1][i % state_bits][side + 1] = 0;
    });
    crew.sync();
    crew.each(side + 2, [&](int i) {
      unroll<state_bits>([&](auto bit) {
        Word const own = local.states[1][bit][i];
        local.states[0][bit][i] = own << 1U | (Word{local.halo[2][7 + i]} >> bit & 1U);
        local.states[2][bit][i] = own >> 1U | (Word{local.halo[3][7 + i]} >> bit & 1U) << (tile.columns - 1);
      });
    });
    crew.sync();
  }

  /// The neighbour that drains and has the least 2 low - high. Of equals, the first straight one wins.
  KOKKOS_FORCEINLINE_FUNCTION void choose(Local& local, int row) const {
    Word best[3] = {~Word{0}, ~Word{0}, ~Word{0}};  // the bits of a score from 0 to 6, or 7 for no neighbour
    Word way[3] = {};
    unroll<8>([&](auto rank) {
      constexpr int direction = 2 * rank % 8 + rank / 4;
      auto const other = [&](int bit) {
        return local.states[1 + frame.across(direction)][bit][row + 1 + frame.down(direction)];
      };
      auto const own = [&](int bit) { return local.states[1][bit][row + 1]; };
      auto const differs = [&](int which) { return other(2 * which) ^ own(2 * which); };
      auto const if_so_falls = [&](int which) { return other(2 * which + 1) ^ own(2 * which + 1) ^ own(2 * which); };
      Word const low_stays = ~differs(field::low);
      Word const low_rises = differs(field::low) & ~if_so_falls(field::low);
      Word const high_falls = differs(field::high) & if_so_falls(field::high);
      Word const score[3] = {~differs(field::high), low_stays ^ high_falls, low_rises | (low_stays & high_falls)};
      Word is_less = 0;
      unroll<3>([&](auto bit) { is_less = (~score[bit] & best[bit]) | (is_less & (~score[bit] | best[bit])); });
      is_less &= other(drains_bit);
      unroll<3>([&](auto bit) {
        best[bit] ^= (best[bit] ^ score[bit]) & is_less;
        way[bit] = (direction >> bit & 1) != 0 ? way[bit] | is_less : way[bit] & ~is_less;
      });
    });
    unroll<3>([&](auto bit) { local.chosen.ways[bit][row] = way[bit]; });
  }

  /// Writes a row's directions as bytes. The cells beside a drain flow into it instead.
  KOKKOS_FORCEINLINE_FUNCTION void spell_out(Local& local, Tile const& tile, int row) const {
    Word const seeds = map.plane_of(tile, plane::seeds + field::low)[row];
    Word const drains = local.states[1][drains_bit][row + 1];
    Word way[3];
    unroll<3>([&](auto bit) {
      way[bit] = (local.chosen.ways[bit][row] & ~seeds) | (map.plane_of(tile, plane::direction + bit)[row] & seeds);
    });
    unroll<1>(0, side / 8, [&](int k) {
      auto const eight = [&](Word word) { return spread_bits(word >> (8 * k)); };
      store_eight(local.chosen.bytes + row * pitch + 8 * k,
                  eight(way[0]) | eight(way[1]) << 1U | eight(way[2]) << 2U | eight(~drains) * 0xFFU);
    });
  }
};

}  // namespace thalweg::flow::detail
