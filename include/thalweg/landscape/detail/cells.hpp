#pragma once

// A Model's own fields lie row by row without gaps, so a walk names a cell by one number.

#include <cstdint>

#include "../../bits/scalar.hpp"
#include "../../flow/detail/terrain.hpp"
#include "../../raster/detail/search.hpp"

namespace thalweg::landscape::detail {

using namespace thalweg::detail;
using flow::detail::MaskAccess;
using flow::detail::Nodata;
using flow::detail::OutletRule;
namespace trait = flow::detail::trait;

inline constexpr char const* model_call = "landscape::Model";

using CellIndex = std::uint32_t;

template <class T, class Exec>
using Field = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;

template <class T, class Exec>
Field<T, Exec> make_field(Exec const& exec, char const* label, std::size_t rows, std::size_t columns) {
  return allocate<Field<T, Exec>>(exec, label, rows, columns);
}

/// What is added to a cell's number to reach its neighbour, modulo 2^32.
KOKKOS_FORCEINLINE_FUNCTION constexpr CellIndex neighbour_offset(int direction, int columns) {
  return static_cast<CellIndex>(Frame{}.offset(direction, columns));
}

/// Steps from cell to cell, round the edges that wrap.
struct Neighbours {
  GridShape shape;
  CellIndex offsets[8];

  static Neighbours in(GridShape shape) {
    Neighbours made{shape, {}};
    for (int k = 0; k < 8; ++k) made.offsets[k] = neighbour_offset(k, shape.columns);
    return made;
  }

  KOKKOS_FORCEINLINE_FUNCTION LocalCell place(CellIndex cell) const {
    auto const columns = static_cast<CellIndex>(shape.columns);
    return {static_cast<int>(cell / columns), static_cast<int>(cell % columns)};
  }

  /// Whether `neighbour_offset` leads to each neighbour that the cell has.
  KOKKOS_FORCEINLINE_FUNCTION bool is_plain(CellIndex cell) const {
    if (shape.wrap == Wrap::none) return true;
    auto const [row, column] = place(cell);
    return row > 0 && row < shape.rows - 1 && column > 0 && column < shape.columns - 1;
  }

  /// For a neighbour that exists.
  KOKKOS_FORCEINLINE_FUNCTION CellIndex of(CellIndex cell, int direction) const {
    if (shape.wrap != Wrap::none) return round_edges(cell, direction);
#ifdef THALWEG_DETAIL_ON_DEVICE
    return cell + neighbour_offset(direction, shape.columns);  // a warp would read the table one lane at a time
#else
    return cell + offsets[direction];
#endif
  }

  /// The cell itself if the direction is none.
  KOKKOS_FORCEINLINE_FUNCTION CellIndex along(CellIndex cell, int direction) const {
    return direction < 0 ? cell : of(cell, direction & 7);
  }

 private:
  KOKKOS_FUNCTION CellIndex round_edges(CellIndex cell, int direction) const {
    auto const [row, column] = place(cell);
    return static_cast<CellIndex>(wide(wrapped(row + row_step(direction), shape.rows)) * shape.columns +
                                  wrapped(column + column_step(direction), shape.columns));
  }
};

/// A Parameter as kernels see it.
template <class Real>
struct CellValues {
  Real number = 0;
  bool varies = false;
  Grid<Real const> grid{};

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int row, int column) const { return varies ? grid(row, column) : number; }
};

}  // namespace thalweg::landscape::detail
