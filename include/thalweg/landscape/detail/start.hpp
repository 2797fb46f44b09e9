#pragma once

// A Model's first heights, and which of its cells are fixed.

#include <cstdint>
#include <limits>

#include "../sides.hpp"
#include "cells.hpp"

namespace thalweg::landscape::detail {

template <class Real, class Exec, class Rows, class Columns>
Field<Real, Exec> make_heights(Exec const& exec, Rows rows, Columns columns) {
  constexpr auto most = std::numeric_limits<CellIndex>::max();
  if (rows < 1 || columns < 1 || rows > max_side || columns > max_side || rows * columns > most) {
    refuse(model_call, "the grid is ", rows, " x ", columns, "; it must have from 1 to ", most, " cells, and at most ",
           max_side, " a side");
  }
  return allocate<Field<Real, Exec>>(exec, "thalweg::landscape::heights", rows, columns);
}

/// Nodata becomes NaN, so that no height can evolve into it.
template <class Real, class Exec, class View>
Field<Real, Exec> copy_heights(Exec const& exec, View const& given, std::optional<long double> const& nodata) {
  using Height = ValueOf<View>;
  require_reachable<Exec, View>();
  auto const heights = make_heights<Real>(exec, given.extent(0), given.extent(1));
  map_cells(exec, "thalweg::landscape::copy_heights", grid_of(heights),
            flow::detail::Surface<Height, Real>{input_grid_of(given), Nodata<Height>::from(nodata)});
  return heights;
}

/// The sides that are fixed, of those that do not wrap.
struct Edges {
  GridShape shape;
  Sides sides;

  KOKKOS_FUNCTION bool lies_beyond(int row, int column) const {
    return (!wraps_down(shape.wrap) && ((row < 0 && sides.north) || (row >= shape.rows && sides.south))) ||
           (!wraps_across(shape.wrap) && ((column < 0 && sides.west) || (column >= shape.columns && sides.east)));
  }
};

/// Each height is a hash of the seed and the cell's number, so it is the same on every backend.
template <class Real>
struct RandomHeights {
  static constexpr int digits = std::numeric_limits<Real>::digits;
  Edges edges;
  std::uint64_t seed;

  /// The output function of SplitMix64.
  KOKKOS_FUNCTION static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
  }

  KOKKOS_FUNCTION Real operator()(int row, int column) const {
    auto const cell = static_cast<std::uint64_t>(std::int64_t{row} * edges.shape.columns + column);
    bool const inside = !edges.lies_beyond(row - 1, column - 1) && !edges.lies_beyond(row + 1, column + 1);
    std::uint64_t const odd = mix(mix(seed) + (cell + 1) * 0x9E3779B97F4A7C15U) >> (64 - digits) | 1U;
    return inside ? static_cast<Real>(odd) / static_cast<Real>(std::uint64_t{1} << digits) : 0;
  }
};

template <class Real, class Exec>
Field<Real, Exec> random_heights(Exec const& exec, std::int64_t rows, std::int64_t columns, std::uint64_t seed,
                                 Sides sides = {true, true, true, true}, Wrap wrap = Wrap::none) {
  auto const heights = make_heights<Real>(exec, rows, columns);
  map_cells(exec, "thalweg::landscape::random_heights", grid_of(heights),
            RandomHeights<Real>{{grid_of(heights, wrap).shape(), sides}, seed});
  return heights;
}

/// The fixed cells are the flow module's outlets.
template <class Real>
struct MarkFixed {
  Grid<Real const> heights;
  OutletRule rule;
  Sides sides;

  template <bool IsInner>
  KOKKOS_FUNCTION bool operator()(Around<IsInner> const& cell) const {
    std::uint8_t around[9];
    for (int i = 0; i < 9; ++i) {
      int r = cell.row + i / 3 - 1;
      int c = cell.column + i % 3 - 1;
      std::uint8_t const off_grid = Edges{heights.shape(), sides}.lies_beyond(r, c) ? rule.off_grid : 0;
      around[i] = !heights.wrap_onto(r, c) ? off_grid : is_nan(heights(r, c)) ? rule.missing : trait::valid;
    }
    if (rule.mask.data != nullptr && rule.mask(cell.row, cell.column) != 0) around[4] |= trait::marked;
    return (around[4] & trait::valid) != 0 && OutletRule::is_outlet(around + 4, 3);
  }
};

template <class Real, class Exec>
Field<std::uint8_t, Exec> mark_fixed(Exec const& exec, Field<Real, Exec> const& heights,
                                     flow::Options<Exec> const& options, Sides sides) {
  constexpr char const* label = "thalweg::landscape::fixed";
  auto const fixed = make_field<std::uint8_t>(exec, label, heights.extent(0), heights.extent(1));
  map_cells(exec, label, grid_of(fixed),
            MarkFixed<Real>{input_grid_of(heights, options.wrap), OutletRule::from(options, Frame{}), sides});
  return fixed;
}

/// Counts the marked cells, and lists them if it has a list.
struct ListMarks {
  std::uint8_t const* marks;
  CellIndex* count;
  CellIndex* list;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    if (marks[cell] == 0) return;
    CellIndex const place = Atomics::add(count, 1U);
    if (list != nullptr) list[place] = static_cast<CellIndex>(cell);
  }
};

/// In no order.
template <class Exec>
struct FixedCells {
  DeviceArray<CellIndex, Exec> cells;
  CellIndex count = 0;

  FixedCells(Exec const& exec, Field<std::uint8_t, Exec> const& fixed) {
    constexpr char const* label = "thalweg::landscape::fixed_cells";
    DeviceArray<CellIndex, Exec> const counter(exec, label, 1);
    auto const list = [&] {
      assign(exec, counter.data(), 1, 0U);
      launch(exec, label, wide(fixed.size()), ListMarks{fixed.data(), counter.data(), cells.data()});
      return read_back(exec, counter.data());
    };
    cells = {exec, label, count = list()};
    if (list() == 0)
      refuse(model_call, "none of the ", shape_of(fixed), " cells is fixed, so the land has no base level");
  }
};

}  // namespace thalweg::landscape::detail
