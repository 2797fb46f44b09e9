#pragma once

// Labels: chosen cells are numbered from 1, row by row, and each number is carried upstream.

#include <cstdint>

#include "../../bits/scalar.hpp"
#include "layer.hpp"

namespace thalweg::flow::detail {

struct FirstLabel {
  template <class Label>
  KOKKOS_FORCEINLINE_FUNCTION Label operator()(Label own, Label below) const {
    return own != 0 ? own : below;
  }
};

template <class Items>
struct Enumerate {
  using value_type = std::int64_t;
  Items items;
  std::int64_t count;
  std::int64_t* total;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& sum, bool is_final) const {
    int const size = items.size(i);
    if (is_final) items.place(i, sum);
    sum += size;
    if (is_final && i == count - 1) *total = sum;
  }
};

/// Calls `items.place(i, before)`, where `before` is the sum of the earlier `items.size(i)`, and returns the sum of
/// all. `total` is scratch.
template <class Exec, class Items>
std::int64_t enumerate(Exec const& exec, char const* label, std::int64_t count, Items const& items,
                       std::int64_t* total) {
  if (count == 0) return 0;
  Kokkos::parallel_scan(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, count),
                        Enumerate<Items>{items, count, total});
  return read_back(exec, total);
}

/// A bit for each cell, in the caller's row order, and the count of those set before each word.
struct Numbering {
  static constexpr int word_bits = 64;

  std::uint64_t* words;
  std::int64_t* before;
  std::int64_t* total;
  int rows;
  int columns;

  template <class Model>
  static Numbering take(Arena& arena, Grid<Model> const& model) {
    std::int64_t const count = ceil_div(model.cells(), word_bits);
    return {arena.take<std::uint64_t>(count), arena.take<std::int64_t>(count), arena.take<std::int64_t>(1), model.rows,
            model.columns};
  }

  /// A chosen cell's number, and 0 for the others.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(int row, int column) const {
    auto const index = static_cast<std::uint64_t>(std::int64_t{row} * columns + column);
    std::uint64_t const so_far = words[index / word_bits] << (word_bits - 1 - index % word_bits);
    return static_cast<std::int64_t>(so_far >> 63U) * (before[index / word_bits] + bits::popcnt(so_far));
  }

  /// For a cell's index, row by row.
  KOKKOS_FUNCTION std::int64_t chosen_before(std::int64_t index) const {
    return before[index / word_bits] + bits::popcnt(words[index / word_bits] % (std::uint64_t{1} << index % word_bits));
  }

  KOKKOS_FUNCTION int size(std::int64_t word) const { return bits::popcnt(words[word]); }
  KOKKOS_FUNCTION void place(std::int64_t word, std::int64_t earlier) const { before[word] = earlier; }
};

/// Turns marks of 0 and 1 into a Numbering's bits.
struct PackMarks {
  Numbering numbering;
  Grid<std::uint8_t const> marks;
  std::int64_t stride;  ///< between the words of consecutive threads
  std::int64_t trips;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t const word = item % trips * stride + item / trips;
    std::int64_t const first = word * Numbering::word_bits;
    auto const count = lesser<std::int64_t>(marks.cells() - first, Numbering::word_bits);
    if (count <= 0) return;
    std::uint64_t chosen = 0;
    if (marks.column_stride == 1 && count == Numbering::word_bits) {
      for (int i = 0; i < Numbering::word_bits; i += 8) chosen |= gather_bits(load_eight(marks.data + first + i)) << i;
    } else {
      auto row = static_cast<int>(first / marks.columns);
      auto column = static_cast<int>(first % marks.columns);
      for (int bit = 0; bit < count; ++bit) {
        chosen |= std::uint64_t{marks(row, column)} << bit;
        if (++column == marks.columns) column = 0, ++row;
      }
    }
    numbering.words[word] = chosen;
  }
};

/// Numbers the cells that a rule of `map_cells` chooses, and returns their count. It takes a byte a cell.
template <class Exec, class Model, class Choice>
std::int64_t number_cells(Exec const& exec, Arena arena, Numbering const& numbering, Grid<Model> const& model,
                          Choice const& is_chosen) {
  auto const marks = take_grid<std::uint8_t>(arena, model);
  map_cells(exec, "thalweg::flow::number::choose", marks, is_chosen);
  std::int64_t const words = ceil_div(marks.cells(), Numbering::word_bits);
  // In a column-major grid, words that are a row apart share their cache lines.
  std::int64_t const stride = marks.column_stride > 1 ? greater(1, marks.columns / Numbering::word_bits) : 1;
  std::int64_t const trips = ceil_div(words, stride);
  launch(exec, "thalweg::flow::number::pack", trips * stride, PackMarks{numbering, marks.read_only(), stride, trips});
  return enumerate(exec, "thalweg::flow::number::count", words, numbering, numbering.total);
}

/// Chooses the cells with data whose flow reaches no cell that has data in `targets`.
template <class Direction>
struct EndsPath {
  Grid<Direction const> directions;
  Bordered<Direction> targets;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Around<IsInner> const& cell) const {
    Direction const direction = directions(cell.row, cell.column);
    bool const goes_on = leads_on(cell, direction, targets);
    return (direction != no_data) & !goes_on;
  }
};

/// Gives each cell the number of the first chosen cell on its path, or 0.
template <class AnyFlow, class Label>
void label_upstream(AnyFlow const& flow, Numbering const& numbering, Grid<Label> const& labels) {
  map_cells(flow.exec, "thalweg::flow::number::write", labels, numbering);
  flow.upstream(labels.read_only(), FirstLabel{}, labels, Label{0});
}

}  // namespace thalweg::flow::detail
