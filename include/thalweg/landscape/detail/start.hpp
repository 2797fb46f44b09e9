#pragma once

// A Model's first heights, and which of its cells are fixed.

#include <cstdint>
#include <limits>

#include "../../flow/detail/terrain.hpp"
#include "cells.hpp"

namespace thalweg::landscape::detail {

template <class Real, class Exec, class Rows, class Columns>
Field<Real, Exec> make_heights(Exec const& exec, Rows rows, Columns columns) {
  constexpr auto most = std::numeric_limits<CellIndex>::max();
  if (rows < 1 || columns < 1 || rows > max_side || columns > max_side || rows * columns > most) {
    refuse(model_call, "the grid is ", rows, " x ", columns, "; it must have from 1 to ", most, " cells, and at most ",
           max_side, " a side");
  }
  return make_field<Real>(exec, "thalweg::landscape::heights", rows, columns);
}

template <class Real, class Height>
struct CopyHeights {
  CellValues<Height> given;
  Nodata<Height> nodata;
  Real* heights;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    Height const height = given[static_cast<CellIndex>(cell)];
    heights[cell] = nodata.marks(height) ? not_a_number<Real> : static_cast<Real>(height);
  }
};

/// Nodata becomes NaN, so that no height can evolve into it.
template <class Real, class Exec, class View>
Field<Real, Exec> copy_heights(Exec const& exec, View const& given, std::optional<long double> const& nodata) {
  using Height = ValueOf<View>;
  require_reachable<Exec, View>();
  auto const heights = make_heights<Real>(exec, given.extent(0), given.extent(1));
  launch(exec, "thalweg::landscape::copy_heights", heights.size(),
         CopyHeights<Real, Height>{{0, true, input_grid_of(given)}, Nodata<Height>::from(nodata), heights.data()});
  return heights;
}

/// Each height is a hash of the seed and the cell's number, so it is the same on every backend.
template <class Real>
struct RandomHeights {
  static constexpr int digits = std::numeric_limits<Real>::digits;
  Grid<Real> heights;
  std::uint64_t seed;

  /// The output function of SplitMix64.
  KOKKOS_FUNCTION static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    auto const row = static_cast<int>(cell / heights.columns);
    auto const column = static_cast<int>(cell % heights.columns);
    bool const inside = heights.contains(row - 1, column - 1) && heights.contains(row + 1, column + 1);
    std::uint64_t const odd = mix(mix(seed) + (cell + 1) * 0x9E3779B97F4A7C15U) >> (64 - digits) | 1U;
    heights(row, column) = inside ? static_cast<Real>(odd) / static_cast<Real>(std::uint64_t{1} << digits) : 0;
  }
};

template <class Real, class Exec>
Field<Real, Exec> random_heights(Exec const& exec, std::int64_t rows, std::int64_t columns, std::uint64_t seed) {
  auto const heights = make_heights<Real>(exec, rows, columns);
  launch(exec, "thalweg::landscape::random_heights", heights.size(), RandomHeights<Real>{grid_of(heights), seed});
  return heights;
}

/// The fixed cells are the flow module's outlets.
template <class Real>
struct MarkFixed {
  Grid<Real const> heights;
  OutletRule rule;
  std::uint8_t* fixed;
  int* any_fixed;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    auto const row = static_cast<int>(cell / heights.columns);
    auto const column = static_cast<int>(cell % heights.columns);
    std::uint8_t around[9];
    for (int i = 0; i < 9; ++i) {
      int const r = row + i / 3 - 1;
      int const c = column + i % 3 - 1;
      around[i] = !heights.contains(r, c) ? rule.off_grid : is_nan(heights(r, c)) ? rule.missing : trait::valid;
    }
    if (rule.mask.data != nullptr && rule.mask(row, column) != 0) around[4] |= trait::marked;
    fixed[cell] = (around[4] & trait::valid) != 0 && OutletRule::is_outlet(around + 4, 3);
    if (fixed[cell] != 0) Atomics::announce(any_fixed, 1);
  }
};

template <class Real, class Exec>
Field<std::uint8_t, Exec> mark_fixed(Exec const& exec, Field<Real, Exec> const& heights,
                                     flow::Options<Exec> const& options, Workspace<Exec>& workspace) {
  auto const fixed = make_field<std::uint8_t>(exec, "thalweg::landscape::fixed", heights.extent(0), heights.extent(1));
  int* const any_fixed = carve(exec, workspace, [](Arena& arena) { return arena.take<int>(1); });
  assign(exec, any_fixed, 1, 0);
  launch(exec, "thalweg::landscape::mark_fixed", heights.size(),
         MarkFixed<Real>{input_grid_of(heights), OutletRule::from(options, Frame{}), fixed.data(), any_fixed});
  if (read_back(exec, any_fixed) == 0) {
    refuse(model_call, "none of the ", shape_of(heights), " cells is fixed, so the land has no base level");
  }
  return fixed;
}

}  // namespace thalweg::landscape::detail
