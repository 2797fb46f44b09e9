#pragma once

#include <algorithm>
#include <cstdint>

#include "../../flow/directions.hpp"

namespace thalweg::parts {

using namespace thalweg::detail;
using flow::Cell;

/// The size of the whole grid.
struct Shape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  friend bool operator==(Shape const&, Shape const&) = default;
};

/// The cells of the whole grid that one part holds. With no rows or no columns it is empty, wherever it starts.
struct Rectangle {
  std::int64_t top = 0;
  std::int64_t left = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  [[nodiscard]] bool empty() const { return rows <= 0 || columns <= 0; }

  friend bool operator==(Rectangle const&, Rectangle const&) = default;
};

inline Rectangle common_cells(Rectangle const& a, Rectangle const& b) {
  std::int64_t const top = std::max(a.top, b.top);
  std::int64_t const left = std::max(a.left, b.left);
  return {top, left, std::min(a.top + a.rows, b.top + b.rows) - top,
          std::min(a.left + a.columns, b.left + b.columns) - left};
}

inline Rectangle with_halo(Rectangle const& cells) {
  return {cells.top - 1, cells.left - 1, cells.rows + 2, cells.columns + 2};
}

/// Calls `body(cell)` row by row.
template <class Body>
void each_cell(Rectangle const& cells, Body const& body) {
  if (cells.empty()) return;
  for (std::int64_t row = cells.top; row < cells.top + cells.rows; ++row) {
    for (std::int64_t column = cells.left; column < cells.left + cells.columns; ++column) body(Cell{row, column});
  }
}

}  // namespace thalweg::parts
