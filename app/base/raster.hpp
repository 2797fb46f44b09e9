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

#include "base/disk.hpp"

namespace terrain {

using thalweg::Wrap;
using thalweg::detail::wraps_across;
using thalweg::detail::wraps_down;

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;

  friend bool operator==(Cell const&, Cell const&) = default;
};

/// Some consecutive rows.
struct Strip {
  std::int64_t top;
  std::int64_t rows;

  [[nodiscard]] std::int64_t end() const { return top + rows; }
  [[nodiscard]] bool holds(std::int64_t row) const { return row >= top && row < end(); }
  friend bool operator==(Strip const&, Strip const&) = default;
};

/// The cells of a grid. Row 0 is north and column 0 is west, however its file lies.
class Extent {
 public:
  Extent() = default;
  Extent(std::int64_t rows, std::int64_t columns, Wrap edges = Wrap::none)
      : wrap(edges), rows_(rows), columns_(columns) {}

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] std::int64_t size() const { return rows_ * columns_; }

  [[nodiscard]] bool holds(Cell cell) const {
    return cell.row >= 0 && cell.row < rows_ && cell.column >= 0 && cell.column < columns_;
  }

  /// The cell that one beyond an edge that wraps stands for. Any other stays as it is.
  [[nodiscard]] Cell wrapped(Cell cell) const {
    if (holds(cell)) return cell;
    if (wraps_down(wrap)) cell.row = (cell.row % rows_ + rows_) % rows_;
    if (wraps_across(wrap)) cell.column = (cell.column % columns_ + columns_) % columns_;
    return cell;
  }

  Wrap wrap = Wrap::none;  ///< the whole grid's: set on directions, and passed on by `tabulated`

 private:
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
};

/// Consecutive values of a raster: its own, or a copy from its file.
template <class T>
struct Line : std::span<T const> {
  std::unique_ptr<T[]> copy{};
};

/// A grid of values, row by row. It is in host memory, unless it is `stored`.
template <class T>
class Raster : public Extent {
 public:
  Raster() = default;
  Raster(Raster&&) noexcept = default;
  Raster& operator=(Raster&&) noexcept = default;
  Raster& operator=(Raster const&) = delete;
  ~Raster() = default;

  /// The values are left unset, so that the threads that write them also map their pages.
  Raster(std::int64_t rows, std::int64_t columns) : Extent(rows, columns), values_(new T[size()]) {
    thalweg::detail::prefer_huge_pages(values_.get(), size() * sizeof(T));
  }

  /// One that is in a scratch file while the run keeps its GridsOnDisk. Only `line`, `read` and `write` reach it there.
  static Raster stored(std::int64_t rows, std::int64_t columns) {
    auto file = GridsOnDisk::new_file();
    return file ? Raster({rows, columns}, std::move(file)) : Raster(rows, columns);
  }

  /// Another name for the same values.
  [[nodiscard]] Raster share() const { return *this; }

  T* data() { return values_.get(); }
  T const* data() const { return values_.get(); }
  std::span<T> row(std::int64_t index) { return std::span<T>(data() + index * columns(), columns()); }
  std::span<T const> row(std::int64_t index) const { return std::span<T const>(data() + index * columns(), columns()); }
  T& operator()(std::int64_t row, std::int64_t column) { return data()[row * columns() + column]; }
  T const& operator()(std::int64_t row, std::int64_t column) const { return data()[row * columns() + column]; }
  T& operator[](Cell cell) { return (*this)(cell.row, cell.column); }
  T const& operator[](Cell cell) const { return (*this)(cell.row, cell.column); }

  [[nodiscard]] Line<T> line(std::int64_t index) const {
    if (!file_) return {row(index)};
    auto copy = std::make_unique_for_overwrite<T[]>(columns());
    std::span<T> const values(copy.get(), columns());
    read(index * columns(), values);
    return {values, std::move(copy)};
  }

  /// These two copy the values from the `first` on, row by row.
  void read(std::int64_t first, std::span<T> to) const {
    file_ ? file_->read(first * bytes_each, std::as_writable_bytes(to))
          : void(std::copy_n(data() + first, to.size(), to.data()));
  }
  void write(std::int64_t first, std::span<T const> from) {
    file_ ? file_->write(first * bytes_each, std::as_bytes(from)) : void(std::ranges::copy(from, data() + first));
  }

  /// Calls `make(values)`, which sets all the values of these rows.
  template <class Make>
  void write(Strip rows, Make const& make) {
    std::int64_t const count = rows.rows * columns();
    if (!file_) return make(std::span<T>(data() + rows.top * columns(), count));
    auto const copy = std::make_unique_for_overwrite<T[]>(count);
    make(std::span<T>(copy.get(), count));
    write(rows.top * columns(), std::span<T const>(copy.get(), count));
  }

 private:
  static constexpr std::int64_t bytes_each = sizeof(T);

  Raster(Raster const&) = default;
  Raster(Extent extent, std::shared_ptr<BinaryFile> file) : Extent(extent), file_(std::move(file)) {}

  std::shared_ptr<T[]> values_;
  std::shared_ptr<BinaryFile> file_;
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

/// For the directions of a whole grid.
Cell receiver_of(auto const& directions, Cell cell) { return directions.wrapped(step_from(cell, directions[cell])); }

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
  return [&raster](std::int64_t row, std::span<double> to) { std::ranges::copy(raster.line(row), to.begin()); };
}

/// The rows of `values`, which must outlive the result.
inline Rows rows_of(Values const& values) {
  return [&values](std::int64_t row, std::span<double> to) {
    auto const convert = [&](auto const& raster) {
      auto const from = raster.line(row);
      for (std::size_t i = 0; i < from.size(); ++i) to[i] = is_missing(from[i]) ? missing<double> : from[i];
    };
    std::visit(convert, values);
  };
}

/// How far `upper` lies above `lower`. Both must have one type, and outlive the result.
inline Rows rows_between(Values const& lower, Values const& upper) {
  return [&lower, &upper](std::int64_t row, std::span<double> rises) {
    auto const subtract = [&]<class T>(Raster<T> const& below) {
      std::ranges::transform(std::get<Raster<T>>(upper).line(row), below.line(row), rises.begin(), [](T high, T low) {
        return is_missing(high) | is_missing(low) ? missing<double> : static_cast<double>(high) - low;
      });
    };
    std::visit(subtract, lower);
  };
}

}  // namespace terrain
