#pragma once

#include <cstdint>

#include "../../unroll.hpp"
#include "rim.hpp"

namespace thalweg::detail {

struct Tile {
  int top;
  int left;
  int rows;
  int columns;
};

/// The cells along one side of a tile, at positions 0 to length - 1.
struct Side {
  int length = 0;           ///< 0 on the edge of a whole grid, where there is no seam
  std::int64_t own = 0;     ///< the slot of position 0
  std::int64_t facing = 0;  ///< the slot straight across the seam from it
  int first_facing = 0;     ///< the positions across the seam that touch this side and lie in the grid
  int last_facing = -1;
  bool horizontal = false;
  int line = 0;         ///< the side's row or column in the tile
  int outward = 0;      ///< +1 or -1: the step that crosses the seam
  bool on_rim = false;  ///< whether it faces the halo
  int before = 0;       ///< where the seam closes on itself: what the slots that face positions -1 and `length` move by
  int after = 0;

  KOKKOS_FORCEINLINE_FUNCTION int row(int position) const { return horizontal ? line : position; }
  KOKKOS_FORCEINLINE_FUNCTION int column(int position) const { return horizontal ? position : line; }
  KOKKOS_FORCEINLINE_FUNCTION bool faces(int position) const {
    return position >= first_facing && position <= last_facing;
  }
  /// For a position that it faces.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t slot_facing(int position) const {
    return facing + (position + (position < 0 ? before : position >= length ? after : 0));
  }
};

/// A cell beside a seam.
struct SeamCell : LocalCell {
  bool horizontal;  ///< whether the seam runs along rows
  int toward;       ///< +1 or -1: the step that crosses it
};

/// A grid cut into tiles of Rows x Columns. Tiles learn of each other through slots: one for each cell on
/// either bank of each seam, horizontal seams first. A cell in a tile's corner has two.
/// Two edges that wrap are the banks of one more seam, which may lie between a tile and itself.
/// If the grid is part of a larger one, its edges are seams too: the slots of its Rim follow the others.
template <int Rows, int Columns>
struct Tiling : GridShape {
  static constexpr int tile_rows = Rows;
  static constexpr int tile_columns = Columns;
  static constexpr int longest_side = Rows > Columns ? Rows : Columns;
  // A tile's arrays have a halo of one cell.
  static constexpr int pitch = Columns + 2;
  static constexpr int area = (Rows + 2) * pitch;

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int at(int row, int column) { return (row + 1) * pitch + column + 1; }

  KOKKOS_FORCEINLINE_FUNCTION int tiles_down() const { return ceil_div(rows, Rows); }
  KOKKOS_FORCEINLINE_FUNCTION int tiles_across() const { return ceil_div(columns, Columns); }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t tiles() const { return std::int64_t{tiles_down()} * tiles_across(); }

  KOKKOS_FORCEINLINE_FUNCTION int index_of_tile_at(int row, int column) const {
    return row / Rows * tiles_across() + column / Columns;
  }

  KOKKOS_FORCEINLINE_FUNCTION Tile tile_at(int row, int column) const {
    int const top = row / Rows * Rows;
    int const left = column / Columns * Columns;
    return {top, left, lesser(Rows, rows - top), lesser(Columns, columns - left)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Tile tile(std::int64_t index) const {
    auto const number = static_cast<int>(index);
    return tile_at(number / tiles_across() * Rows, number % tiles_across() * Columns);
  }

  /// The tile so many down and across from another, round the edges.
  KOKKOS_FORCEINLINE_FUNCTION int index_beside(Tile const& tile, int down, int across) const {
    return wrapped(tile.top / Rows + down, tiles_down()) * tiles_across() +
           wrapped(tile.left / Columns + across, tiles_across());
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t horizontal_slots() const {
    return 2 * std::int64_t{greater(tiles_down() - int{!wraps_down(wrap)}, 0)} * columns;
  }
  /// The slots between tiles.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t inner_slots() const {
    return horizontal_slots() + 2 * std::int64_t{greater(tiles_across() - int{!wraps_across(wrap)}, 0)} * rows;
  }
  KOKKOS_FORCEINLINE_FUNCTION Rim rim() const { return {rows, columns}; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t first_halo_slot() const { return inner_slots() + rim().own_count(); }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t slots() const {
    return has_rim ? first_halo_slot() + rim().halo_count() : inner_slots();
  }

  KOKKOS_FORCEINLINE_FUNCTION Side side(Tile const& tile, int number) const {
    bool const horizontal = number < 2;
    bool const far = number % 2 == 1;
    int const depth = horizontal ? tile.rows : tile.columns;
    int const seam_at = (horizontal ? tile.top : tile.left) + (far ? depth : 0);
    bool const on_edge = seam_at == 0 || seam_at == (horizontal ? rows : columns);
    bool const on_rim = on_edge && !(horizontal ? wraps_down(wrap) : wraps_across(wrap));
    if (on_rim && !has_rim) return {};

    int const start = horizontal ? tile.left : tile.top;
    int const length = horizontal ? tile.columns : tile.rows;
    int const seam_length = horizontal ? columns : rows;
    int const seam =
        (horizontal ? ceil_div(on_edge ? rows : seam_at, Rows) : ceil_div(on_edge ? columns : seam_at, Columns)) - 1;
    std::int64_t const before = (horizontal ? 0 : horizontal_slots()) + 2 * std::int64_t{seam} * seam_length;
    std::int64_t const after = before + seam_length;
    std::int64_t const own = on_rim ? inner_slots() + rim().first_own(number) : far ? before : after;
    std::int64_t const facing = on_rim ? first_halo_slot() + rim().first_halo(number) : far ? after : before;
    bool const is_closed = horizontal ? wraps_across(wrap) : wraps_down(wrap);
    bool const has_corners = is_closed || (on_rim && !horizontal);
    return {length,
            own + start,
            facing + start,
            start > 0 || has_corners ? -1 : 0,
            start + length < seam_length || has_corners ? length : length - 1,
            horizontal,
            far ? depth - 1 : 0,
            far ? 1 : -1,
            on_rim,
            is_closed && start == 0 ? seam_length : 0,
            is_closed && start + length == seam_length ? -seam_length : 0};
  }

  /// For the slots between tiles.
  KOKKOS_FORCEINLINE_FUNCTION SeamCell cell_of_slot(std::int64_t slot) const {
    bool const horizontal = slot < horizontal_slots();
    auto const number = static_cast<std::uint32_t>(horizontal ? slot : slot - horizontal_slots());
    auto const seam_length = static_cast<std::uint32_t>(horizontal ? columns : rows);
    auto const bank = static_cast<int>(number / seam_length);
    auto const along = static_cast<int>(number % seam_length);
    int const lines = horizontal ? rows : columns;
    int const line = wrapped(lesser((bank / 2 + 1) * (horizontal ? Rows : Columns), lines) - 1 + bank % 2, lines);
    return {{horizontal ? line : along, horizontal ? along : line}, horizontal, 1 - 2 * (bank % 2)};
  }

  /// Calls `body(side, number)` for each of the tile's sides.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_side(Tile const& tile, Body const& body) const {
    unroll<1>(0, side_count, [&](int number) { body(side(tile, number), number); });
  }

  /// Shares out `body(side, number, position)` over the tile's slots.
  template <class Crew, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_slot(Crew const& crew, Tile const& tile, Body const& body) const {
    if constexpr (Crew::alone) {
      each_side(tile, [&](Side const& along, int number) {
        crew.each_on_edge(along.length, [&](int position) { body(along, number, position); });
      });
    } else {
      crew.each(side_count * longest_side, [&](int i) {
        Side const along = side(tile, i / longest_side);
        if (i % longest_side < along.length) body(along, i / longest_side, i % longest_side);
      });
    }
  }
};

}  // namespace thalweg::detail
