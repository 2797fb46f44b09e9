#pragma once

// A network's nodes as the caller sees them: the cells of a grid, or a list, which is a grid of one row.

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "../../../raster/detail/branchless.hpp"
#include "../../../raster/detail/search.hpp"
#include "../forest/crossings.hpp"
#include "tiers.hpp"

namespace thalweg::flow::detail {

/// A grid for each tracer.
template <class T>
struct Stack {
  Grid<T> first;
  std::int64_t tracer_stride = 0;
  std::int64_t tracers = 1;

  KOKKOS_FORCEINLINE_FUNCTION Grid<T> of(std::int64_t tracer) const {
    return {first.data + tracer * tracer_stride, first.row_stride, first.column_stride, first.rows, first.columns};
  }
  [[nodiscard]] Stack<T const> read_only() const { return {first.read_only(), tracer_stride, tracers}; }
};

/// The last `Rank` axes are the nodes'. One before them is the tracers'.
template <int Rank, class View>
Stack<typename View::value_type> stack_of(View const& view) {
  constexpr int last = rank_of<View> - 1;
  constexpr int row_axis = last - (Rank - 1);
  constexpr bool has_tracers = rank_of<View> > Rank;
  return {{view.data(), Rank == 2 ? wide(view.stride(row_axis)) : 0, wide(view.stride(last)),
           Rank == 2 ? view.extent_int(row_axis) : 1, view.extent_int(last)},
          has_tracers ? wide(view.stride(0)) : 0,
          has_tracers ? wide(view.extent(0)) : 1};
}

/// Nodes are numbered along the rows of a frame.
struct NodeOrder {
  Frame frame;
  int rows = 0;  ///< in the frame
  int columns = 0;

  [[nodiscard]] std::int64_t count() const { return std::int64_t{rows} * columns; }
  [[nodiscard]] LocalCell cell_of(std::int64_t node) const {
    return frame.turn(static_cast<int>(node / columns), static_cast<int>(node % columns));
  }

  /// An array with a value for each node, tracer after tracer.
  template <class T>
  [[nodiscard]] Stack<T> stack_at(T* array, std::int64_t tracers = 1) const {
    return {frame(Grid<T>{array, columns, 1, rows, columns}), tracers > 1 ? count() : 0, tracers};
  }

  /// Whether the kernels can use these values where they lie.
  template <class T>
  [[nodiscard]] bool suits(Stack<T> const& stack) const {
    Grid<T> const grid = frame(stack.first);
    return std::is_same_v<T const, double const> && (rows == 1 || grid.row_stride == columns * grid.column_stride);
  }

  template <class T>
  [[nodiscard]] NodeValues<T> values_of(Stack<T> const& stack) const {
    return {stack.first.data, frame(stack.first).column_stride, stack.tracer_stride};
  }
};

/// What stands for the next node of one that has none. `no_node` itself ends a path.
inline constexpr NodeIndex missing_node = no_node - 1;
inline constexpr NodeIndex unknown_node = no_node - 2;

template <class Direction>
struct NextOfCell {
  Grid<Direction const> directions;
  Grid<NodeIndex> nodes;

  KOKKOS_FUNCTION NodeIndex operator()(int row, int column) const {
    Direction const direction = directions(row, column);
    if (direction < 0 || direction > 7)
      return direction == no_flow ? no_node : direction == no_data ? missing_node : unknown_node;
    row += row_step(static_cast<int>(direction));
    column += column_step(static_cast<int>(direction));
    bool const leads_on = directions.wrap_onto(row, column) && directions(row, column) != no_data;
    return leads_on ? static_cast<NodeIndex>(&nodes(row, column) - nodes.data) : no_node;
  }
};

template <class Index>
struct NextOfNode {
  Grid<Index const> downstream;

  KOKKOS_FUNCTION NodeIndex operator()(int row, int node) const {
    Index const next = downstream(row, node);
    if constexpr (std::is_signed_v<Index>) {
      if (next < 0) return no_node;
    }
    auto const index = static_cast<std::uint64_t>(next);
    return index == static_cast<std::uint64_t>(node)                ? no_node
           : index < static_cast<std::uint64_t>(downstream.columns) ? static_cast<NodeIndex>(index)
                                                                    : unknown_node;
  }
};

/// Copies each tracer's values, which are in the frame. NaN, and the nodes without data, get 0.
template <class From, class To, class AnyLines>
struct CopyValues {
  Stack<From const> from;
  Stack<To> to;
  std::uint8_t const* has_data;
  AnyLines lines;
  std::int64_t items_a_tracer;
  bool keeps_nan;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    auto const part = lines.item(item % items_a_tracer);
    From const* const source = &from.of(item / items_a_tracer)(part.line, 0);
    To* const target = &to.of(item / items_a_tracer)(part.line, 0);
    std::uint8_t const* const marks = has_data + std::int64_t{part.line} * lines.length;
    auto const copy = [&, takes_all = keeps_nan](std::int64_t from_stride, std::int64_t to_stride) {
      AnyLines{false, 0, 0}.each(
          part,
          [&](int /*line*/, int at) {
            auto const value = static_cast<double>(source[at * from_stride]);
            return pick((marks[at] != 0) & (takes_all | !is_nan(value)), value, 0.0);
          },
          [&](int /*line*/, int at, double value) { target[at * to_stride] = static_cast<To>(value); });
    };
    from.first.column_stride == 1 && to.first.column_stride == 1
        ? copy(1, 1)
        : copy(from.first.column_stride, to.first.column_stride);
  }
};

template <class Share>
struct IsNoShare {
  Grid<Share const> kept;
  Grid<std::uint8_t const> has_data;

  KOKKOS_FUNCTION bool operator()(int row, int column) const {
    auto const share = static_cast<double>(kept(row, column));
    return has_data(row, column) != 0 && !(share >= 0 && share <= 1);
  }
};

}  // namespace thalweg::flow::detail
