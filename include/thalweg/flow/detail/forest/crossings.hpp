#pragma once

// Given directions, seen tile by tile: the links inside a tile, and the flows that cross its seams.

#include <cstdint>

#include "../../../raster/detail/launch.hpp"
#include "../../../raster/detail/tile_sizes.hpp"
#include "../../directions.hpp"

namespace thalweg::flow::detail {

/// The first cells, as Frame keys, at which given directions are at fault.
struct Faults {
  std::uint64_t unknown_code = no_cell;
  std::uint64_t loop = no_cell;

  /// `place` is the cell's in the tile's arrays.
  template <class Tiles>
  KOKKOS_FORCEINLINE_FUNCTION void note_loop(Frame frame, Tile const& tile, int place) {
    Atomics::lower(&loop, frame.key(tile.top + place / Tiles::pitch - 1, tile.left + place % Tiles::pitch - 1));
  }

  /// `origin` is the key of this grid's first cell in the grid that the error names.
  void throw_if_any(char const* call, std::uint64_t origin = 0) const {
    if (unknown_code != no_cell) {
      Cell const cell = cell_of_key(origin + unknown_code);
      throw DirectionError(concatenate(call, ": the direction at row ", cell.row, ", column ", cell.column,
                                       " is none of 0 to 7, no_flow (-1) and no_data (-2)"),
                           cell);
    }
    if (loop != no_cell) throw_loop(call, origin + loop);
  }

  [[noreturn]] static void throw_loop(char const* call, std::uint64_t key) {
    Cell const cell = cell_of_key(key);
    throw LoopError(
        concatenate(call, ": the directions run in a loop through row ", cell.row, ", column ", cell.column), cell);
  }
};

/// A slot's heading is the step along the seam, -1 to 1, of the flow that crosses there, or no_crossing.
/// A flow through a tile's corner counts on the horizontal seam, unless it leaves by the left or right rim.
inline constexpr std::int8_t no_crossing = 2;

/// The heading of a cell on a tile's side, or, if `facing`, of the cell across the seam from that position.
/// Each halo cell stands for all that enters the cell straight across from it.
template <class Direction>
KOKKOS_FORCEINLINE_FUNCTION std::int8_t heading_at(Grid<Direction const> const& directions, Frame frame,
                                                   Tile const& tile, Side const& side, int position, bool facing) {
  auto const in_tile = [&](int place) { return (place >= 0) & (place < side.length); };
  if (facing && side.on_rim) return in_tile(position) ? std::int8_t{0} : no_crossing;
  int const outward = side.outward;
  int const line = side.line + (facing ? outward : 0);
  Direction const direction = directions.at_wrapped(tile.top + (side.horizontal ? line : position),
                                                    tile.left + (side.horizontal ? position : line));
  Frame const along{frame.transposed == side.horizontal};  // in which the seam is horizontal
  int const over = along.down(static_cast<int>(direction & 7));
  int const shift = along.across(static_cast<int>(direction & 7));
  bool const lands =
      side.horizontal || side.on_rim ? side.faces(position + shift) : in_tile(position) & in_tile(position + shift);
  bool const crosses = (direction >= 0) & (direction <= 7) & (over == (facing ? -outward : outward)) & lands;
  return crosses ? static_cast<std::int8_t>(shift) : no_crossing;
}

/// The position at which a flow from the facing position `from` enters a side, or -1 if it does not.
KOKKOS_FORCEINLINE_FUNCTION int entry_position(Side const& side, int from, int heading) {
  return heading != no_crossing && from + heading < side.length ? greater(from + heading, -1) : -1;
}

/// Each cell's receiver in its tile. Two places past the halo stand for having none.
template <class Tiles>
struct TileLinks {
  static constexpr std::uint16_t end = Tiles::area;  ///< the path stops here, or leaves the tile
  static constexpr std::uint16_t hole = end + 1;     ///< the cell is nodata or beyond the grid
  static constexpr int places = hole + 1;

  std::uint16_t next[Tiles::area];

  KOKKOS_FORCEINLINE_FUNCTION static bool is_cell(std::uint16_t link) { return link < end; }

  /// Ends with a sync. An unknown code ends its path and is reported.
  template <class Crew, class Direction>
  KOKKOS_FORCEINLINE_FUNCTION void load(Crew const& crew, Grid<Direction const> const& directions, Frame frame,
                                        Tile const& tile, Faults* faults) {
    if constexpr (Crew::alone) {
      load_alone(directions, frame, tile, faults);
    } else {
      load_with(crew, directions, frame, tile, faults);
    }
  }

 private:
  /// Compiled once for all the sweeps over such tiles.
  template <class Direction>
  [[gnu::flatten]] THALWEG_NOINLINE KOKKOS_FUNCTION void load_alone(Grid<Direction const> directions, Frame frame,
                                                                    Tile tile, Faults* faults) {
    load_with(Solo{}, directions, frame, tile, faults);
  }

  template <class Crew, class Direction>
  KOKKOS_FUNCTION void load_with(Crew const& crew, Grid<Direction const> const& directions, Frame const frame,
                                 Tile const& tile, Faults* faults) {
    constexpr int width = Tiles::tile_columns;
    using Short = std::int16_t;
    auto const is_unknown = [](Direction direction) { return (direction < no_data) | (direction > 7); };
    auto const down_step = static_cast<Short>(frame.transposed ? 1 : Tiles::pitch);
    auto const across_step = static_cast<Short>(frame.transposed ? Tiles::pitch : 1);
    static_assert(Crew::alone || Tiles::pitch < 127);
    std::uint64_t steps = 0;
    unroll<8>(
        [&](auto k) { steps |= std::uint64_t{static_cast<std::uint8_t>(frame.offset(k, Tiles::pitch))} << 8 * k; });
    std::uint8_t any_unknown = 0;
    each_in_window<width>(
        crew, directions, tile.top, tile.left, tile.rows,
        [&](int r, int c, Direction direction) {
          auto const k = static_cast<std::uint8_t>(direction);
          auto const among = [&](int first) { return static_cast<std::uint8_t>((k - first) & 7) < 3; };
          Short const down = among(5) ? down_step : among(1) ? static_cast<Short>(-down_step) : Short{0};
          Short const across = among(3) ? across_step : among(7) ? static_cast<Short>(-across_step) : Short{0};
          bool const flows = (direction >= 0) & (direction <= 7);
          std::uint16_t const none = direction == no_data ? hole : end;
          // One thread's choices vectorise. A GPU has no table as fast as the bytes of a number.
          int const step = Crew::alone ? down + across : static_cast<std::int8_t>(steps >> 8 * (k & 7));
          next[Tiles::at(r, c)] = flows ? static_cast<std::uint16_t>(Tiles::at(r, c) + step) : none;
          any_unknown |= static_cast<std::uint8_t>(is_unknown(direction));
        },
        [&](int r, int c) { next[Tiles::at(r, c)] = hole; });
    crew.each_on_edge(Tiles::pitch, [&](int c) { next[c] = next[Tiles::at(tile.rows, c - 1)] = hole; });
    crew.each_on_edge(tile.rows, [&](int r) { next[Tiles::at(r, -1)] = next[Tiles::at(r, width)] = hole; });

    if (crew.any(any_unknown != 0)) {
      crew.each(tile.rows * tile.columns, [&](int i) {
        int const row = tile.top + i / tile.columns;
        int const column = tile.left + i % tile.columns;
        if (is_unknown(directions(row, column))) Atomics::lower(&faults->unknown_code, frame.key(row, column));
      });
    }
    end_paths_at_rim(crew, tile);
  }

  template <class Crew>
  KOKKOS_FUNCTION void end_paths_at_rim(Crew const& crew, Tile const& tile) {
    auto const trim = [&](int r, int c) {
      std::uint16_t& link = next[Tiles::at(r, c)];
      auto const row = static_cast<unsigned>(link / Tiles::pitch - 1);
      auto const column = static_cast<unsigned>(link % Tiles::pitch - 1);
      bool const leaves = (row >= static_cast<unsigned>(tile.rows)) | (column >= static_cast<unsigned>(tile.columns));
      link = leaves && link != hole ? end : link;
    };
    crew.each_on_edge(tile.columns, [&](int c) {
      trim(0, c);
      trim(tile.rows - 1, c);
    });
    crew.each_on_edge(tile.rows - 2, [&](int r) {
      trim(r + 1, 0);
      trim(r + 1, tile.columns - 1);
    });
    crew.sync();
  }
};

}  // namespace thalweg::flow::detail
