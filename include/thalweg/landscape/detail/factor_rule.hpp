#pragma once

// Each cell's k dt A^m / distance^n. Its terms are doubles, as they can pass float's range where their product does
// not.

#include <cmath>
#include <cstdint>

#include "cells.hpp"

namespace thalweg::landscape::detail {

/// A^m for A in equal cells.
struct AreaPowers {
  /// Few cells drain more than this many, so few need a power of their own.
  static constexpr std::uint32_t most_tabled = 1U << 16U;

  double unit;  ///< what a cell adds to A
  double m;
  double* table;

  /// With no water there is no erosion, whatever m is.
  KOKKOS_FORCEINLINE_FUNCTION double of_area(double area) const { return area > 0 ? std::pow(area, m) : 0; }

  KOKKOS_FORCEINLINE_FUNCTION double of_count(std::uint32_t count) const {
    return count <= most_tabled ? table[count] : of_area(count * unit);
  }

  /// Fills the table.
  KOKKOS_FUNCTION void operator()(std::int64_t count) const {
    table[count] = of_area(static_cast<double>(count) * unit);
  }
};

/// Directions from `no_data` to 7.
inline constexpr int direction_codes = 10;

template <class Real>
struct FactorRule {
  CellValues<Real> k;
  AreaPowers powers;
  double const* weights;  ///< dt / distance^n for each direction code
  int weights_a_row;      ///< 0 if all cells are equal
  std::int8_t const* directions;
  std::uint32_t const* counts;  ///< null if there are `areas`
  double const* areas;
  std::int64_t columns;

  KOKKOS_FORCEINLINE_FUNCTION double area(std::int64_t cell) const {
    return counts != nullptr ? counts[cell] * powers.unit : areas[cell];
  }

  /// `Plain` promises one k, and counts.
  template <bool Plain = false>
  KOKKOS_FORCEINLINE_FUNCTION double of(int row, int column) const {
    std::int64_t const cell = row * columns + column;
    double const weight = weights[(Plain ? 0 : weights_a_row * wide(row)) + (directions[cell] - flow::no_data)];
    double const power = Plain || counts != nullptr ? powers.of_count(counts[cell]) : powers.of_area(areas[cell]);
    return (Plain ? k.number : k(row, column)) * weight * power;
  }
};

}  // namespace thalweg::landscape::detail
