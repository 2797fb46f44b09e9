#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

/// Writes the rows of I - D dt (d²/dx² + d²/dy²), one backward Euler step, with the cells numbered row by row.
/// A fixed cell gets a row of the identity. Every cell on the grid's edge must be fixed.
template <class Matrix>
struct DiffusionRows {
  Kokkos::View<std::uint8_t const**, Kokkos::LayoutRight, typename Matrix::device_type> fixed;
  double along_x, along_y;  // D dt / dx² and D dt / dy²
  typename Matrix::row_map_type::non_const_type starts;
  typename Matrix::index_type::non_const_type cells;
  typename Matrix::values_type::non_const_type weights;

  /// A scan, whose running total is the number of entries before this cell's row.
  KOKKOS_FUNCTION void operator()(int cell, int& entries, bool is_final) const {
    int const width = fixed.extent_int(1);
    auto const add = [&](int other, double weight) {
      if (is_final) {
        cells(entries) = other;
        weights(entries) = weight;
      }
      ++entries;
    };
    if (fixed(cell / width, cell % width) != 0) {
      add(cell, 1);
    } else {
      add(cell - width, -along_y);
      add(cell - 1, -along_x);
      add(cell, 1 + 2 * along_x + 2 * along_y);
      add(cell + 1, -along_x);
      add(cell + width, -along_y);
    }
    if (is_final) starts(cell + 1) = entries;
  }
};

/// Builds that matrix on the device.
template <class Matrix, class Mask>
Matrix diffusion_matrix(Mask const& fixed, double along_x, double along_y) {
  using Rows = DiffusionRows<Matrix>;
  int const count = static_cast<int>(fixed.size());
  Rows rows{fixed,
            along_x,
            along_y,
            decltype(Rows::starts)("starts", count + 1),
            decltype(Rows::cells)("cells", 5 * fixed.size()),
            decltype(Rows::weights)("weights", 5 * fixed.size())};
  int entries = 0;
  Kokkos::parallel_scan("diffusion_matrix", Kokkos::RangePolicy<typename Matrix::execution_space>(0, count), rows,
                        entries);
  Kokkos::resize(rows.cells, entries);
  Kokkos::resize(rows.weights, entries);
  return Matrix("diffusion", count, count, entries, rows.weights, rows.starts, rows.cells);
}
