#pragma once

#include <cstdint>

#include "../terrain.hpp"
#include "map.hpp"

namespace thalweg::flow::detail {

/// The first stage of routing across flats: finds a tile's flat cells, and those where each flood starts.
template <class Height, class Direction>
struct SeedFlats {
  static constexpr int threads = tile_sizes::team_threads;
  static constexpr int side = FlatMap::side;
  static constexpr int pitch = side + 4;    // whether a neighbour is flat depends on its neighbours
  static constexpr std::uint8_t stuck = 8;  // a trait of cells with no receiver

  struct Local {
    Height heights[(side + 2) * pitch];  // from the second row on
    union {
      std::uint8_t traits[pitch * pitch];
      alignas(8) std::uint8_t codes[side * side];  // a bit for each plane
    };
    std::uint8_t kinds[pitch * pitch];
  };

  Grid<Height const> heights;
  Grid<Direction const> directions;
  OutletRule outlets;
  Ranks ranks;
  FlatMap map;
  Halo<Height> halo_heights{};
  Halo<std::uint8_t> halo_traits{};  ///< of which only flat cells are `stuck`

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = map.tiling.tile(index);
    bool const has_flats = classify(crew, local, tile);
    if (crew.rank() == 0) map.has_flats[index] = has_flats;
    if (crew.rank() == 0 && index == 0) *map.undrained = {};
    map.tiling.each_slot(crew, tile, [&](Side const& along, int, int position) {
      bool const is_flat = local.kinds[at(along.row(position), along.column(position))] == flat;
      for (int which = 0; which < field::count; ++which) {
        map.distances_of(which)[along.own + position] = is_flat ? FlatMap::unreached : FlatMap::not_flat;
      }
    });
    if (has_flats) write_planes(crew, local, tile);
  }

 private:
  // Kinds of cell.
  static constexpr std::uint8_t missing = 0;
  static constexpr std::uint8_t draining = 1;
  static constexpr std::uint8_t flat = 2;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int at(int row, int column) { return (row + 2) * pitch + column + 2; }

  /// Sets the kinds of the tile's cells and their neighbours. True if any is flat.
  template <class Crew>
  KOKKOS_FUNCTION bool classify(Crew const& crew, Local& local, Tile const& tile) const {
    int const top = tile.top - 2;
    int const left = tile.left - 2;
    bool sees_outlets = outlets.has_marks();
    auto const put = [&](int r, int c, Direction direction) {
      if constexpr (!Crew::alone) sees_outlets |= direction == no_data;
      std::uint8_t const present = direction == no_flow ? trait::valid | stuck : trait::valid;
      local.traits[r * pitch + c] = direction == no_data ? outlets.missing : present;
    };
    auto const put_off_grid = [&](int r, int c) {
      sees_outlets = true;
      local.traits[r * pitch + c] = halo_traits.at(top + r, left + c, outlets.off_grid);
    };
    each_in_window<pitch>(crew, directions, top, left, tile.rows + 4, put,
                          wrapping(directions, top, left, put, put_off_grid));
    outlets.each_mask([&](Grid<std::uint8_t const> const& mask) {
      crew.sync();
      auto const mark = [&](int r, int c, std::uint8_t is_marked) {
        local.traits[r * pitch + c] |= is_marked != 0 ? trait::marked : 0;
      };
      each_in_window<pitch>(crew, mask, top, left, tile.rows + 4, mark,
                            wrapping(mask, top, left, mark, [](int, int) {}));
    });
    sees_outlets = Crew::alone || crew.any(sees_outlets);
    std::uint8_t seen = 0;
    crew.each((tile.rows + 2) * pitch - 2, [&](int i) {
      std::uint8_t const* const traits = local.traits + at(-1, -1) + i;
      bool const is_flat = ((*traits & stuck) != 0) & !(sees_outlets && OutletRule::is_outlet(traits, pitch));
      std::uint8_t const kind = is_flat ? flat : *traits & trait::valid;
      local.kinds[at(-1, -1) + i] = kind;
      seen |= kind;
    });
    return crew.any((seen & flat) != 0);
  }

  template <class Crew>
  KOKKOS_FUNCTION void write_planes(Crew const& crew, Local& local, Tile const& tile) const {
    auto const height_at = [&](int cell) -> Height& { return local.heights[cell - pitch]; };
    int const top = tile.top - 1;
    int const left = tile.left - 1;
    auto const put = [&](int r, int c, Height height) { height_at(at(r - 1, c - 1)) = height; };
    each_in_window<side + 2>(
        crew, heights, top, left, tile.rows + 2, put,
        wrapping(heights, top, left, put, [&](int r, int c) { put(r, c, halo_heights.at(top + r, left + c, 0)); }));
    crew.sync();
    Ranks const order = ranks;
    crew.template each_cell<side>(tile.rows, [&](int r, int c) {
      int const cell = at(r, c);
      if constexpr (!Crew::alone) {  // most cells are on dry land, or amid a flat
        std::uint8_t around = local.kinds[cell] & flat;
        local.codes[r * side + c] = around != 0 ? 1U << plane::flat : 0;
        if (around == 0) return;
        unroll<8>([&](auto k) { around &= local.kinds[cell + Frame{}.offset(k, pitch)]; });
        if (around != 0) return;
      }
      std::uint8_t way_out = 0xFF;
      std::uint8_t shore = missing;
      unroll<8>([&](auto k) {
        int const other = cell + Frame{}.offset(k, pitch);
        // No valid neighbour of a flat cell is lower, and no missing one is level with it.
        std::uint8_t const unlevel = height_at(other) == height_at(cell) ? 0 : 0xFF;
        std::uint8_t const kind = local.kinds[other];
        std::uint8_t const no_drain = unlevel | (kind == draining ? 0 : 0xFF);
        way_out = lesser<std::uint8_t>(way_out, order.of_step[k] | no_drain);
        shore |= kind & unlevel;
      });
      std::uint8_t const low = way_out != 0xFF ? 1U << (plane::seeds + field::low) : 0U;
      std::uint8_t const high = shore != missing ? 1U << (plane::seeds + field::high) : 0U;
      std::uint8_t const code = 1U << plane::flat | high | low | (way_out & Ranks::direction_mask);
      local.codes[r * side + c] = code & (local.kinds[cell] == flat ? 0xFF : 0);
    });
    crew.sync();
    std::uint64_t* const planes = map.plane_of(tile, 0);
    std::uint64_t const in_tile = ~std::uint64_t{0} >> (side - tile.columns);
    crew.each(tile.rows, [&](int row) {
      std::uint64_t words[plane::count] = {};
      unroll<1>(0, side / 8, [&](int k) {
        std::uint64_t const eight = load_eight(local.codes + row * side + 8 * k);
        unroll<plane::count>([&](auto which) { words[which] |= gather_bits(eight >> which) << (8 * k); });
      });
      unroll<plane::count>([&](auto which) { planes[which * tile.rows + row] = words[which] & in_tile; });
    });
  }
};

}  // namespace thalweg::flow::detail
