#pragma once

#include <cstdint>
#include <cstdlib>

#include "../../core/detail/arithmetic.hpp"
#include "../../core/detail/errors.hpp"
#include "../wrap.hpp"

namespace thalweg::detail {

inline constexpr std::int64_t max_side = (std::int64_t{1} << 31) - 65536;  // rows and columns are ints
inline constexpr std::int64_t max_cells = std::int64_t{1} << 34;           // seam cells have 32-bit numbers
inline constexpr std::int64_t max_wrapping_side = std::int64_t{1} << 26;   // an edge that wraps is a seam too

// Directions 0 to 7 are W, NW, N, NE, E, SE, S, SW.

/// The change of row along a direction from 0 to 7. Rows count southward.
KOKKOS_FORCEINLINE_FUNCTION constexpr int row_step(int direction) {
  return static_cast<int>((0b10'10'10'01'00'00'00'01U >> (2 * direction)) & 3U) - 1;
}

/// The change of column along a direction from 0 to 7. Columns count eastward.
KOKKOS_FORCEINLINE_FUNCTION constexpr int column_step(int direction) {
  return static_cast<int>((0b00'01'10'10'10'01'00'00U >> (2 * direction)) & 3U) - 1;
}

/// A cell of a grid that one process holds.
struct LocalCell {
  int row;
  int column;
};

/// An index modulo `count`, from 0 to count - 1. It is for one that is at most a few counts beyond.
KOKKOS_FORCEINLINE_FUNCTION constexpr int wrapped(int index, int count) {
  while (index < 0) index += count;
  while (index >= count) index -= count;
  return index;
}

/// What a grid's scratch memory depends on.
struct GridShape {
  int rows = 0;
  int columns = 0;
  bool has_rim = false;  ///< whether it is part of a larger grid
  Wrap wrap = Wrap::none;
};

/// A rank-2 View without its layout or ownership, so that one compiled kernel serves every layout. A stride may be
/// negative, as in a reversed NumPy array.
template <class T>
struct Grid {
  T* data = nullptr;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 0;
  int rows = 0;
  int columns = 0;
  Wrap wrap = Wrap::none;

  KOKKOS_FORCEINLINE_FUNCTION bool contains(int row, int column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }

  /// Moves a cell that lies just beyond an edge that wraps to the one that it stands for. False if it is off the grid.
  KOKKOS_FORCEINLINE_FUNCTION bool wrap_onto(int& row, int& column) const {
    if (contains(row, column)) return true;
    if (wraps_down(wrap)) row = wrapped(row, rows);
    if (wraps_across(wrap)) column = wrapped(column, columns);
    return contains(row, column);
  }

  /// The value of a cell that is known to be on the grid, or just beyond an edge that wraps.
  KOKKOS_FORCEINLINE_FUNCTION T& at_wrapped(int row, int column) const {
    if (wrap != Wrap::none) wrap_onto(row, column);
    return (*this)(row, column);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int row, int column) const {
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
    if (!contains(row, column)) Kokkos::abort("thalweg: a cell outside the grid was used");
#endif
    return data[row * row_stride + column * column_stride];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t cells() const { return std::int64_t{rows} * columns; }

  [[nodiscard]] KOKKOS_FUNCTION Grid<T const> read_only() const {
    return {data, row_stride, column_stride, rows, columns, wrap};
  }
  KOKKOS_FORCEINLINE_FUNCTION GridShape shape() const { return {rows, columns, false, wrap}; }
};

inline void require_within_limits(char const* call, std::uint64_t rows, std::uint64_t columns) {
  if (rows > max_side || columns > max_side || rows * columns > max_cells) {
    refuse(call, "the grid is ", rows, " x ", columns, "; the limits are ", max_side, " a side and ", max_cells,
           " cells");
  }
}

template <class View>
Grid<typename View::value_type> grid_of(View const& view, Wrap wrap = Wrap::none) {
  return {view.data(),
          static_cast<std::int64_t>(view.stride(0)),
          static_cast<std::int64_t>(view.stride(1)),
          static_cast<int>(view.extent(0)),
          static_cast<int>(view.extent(1)),
          wrap};
}

template <class View>
Grid<typename View::const_value_type> input_grid_of(View const& view, Wrap wrap = Wrap::none) {
  return grid_of(view, wrap).read_only();
}

/// Kernels run along rows. They get a column-major or very narrow grid transposed; directions keep their
/// compass meaning, so results are the same either way.
struct Frame {
  bool transposed = false;

  template <class T>
  static Frame suiting(Grid<T> const& grid) {
    constexpr int narrow = 16;
    if (lesser(grid.rows, grid.columns) < narrow) return {grid.rows > grid.columns};
    return {std::abs(grid.row_stride) < std::abs(grid.column_stride)};
  }

  template <class T>
  Grid<T> operator()(Grid<T> const& grid) const {
    auto const turned = static_cast<Wrap>(int{wraps_down(grid.wrap)} + 2 * int{wraps_across(grid.wrap)});
    return transposed ? Grid<T>{grid.data, grid.column_stride, grid.row_stride, grid.columns, grid.rows, turned} : grid;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr int down(int direction) const {
    return transposed ? column_step(direction) : row_step(direction);
  }
  KOKKOS_FORCEINLINE_FUNCTION constexpr int across(int direction) const {
    return transposed ? row_step(direction) : column_step(direction);
  }
  /// The distance to a neighbour in an array whose rows are `pitch` apart.
  KOKKOS_FORCEINLINE_FUNCTION constexpr int offset(int direction, int pitch) const {
    return down(direction) * pitch + across(direction);
  }

  /// A cell of the frame in the caller's rows and columns, and the reverse.
  KOKKOS_FORCEINLINE_FUNCTION constexpr LocalCell turn(int row, int column) const {
    return {transposed ? column : row, transposed ? row : column};
  }

  /// A cell as one number that sorts in the caller's row order.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t key(int row, int column) const {
    return static_cast<std::uint64_t>(transposed ? column : row) << 32U |
           static_cast<std::uint64_t>(transposed ? row : column);
  }
};

inline constexpr std::uint64_t no_cell = ~std::uint64_t{0};

}  // namespace thalweg::detail
