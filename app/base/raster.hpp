#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <thalweg/core/detail/pages.hpp>
#include <thalweg/raster/wrap.hpp>
#include <type_traits>
#include <variant>
#include <vector>

namespace terrain {

using thalweg::Wrap;
using thalweg::detail::wraps_across;
using thalweg::detail::wraps_down;

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;

  friend bool operator==(Cell const&, Cell const&) = default;
};

/// A grid of values in host memory, row by row. Row 0 is north and column 0 is west, however its file lies.
template <class T>
class Raster {
 public:
  Raster() = default;

  /// The values are left unset, so that the threads that write them also map their pages.
  Raster(std::int64_t rows, std::int64_t columns)
      : rows_(rows), columns_(columns), values_(std::make_unique_for_overwrite<T[]>(rows * columns)) {
    thalweg::detail::prefer_huge_pages(values_.get(), size() * sizeof(T));
  }

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::int64_t size() const { return rows_ * columns_; }

  T* data() { return values_.get(); }
  T const* data() const { return values_.get(); }
  std::span<T> row(std::int64_t index) { return std::span<T>(data() + index * columns_, columns_); }
  std::span<T const> row(std::int64_t index) const { return std::span<T const>(data() + index * columns_, columns_); }
  T& operator()(std::int64_t row, std::int64_t column) { return values_[row * columns_ + column]; }
  T const& operator()(std::int64_t row, std::int64_t column) const { return values_[row * columns_ + column]; }
  T& operator[](Cell cell) { return (*this)(cell.row, cell.column); }
  T const& operator[](Cell cell) const { return (*this)(cell.row, cell.column); }

  [[nodiscard]] bool holds(Cell cell) const {
    return cell.row >= 0 && cell.row < rows_ && cell.column >= 0 && cell.column < columns_;
  }

  /// The cell that one just beyond an edge that wraps stands for. Any other stays as it is.
  [[nodiscard]] Cell wrapped(Cell cell) const {
    if (wraps_down(wrap)) cell.row = (cell.row + rows_) % rows_;
    if (wraps_across(wrap)) cell.column = (cell.column + columns_) % columns_;
    return cell;
  }

  Wrap wrap = Wrap::none;  ///< set on directions, and passed on by `tabulated`

 private:
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::unique_ptr<T[]> values_;
};

/// A file's values, in the type that gives the same results as its own: int32 for integers of up to 16 bits,
/// float for Float32, and double for the rest.
using Values = std::variant<Raster<std::int32_t>, Raster<float>, Raster<double>>;

/// Thalweg's directions, 0 to 7 from west, clockwise, and below 0 where water goes no further.
using Directions = Raster<std::int8_t>;
inline constexpr std::int8_t no_flow_direction = -1;
inline constexpr std::int8_t no_data_direction = -2;

/// The cell that a direction leads to, or the cell itself where its path ends.
inline Cell step_from(Cell cell, int direction) {
  constexpr Cell steps[] = {{0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}, {1, 0}, {1, -1}};
  return direction < 0 ? cell : Cell{cell.row + steps[direction].row, cell.column + steps[direction].column};
}

inline constexpr int straight_ways_first[] = {4, 6, 0, 2, 5, 7, 1, 3};

inline Cell receiver_of(Directions const& directions, Cell cell) {
  return directions.wrapped(step_from(cell, directions[cell]));
}

/// Line i runs through the vertices from the end of the one before up to `ends[i]`.
struct Lines {
  std::vector<Cell> vertices;
  std::vector<std::int64_t> ends;
};

/// Numbers from 1, with 0 for none.
using Labels = Raster<std::int32_t>;

/// What stands in `Values` for a cell without data, however its file marks one.
template <class T>
inline constexpr T missing =
    std::is_floating_point_v<T> ? std::numeric_limits<T>::quiet_NaN() : std::numeric_limits<T>::lowest();

template <class T>
bool is_missing(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value);
  } else {
    return value == missing<T>;
  }
}

/// Calls `use(raster)` for values that are no integers.
template <class Use>
auto with_reals(Values const& values, Use const& use) {
  auto const* const floats = std::get_if<Raster<float>>(&values);
  return floats != nullptr ? use(*floats) : use(std::get<Raster<double>>(values));
}

/// Any layer, a row at a time, with NaN where it has no data. Several threads may call it at once.
using Rows = std::function<void(std::int64_t row, std::span<double> values)>;

/// The rows of a raster, which must outlive the result, as they are.
template <class T>
Rows plain_rows(Raster<T> const& raster) {
  return [&raster](std::int64_t row, std::span<double> to) { std::ranges::copy(raster.row(row), to.begin()); };
}

/// The rows of `values`, which must outlive the result.
inline Rows rows_of(Values const& values) {
  return [&values](std::int64_t row, std::span<double> to) {
    auto const convert = [&](auto const& raster) {
      auto const from = raster.row(row);
      for (std::size_t i = 0; i < from.size(); ++i) to[i] = is_missing(from[i]) ? missing<double> : from[i];
    };
    std::visit(convert, values);
  };
}

/// How far `upper` lies above `lower`. Both must outlive the result.
inline Rows rows_between(Values const& lower, Values const& upper) {
  return [from = rows_of(lower), to = rows_of(upper)](std::int64_t row, std::span<double> rises) {
    std::vector<double> below(rises.size());
    from(row, below);
    to(row, rises);
    std::ranges::transform(rises, below, rises.begin(), std::minus());
  };
}

}  // namespace terrain
