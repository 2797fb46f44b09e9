#pragma once

#include <algorithm>
#include <vector>

#include "base/strips/borrowing.hpp"

namespace terrain {

/// A whole layer on the leader, for what is drawn as shapes. It comes as runs of equal values, so it grows with the
/// outlines or the rivers, and not with the grid. One process alone shares its raster instead. On the other processes
/// it has no rows.
template <class T>
class Sketch : public Extent {
 public:
  Sketch() = default;

  /// All processes make it. Only the cells for which `matters(cell of the strip)` need have their true values.
  template <class Matters>
  Sketch(Raster<T> const& own, Matters const& matters) : Extent(whole_of(own)) {
    if (rank_count() == 1) {
      whole_ = own.share();
      return;
    }
    std::vector<Run> runs;
    for (Cell cell; cell.row < own.rows(); ++cell.row) {
      for (cell.column = 0; cell.column < own.columns(); ++cell.column) {
        if (cell.column == 0 || (matters(cell) && own[cell] != runs.back().value))
          runs.push_back({static_cast<std::int32_t>(cell.column), own[cell]});
      }
    }
    runs_ = joined_on_leader(runs);
    for (std::int64_t i = 0; i < std::ssize(runs_); ++i) {
      if (runs_[i].column == 0) row_starts_.push_back(i);
    }
    static_cast<Extent&>(*this) = {std::ssize(row_starts_), columns(), wrap};
    row_starts_.push_back(std::ssize(runs_));
  }

  explicit Sketch(Raster<T> const& own) : Sketch(own, [](Cell) { return true; }) {}

  T operator[](Cell cell) const {
    if (runs_.empty()) return whole_[cell];
    return std::prev(std::ranges::upper_bound(runs_of(cell.row), cell.column, {}, &Run::column))->value;
  }

  /// Calls `body(first cell, length, value)` for each run, row by row.
  template <class Body>
  void each_run(Body const& body) const {
    for (std::int64_t row = 0; row < rows(); ++row) {
      Cell first{row, 0};
      T value = (*this)[first];
      auto const meet = [&](std::int64_t column, T next) {
        if (next == value) return;
        body(first, column - first.column, value);
        first.column = column;
        value = next;
      };
      if (runs_.empty()) {
        for (std::int64_t column = 0; column < columns(); ++column) meet(column, whole_(row, column));
      } else {
        for (Run const& run : runs_of(row)) meet(run.column, run.value);
      }
      body(first, columns() - first.column, value);
    }
  }

 private:
  struct Run {
    std::int32_t column;
    T value;
  };

  [[nodiscard]] std::span<Run const> runs_of(std::int64_t row) const {
    return {runs_.begin() + row_starts_[row], runs_.begin() + row_starts_[row + 1]};
  }

  Raster<T> whole_;
  std::vector<Run> runs_;
  std::vector<std::int64_t> row_starts_;
};

}  // namespace terrain
