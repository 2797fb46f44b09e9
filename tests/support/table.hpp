#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <thalweg/raster/wrap.hpp>
#include <utility>
#include <vector>

namespace thalweg::test {

/// A plain grid on the host, row by row.
template <class T>
struct Table {
  int rows = 0;
  int columns = 0;
  std::vector<T> cells;
  Wrap wrap = Wrap::none;

  Table() = default;
  Table(int row_count, int column_count, T value = T{})
      : rows(row_count), columns(column_count), cells(static_cast<std::size_t>(rows) * columns, value) {}
  Table(std::initializer_list<std::initializer_list<T>> lines)
      : Table(static_cast<int>(lines.size()), static_cast<int>(lines.begin()->size())) {
    each([&](int r, int c) { (*this)(r, c) = std::data(std::data(lines)[r])[c]; });
  }

  T& operator()(int row, int column) { return cells[static_cast<std::size_t>(row) * columns + column]; }
  T const& operator()(int row, int column) const { return cells[static_cast<std::size_t>(row) * columns + column]; }
  [[nodiscard]] bool contains(int row, int column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns;
  }
  /// The cell itself, or the one that it stands for round an edge that wraps.
  [[nodiscard]] std::optional<std::pair<int, int>> find(int row, int column) const {
    if (wrap == Wrap::north_south || wrap == Wrap::both) row = (row % rows + rows) % rows;
    if (wrap == Wrap::east_west || wrap == Wrap::both) column = (column % columns + columns) % columns;
    return contains(row, column) ? std::optional(std::pair(row, column)) : std::nullopt;
  }
  [[nodiscard]] std::vector<T> row(int index) const { return {&(*this)(index, 0), &(*this)(index, 0) + columns}; }

  template <class Body>
  void each(Body const& body) const {
    for (int r = 0; r < rows; ++r) {
      for (int c = 0; c < columns; ++c) body(r, c);
    }
  }
};

/// A table of `value(row, column)`, called row by row.
template <class T, class Value>
Table<T> tabulate(int rows, int columns, Value const& value) {
  Table<T> table(rows, columns);
  table.each([&](int r, int c) { table(r, c) = static_cast<T>(value(r, c)); });
  return table;
}

/// Describes the first cell in which two tables differ; empty if none does. NaN equals NaN.
template <class A, class B>
std::string difference(Table<A> const& found, Table<B> const& expected) {
  if (found.rows != expected.rows || found.columns != expected.columns) return "the shapes differ";
  for (std::size_t i = 0; i < found.cells.size(); ++i) {
    auto const a = static_cast<long double>(found.cells[i]);
    auto const b = static_cast<long double>(expected.cells[i]);
    if (a == b || (a != a && b != b)) continue;  // NOLINT(misc-redundant-expression): NaN
    std::ostringstream text;
    text.precision(20);
    text << "(" << i / found.columns << ", " << i % found.columns << ") is " << a << ", not " << b;
    return text.str();
  }
  return {};
}

/// A copy in the memory of `Exec`.
template <class Exec, class T>
Kokkos::View<T*, Exec> list_of(std::vector<T> values) {
  Kokkos::View<T*, Exec> const list("list", values.size());
  Kokkos::deep_copy(list, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return list;
}

enum class Arrangement { by_rows, by_columns, padded, every_other };
inline constexpr int arrangement_count = 4;

/// A table's copy in the memory of `Exec`, in any arrangement but always of one View type.
template <class T, class Exec>
class Placed {
 public:
  using View = Kokkos::View<T**, Kokkos::LayoutStride, typename Exec::memory_space>;

  explicit Placed(Table<T> const& table, Arrangement arrangement = Arrangement::by_rows)
      : rows_(table.rows), columns_(table.columns) {
    auto const rows = static_cast<std::size_t>(rows_);
    auto const columns = static_cast<std::size_t>(columns_);
    start_ = arrangement == Arrangement::padded ? 1 : 0;
    column_stride_ = arrangement == Arrangement::by_columns ? rows : arrangement == Arrangement::every_other ? 2 : 1;
    row_stride_ = arrangement == Arrangement::by_columns ? 1 : columns * column_stride_ + 3 * start_;
    memory_ = Memory("table", table.cells.empty() ? 0 : index(rows_ - 1, columns_ - 1) + 1);
    auto const host = Kokkos::create_mirror_view(memory_);
    table.each([&](int r, int c) { host.data()[index(r, c)] = table(r, c); });
    Kokkos::deep_copy(memory_, host);
  }

  [[nodiscard]] View view() const {
    return View(memory_.data() + start_, Kokkos::LayoutStride(rows_, row_stride_, columns_, column_stride_));
  }

  [[nodiscard]] Table<T> table() const {
    auto const host = Kokkos::create_mirror_view(memory_);
    Kokkos::deep_copy(host, memory_);
    return tabulate<T>(rows_, columns_, [&](int r, int c) { return host.data()[index(r, c)]; });
  }

 private:
  using Memory = Kokkos::View<T*, typename Exec::memory_space>;

  [[nodiscard]] std::size_t index(int row, int column) const {
    return start_ + row * row_stride_ + column * column_stride_;
  }

  int rows_;
  int columns_;
  std::size_t start_, row_stride_, column_stride_;
  Memory memory_;
};

}  // namespace thalweg::test
