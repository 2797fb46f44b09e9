#pragma once

#include <cstdint>

#include "../../../bits/scalar.hpp"
#include "../terrain.hpp"
#include "basin_map.hpp"

namespace thalweg::flow::detail {

/// Divides a tile into basins, by following each cell down to a pit or an outlet, and lists the passes between them.
template <class Height, Mode M>
struct DescendToPits {
  using Map = BasinMap<Height, M>;
  using Tiles = typename Map::Tiles;
  using Level = typename Map::Level;
  using Id = std::uint16_t;
  using TilePass = Pass<Id, Level>;
  static constexpr int width = Tiles::tile_columns;
  static constexpr int cells = Tiles::tile_rows * width;
  static constexpr int max_passes_a_cell = 4;
  static constexpr std::uint8_t pit = 0xFF;  // in `other_ways`: no real set of directions has these bits

  struct Surface {
    Level levels[Tiles::area];
    std::uint8_t traits[Tiles::area];
  };
  struct Basins {
    Level spill[Map::max_basins];
    Level lowest[Map::max_basins];
    std::uint32_t target[Map::max_basins];
    Id root[Map::max_basins];
    Id node[Map::max_basins];
    Id linked[Map::max_basins];
  };
  struct Local {
    union {
      Surface surface;
      Basins basins;  // once the passes are listed
    };
    Id labels[Tiles::area + Map::max_basins];  // a lower cell, or a basin's number plus `area`
    alignas(8) std::uint8_t other_ways[cells];
    TilePass passes[M == Mode::solo ? max_passes_a_cell * cells : 1];
    std::uint32_t basin_count, node_count, node_offset, first_pass;
  };

  Grid<Height const> heights;
  Nodata<Height> nodata;
  OutletRule outlets;

  /// Writes each cell's basin, and this thread's share of the passes, whose number it returns.
  template <class Crew>
  KOKKOS_FUNCTION int operator()(Crew const& crew, Local& local, Tile const& tile, Grid<Id> const& basins,
                                 TilePass* passes) const {
    if (load(crew, local, tile)) {
      descend<false>(crew, local, tile);
    } else if constexpr (!Crew::alone) {
      descend<true>(crew, local, tile);
    }
    label(crew, local, tile, basins);
    return list_passes(crew, local, tile, passes);
  }

 private:
  static constexpr std::uint8_t in_tile = 8;  // a trait of the valid cells outside the halo

  /// False if a team's tile is *plain*: whole, and with no nodata or outlet in sight.
  template <class Crew>
  KOKKOS_FUNCTION bool load(Crew const& crew, Local& local, Tile const& tile) const {
    auto& surface = local.surface;
    bool has_more = Crew::alone || outlets.has_marks();
    auto const put_beyond = [&](int r, int c, std::uint8_t traits) {
      has_more = true;
      surface.levels[r * Tiles::pitch + c] = 0;
      surface.traits[r * Tiles::pitch + c] = traits;
    };
    each_in_window<Tiles::pitch>(
        crew, heights, tile.top - 1, tile.left - 1, tile.rows + 2,
        [&](int r, int c, Height height) {
          surface.levels[r * Tiles::pitch + c] = Levels<Height>::of(height);
          surface.traits[r * Tiles::pitch + c] = nodata.marks(height) ? outlets.missing : in_tile;
          if constexpr (!Crew::alone) has_more |= nodata.marks(height);
        },
        wrapping(
            heights, tile.top - 1, tile.left - 1,
            [&](int r, int c, Height height) { put_beyond(r, c, nodata.marks(height) ? outlets.missing : 0); },
            [&](int r, int c) { put_beyond(r, c, outlets.off_grid); }));
    if (crew.rank() == 0) {
      local.basin_count = Map::first_pit;
      local.node_count = 0;
      for (int basin : {ocean, Map::hole}) local.labels[Tiles::area + basin] = static_cast<Id>(Tiles::area + basin);
    }
    crew.sync();
    auto const exclude = [&](int at) {
      surface.traits[at] &= ~in_tile;
      local.labels[at] = Tiles::area + Map::hole;
    };
    crew.each_on_edge(Tiles::pitch, [&](int c) {
      exclude(c);
      exclude(Tiles::at(tile.rows, c - 1));
    });
    crew.each_on_edge(tile.rows, [&](int r) {
      exclude(Tiles::at(r, -1));
      exclude(Tiles::at(r, width));
    });
    outlets.each_mask([&](Grid<std::uint8_t const> const& mask) {
      each_in_window<width>(crew, mask, tile.top, tile.left, tile.rows, [&](int r, int c, std::uint8_t mark) {
        surface.traits[Tiles::at(r, c)] |= mark != 0 ? trait::marked : 0;
      });
    });
    return crew.any(has_more);
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int step(int direction) {
    return Frame{}.offset(direction % 8, Tiles::pitch);
  }

  /// The neighbours that lie below the cell and below every neighbour that they touch, one bit each. Any other
  /// lower neighbour leads down to one of these without climbing. Ties go to the earlier cell.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint8_t ways_down(Surface const& surface, int at, std::uint8_t usable) {
    using Bits = std::uint8_t;
    auto const below = [&](int a, int b) {
      Level const first = surface.levels[at + a];
      Level const second = surface.levels[at + b];
      return a < b ? first <= second : first < second;
    };
    auto const turn = [](Bits ring, int by) { return static_cast<Bits>(ring << by | ring >> (8 - by)); };
    std::uint32_t order = 0;
    unroll<8>([&](auto k) {
      order |= below(step(k), 0) ? 1U << k : 0U;
      order |= below(step(k), step(k + 1)) ? 0x100U << k : 0U;
      if (k % 2 == 0) order |= below(step(k), step(k + 2)) ? 0x10000U << k : 0U;
    });
    Bits const below_next = (static_cast<Bits>(order >> 8U) & usable) | ~turn(usable, 7);
    Bits const below_second = (static_cast<Bits>(order >> 16U) & usable) | ~turn(usable, 6);
    Bits const diagonals = 0b10101010;
    return usable & static_cast<Bits>(order) & below_next & ~turn(below_next, 1) &
           (diagonals | (below_second & ~turn(below_second, 2)));
  }

  /// Sends each cell down one way, or to the ocean. Its other ways down are the only passes that matter.
  template <bool IsPlain, class Crew>
  KOKKOS_FUNCTION void descend(Crew const& crew, Local& local, Tile const& tile) const {
    crew.template each_cell<width>(tile.rows, [&](int r, int c) {
      int const at = Tiles::at(r, c);
      std::uint8_t const* const traits = local.surface.traits + at;
      std::uint8_t usable = 0;
      if constexpr (IsPlain) {
        usable = static_cast<std::uint8_t>((r == 0               ? 0xF1U
                                            : r == tile.rows - 1 ? 0x1FU
                                                                 : 0xFFU) &
                                           (c == 0           ? 0x7CU
                                            : c == width - 1 ? 0xC7U
                                                             : 0xFFU));
      } else {
        unroll<8>(
            [&](auto k) { usable |= (traits[step(k)] & in_tile) != 0 ? std::uint8_t{1U << k} : std::uint8_t{0}; });
      }
      std::uint8_t const ways = ways_down(local.surface, at, usable);
      bool const valid = IsPlain || (*traits & in_tile) != 0;
      bool const outlet = !IsPlain && OutletRule::is_outlet(traits, Tiles::pitch);
      std::int16_t first = 0;
      if constexpr (Crew::alone) {  // which vectorises
        unroll<8>([&](auto k) { first = (ways & (0x80U >> k)) != 0 ? static_cast<std::int16_t>(step(7 - k)) : first; });
      } else if (ways != 0) {
        first = static_cast<std::int16_t>(step(bits::trailz(unsigned{ways})));
      }
      Id const drained = outlet ? Id{Tiles::area + ocean} : static_cast<Id>(at + first);
      std::uint8_t const rest = ways == 0 ? pit : static_cast<std::uint8_t>(ways & (ways - 1));
      std::uint8_t const others = outlet ? ways : rest;
      local.labels[at] = valid ? drained : Id{Tiles::area + Map::hole};
      local.other_ways[r * width + c] = valid ? others : 0;
    });
    crew.sync();
  }

  /// Shares out `body(cell, bit)` over the bits that `select` leaves of each eight bytes of other_ways.
  template <class Crew, class Select, class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void each_bit(Crew const& crew, Local const& local, Tile const& tile,
                                                   Select const& select, Body const& body) {
    crew.each(tile.rows * width / 8, [&](int word) {
      std::uint64_t const bytes = load_eight(local.other_ways + 8 * word);
      int const first = Tiles::at(8 * word / width, 8 * word % width);
      // Adjacent ways down never both count, so two low bits mean a pit.
      for (auto rest = select(bytes, bytes & bytes >> 1U & 0x0101010101010101U); rest != 0; rest &= rest - 1) {
        int const bit = bits::trailz(rest);
        body(first + bit / 8, bit % 8);
      }
    });
  }

  template <class Crew>
  KOKKOS_FUNCTION void label(Crew const& crew, Local& local, Tile const& tile, Grid<Id> const& basins) const {
    each_bit(
        crew, local, tile, [](std::uint64_t, std::uint64_t pits) { return pits; },
        [&](int at, int) {
          auto const basin = static_cast<Id>(Tiles::area + Crew::add(&local.basin_count, 1U));
          local.labels[at] = local.labels[basin] = basin;
        });
    crew.sync();
    point_at_roots<Tiles::area>(crew, local.labels, (tile.rows + 2) * Tiles::pitch,
                                [](Id label) { return label >= Tiles::area; });
    each_in_window<width>(crew, basins, tile.top, tile.left, tile.rows,
                          [&](int r, int c, Id& basin) { basin = local.labels[Tiles::at(r, c)] - Tiles::area; });
  }

  template <class Crew>
  KOKKOS_FUNCTION int list_passes(Crew const& crew, Local const& local, Tile const& tile, TilePass* passes) const {
    int count = 0;
    [[maybe_unused]] TilePass last{};
    each_bit(
        crew, local, tile, [](std::uint64_t ways, std::uint64_t pits) { return ways & ~(pits * pit); },
        [&](int at, int direction) {
          TilePass const pass{static_cast<Id>(local.labels[at] - Tiles::area),
                              static_cast<Id>(local.labels[at + step(direction)] - Tiles::area),
                              local.surface.levels[at]};
          if constexpr (Crew::alone) {
            passes[count] = pass;
            count += pass.a != pass.b;
          } else if (pass.a != pass.b) {  // of several in a row between two basins, only the lowest matters
            TilePass const own{lesser(pass.a, pass.b), greater(pass.a, pass.b), pass.level};
            bool const repeats = own.a == last.a && own.b == last.b;
            last = {own.a, own.b, repeats ? lesser(last.level, own.level) : own.level};
            count += !repeats;
            passes[count - 1] = last;
          }
        });
    return count;
  }
};

}  // namespace thalweg::flow::detail
