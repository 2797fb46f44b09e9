#pragma once

// A window is the `rows` x Columns cells of a grid that start at (top, left). It may reach beyond the grid.

#include <cstdint>
#include <type_traits>

#include "../../core/detail/prefetch.hpp"
#include "crew.hpp"

namespace thalweg::detail {

/// Gives one thread the rows of a window as plain arrays, so that its loops have a fixed length and vectorise.
/// Rows that are strided or cut short go through a buffer.
template <class T, int Columns>
class WindowRows {
 public:
  KOKKOS_FUNCTION WindowRows(Grid<T> const& grid, int top, int left, int rows)
      : grid_(grid),
        top_(top),
        left_(left),
        end_row_(lesser(rows, grid.rows - top)),
        first_(greater(0, -left)),
        last_(lesser(Columns, grid.columns - left)),
        direct_(grid.column_stride == 1 && last_ - first_ == Columns) {
    for (int row = greater(0, -top); row < rows_ahead; ++row) prefetch(row);
  }

  KOKKOS_FUNCTION bool has_row(int row) const { return top_ + row >= 0 && row < end_row_; }
  KOKKOS_FUNCTION int first_column() const { return first_; }
  KOKKOS_FUNCTION int end_column() const { return last_; }

  /// Cells beyond the grid read as 0.
  THALWEG_NOINLINE KOKKOS_FUNCTION T* open(int row) {
    prefetch(row + rows_ahead);
    if (direct_) return &grid_(top_ + row, left_);
    memset(static_cast<void*>(buffer_), 0, sizeof(buffer_));
    copy(buffer_ + first_, 1, &grid_(top_ + row, left_ + first_), grid_.column_stride);
    return buffer_;
  }

  KOKKOS_FUNCTION void close(int row) const {
    if constexpr (!std::is_const_v<T>) {
      if (!direct_) copy(&grid_(top_ + row, left_ + first_), grid_.column_stride, buffer_ + first_, 1);
    }
  }

 private:
  using Element = std::remove_const_t<T>;
  static constexpr int rows_ahead = 8;  // each row is on another page, where the hardware does not prefetch

  THALWEG_NOINLINE KOKKOS_FUNCTION void prefetch(int row) const {
    if (row < end_row_ && grid_.column_stride == 1) {
      detail::prefetch(&grid_(top_ + row, left_ + first_), (last_ - first_) * std::int64_t{sizeof(T)});
      detail::prefetch(&grid_(top_ + row, left_ + last_ - 1));
    }
  }

  THALWEG_NOINLINE KOKKOS_FUNCTION void copy(Element* to, std::int64_t to_stride, Element const* from,
                                             std::int64_t from_stride) const {
    int const count = last_ - first_;
    if (to_stride == from_stride) {
      memcpy(to, from, static_cast<std::size_t>(count) * sizeof(T));
    } else {
      for (int i = 0; i < count; ++i) to[i * to_stride] = from[i * from_stride];
    }
  }

  Grid<T> grid_;
  int top_, left_, end_row_, first_, last_;
  bool direct_;
  Element buffer_[Columns];
};

/// A team's way through a window whose rows are whole and contiguous, and near enough for offsets of 32 bits. Several
/// loads are on their way before the first is used.
template <int Columns, class Crew, class T, class Inside>
KOKKOS_FORCEINLINE_FUNCTION void each_in_plain_window(Crew const& crew, T* corner, unsigned row_stride, int rows,
                                                      Inside const& inside) {
  constexpr unsigned ahead = sizeof(T) > 8 ? 2 : 8;
  auto const cells = static_cast<unsigned>(rows * Columns);
  auto const threads = static_cast<unsigned>(crew.size());
  auto const element = [&](unsigned i) -> T& { return corner[i + i / Columns * (row_stride - Columns)]; };
  auto const visit = [&](unsigned i, T& value) {
    inside(static_cast<int>(i / Columns), static_cast<int>(i % Columns), value);
  };
  auto first = static_cast<unsigned>(crew.rank());
  if constexpr (std::is_const_v<T>) {
    THALWEG_UNROLL(1)
    for (; first + (ahead - 1) * threads < cells; first += ahead * threads) {
      std::remove_const_t<T> held[ahead];
      unroll<ahead>([&](unsigned k) { held[k] = element(first + k * threads); });
      unroll<ahead>([&](unsigned k) { visit(first + k * threads, held[k]); });
    }
  }
  THALWEG_UNROLL(2)
  for (; first < cells; first += threads) visit(first, element(first));
}

/// Shares out `inside(row, column, element)` over a window's cells, and `outside(row, column)` over those beyond
/// the grid, with coordinates in the window. `inside` may first be called for those too, with a stand-in of 0.
/// A thread gets the same cells in every window of one size.
template <int Columns, class Crew, class T, class Inside, class Outside>
KOKKOS_FORCEINLINE_FUNCTION void each_in_window(Crew const& crew, Grid<T> const& grid, int top, int left, int rows,
                                                Inside const& inside, Outside const& outside) {
  if constexpr (Crew::alone) {
    WindowRows<T, Columns> window(grid, top, left, rows);
    for (int row = 0; row < rows; ++row) {
      int first = 0;
      int last = 0;
      if (window.has_row(row)) {
        T* const line = window.open(row);
        THALWEG_DETAIL_INDEPENDENT
        for (int column = 0; column < Columns; ++column) inside(row, column, line[column]);
        window.close(row);
        first = window.first_column();
        last = window.end_column();
      }
      int const end = Columns + first;
      THALWEG_DETAIL_ROLLED
      for (int column = last; column < end; ++column) outside(row, column % Columns);
    }
  } else if (grid.column_stride == 1 && grid.row_stride >> 24 == 0 && grid.contains(top, left) &&
             grid.contains(top + rows - 1, left + Columns - 1)) {
    each_in_plain_window<Columns>(crew, &grid(top, left), static_cast<unsigned>(grid.row_stride), rows, inside);
  } else {
    crew.template each_cell<Columns>(rows, [&](int row, int column) {
      if (grid.contains(top + row, left + column)) {
        inside(row, column, grid(top + row, left + column));
      } else {
        outside(row, column);
      }
    });
  }
}

template <int Columns, class Crew, class T, class Inside>
KOKKOS_FORCEINLINE_FUNCTION void each_in_window(Crew const& crew, Grid<T> const& grid, int top, int left, int rows,
                                                Inside const& inside) {
  each_in_window<Columns>(crew, grid, top, left, rows, inside, [](int, int) {});
}

/// An `outside` for a window, which gives `beyond(row, column, element)` the cells that an edge wraps round to, and
/// `off_grid(row, column)` the others. Only the two rings of cells nearest the grid wrap.
template <class T, class Beyond, class OffGrid>
KOKKOS_FORCEINLINE_FUNCTION auto wrapping(Grid<T> const& grid, int top, int left, Beyond const& beyond,
                                          OffGrid const& off_grid) {
  return [&grid, top, left, beyond, off_grid](int r, int c) {
    int row = top + r;
    int column = left + c;
    if (grid.wrap != Wrap::none && column < grid.columns + 2 && grid.wrap_onto(row, column)) {
      beyond(r, c, grid(row, column));
    } else {
      off_grid(r, c);
    }
  };
}

}  // namespace thalweg::detail
