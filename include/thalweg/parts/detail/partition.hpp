#pragma once

// A grid that is solved in parts: by the ranks of MPI, or by one process that has room for only one part at a time.
// Each algorithm is a class that takes one part through its steps. Between those, whoever holds the parts passes the
// values on their rims to their neighbours, and solves a graph of all the rims.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <tuple>

#include "../../raster/detail/rim.hpp"
#include "list.hpp"
#include "nodes.hpp"
#include "rectangle.hpp"

namespace thalweg::parts {

struct Part {
  Rectangle rectangle;
  int holder;
};

/// How a grid is split. Each part has a seat in a binary tree: the parts whose seats agree above their lowest n bits
/// are a group of level n, and lie close together.
struct Partition {
  static constexpr int no_seat = -1;

  Shape shape;
  List<Part> parts;  ///< by seat

  /// In the whole grid's orientation.
  [[nodiscard]] Rim rim_of(int seat) const {
    return {static_cast<int>(parts[seat].rectangle.rows), static_cast<int>(parts[seat].rectangle.columns)};
  }

  /// For any cell of a part or of its halo, which may lie round an edge that wraps.
  [[nodiscard]] Cell cell_of(int seat, LocalCell cell) const {
    Rectangle const& cells = parts[seat].rectangle;
    return {(cells.top + cell.row + shape.rows) % shape.rows,
            (cells.left + cell.column + shape.columns) % shape.columns};
  }

  /// The reverse, for a part's own cell.
  [[nodiscard]] LocalCell place_in(int seat, Cell cell) const {
    Rectangle const& cells = parts[seat].rectangle;
    return {static_cast<int>(cell.row - cells.top), static_cast<int>(cell.column - cells.left)};
  }

  /// Added to a cell's Frame key in its part, it gives its key in the whole grid.
  [[nodiscard]] std::uint64_t origin_of(int seat) const {
    return Frame{}.key(static_cast<int>(parts[seat].rectangle.top), static_cast<int>(parts[seat].rectangle.left));
  }

  /// Halves the parts across the longer side of the box around their centres, the first half being a power of two.
  void seat_by_bisection() {
    std::span<Part> const all(parts);
    auto const middle = [](Part const& part) {
      Rectangle const& cells = part.rectangle;
      return Cell{2 * cells.top + cells.rows, 2 * cells.left + cells.columns};
    };
    auto const by_row = [&](Part const& part) {
      return std::tuple(middle(part).row, middle(part).column, part.holder);
    };
    auto const by_column = [&](Part const& part) {
      return std::tuple(middle(part).column, middle(part).row, part.holder);
    };
    for (std::size_t size = std::bit_ceil(all.size()); size > 1; size /= 2) {
      for (std::size_t first = 0; first + size / 2 < all.size(); first += size) {
        auto const group = all.subspan(first, std::min(size, all.size() - first));
        auto const [north, south] = std::ranges::minmax(group, {}, by_row);
        auto const [west, east] = std::ranges::minmax(group, {}, by_column);
        bool const tall = middle(south).row - middle(north).row >= middle(east).column - middle(west).column;
        std::ranges::sort(group, {}, [&](Part const& part) { return tall ? by_row(part) : by_column(part); });
      }
    }
  }
};

}  // namespace thalweg::parts
