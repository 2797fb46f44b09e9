#pragma once

// Other processes' cells. All processes make these calls, each with wishes of its own. One process alone borrows and
// copies nothing.

#include <algorithm>
#include <memory>
#include <vector>

#include "base/ranks.hpp"

namespace terrain {

/// The whole grid of which a process has this strip.
Extent whole_of(Extent const& own);

/// Turns the rows of this process's strip into rows of the `whole` grid: its own and the `wanted` ones. Those may lie
/// beyond the grid, where they are NaN unless that edge wraps. What `own` refers to must outlive the result.
Rows with_borrowed(Rows own, Extent const& whole, Strip wanted);

/// The `wanted` rows of the whole grid, as a grid of their own. If they are this process's own strip, they share its
/// values.
template <class T>
Raster<T> window_of(Raster<T> const& own, Strip wanted) {
  Extent const whole = whole_of(own);
  Strip const strip = strip_of(whole.rows());
  Raster<T> window = wanted == strip ? own.share() : Raster<T>(wanted.rows, whole.columns());
  auto const overlap = [&](auto* values, Strip held, Strip other) {
    std::int64_t const top = std::clamp(other.top, held.top, held.end());
    std::int64_t const end = std::clamp(other.end(), top, held.end());
    return std::span(values + (top - held.top) * whole.columns(), (end - top) * whole.columns());
  };
  std::vector<std::span<std::byte const>> out(rank_count());
  std::vector<std::span<std::byte>> in(rank_count());
  std::vector<Strip> const wishes = gathered(wanted);
  for (int rank = 0; rank < rank_count(); ++rank) {
    if (rank == own_rank() && wanted == strip) continue;
    out[rank] = std::as_bytes(overlap(own.data(), strip, wishes[rank]));
    in[rank] = std::as_writable_bytes(overlap(window.data(), wanted, strip_of(whole.rows(), rank)));
  }
  swap_bytes(out, in);
  window.wrap = wanted.rows == whole.rows() ? own.wrap : wraps_across(own.wrap) ? Wrap::east_west : Wrap::none;
  return window;
}

/// Some rows with more `above` and `below`, as far as the grid goes; or all, if they would cross an edge that wraps.
Strip widened(Strip rows, std::int64_t above, std::int64_t below, Extent const& whole);

/// Those of some cells that lie in this process's strip, widened by `depth`. One process alone gets the whole grid.
Strip rows_around(std::vector<Cell> const& cells, std::int64_t depth, Extent const& whole);

/// A strip with the cells just around it.
template <class T>
class Surrounded {
 public:
  /// `own` must outlive it.
  explicit Surrounded(Raster<T> const& own) : own_(own), outer_(2, own.columns()) {
    Extent const whole = whole_of(own);
    Strip const strip = strip_of(whole.rows());
    Rows const rows = with_borrowed(plain_rows(own), whole, {strip.top - 1, strip.rows + 2});
    rows(strip.top - 1, outer_.row(0));
    rows(strip.top + strip.rows, outer_.row(1));
  }

  /// For a cell of the strip or beside it. Off the grid it is NaN.
  double operator[](Cell cell) const {
    cell.column = own_.wrapped({0, cell.column}).column;
    if (cell.column < 0 || cell.column >= own_.columns()) return missing<double>;
    return own_.holds(cell) ? own_[cell] : outer_(cell.row < 0 ? 0 : 1, cell.column);
  }

 private:
  Raster<T> const& own_;
  Raster<double> outer_;
};

/// A layer's values at any cells of the whole grid.
template <class T>
std::vector<T> values_at(Raster<T> const& own, std::vector<Cell> const& cells) {
  std::int64_t const all_rows = whole_of(own).rows();
  std::int64_t const top = strip_of(all_rows).top;
  std::vector<std::vector<Cell>> questions(rank_count());
  for (Cell const cell : cells) questions[holder_of(cell.row, all_rows)].push_back(cell);
  std::vector<std::vector<T>> answers;
  for (auto const& asked : exchanged(std::move(questions))) {
    answers.emplace_back();
    for (Cell const cell : asked) answers.back().push_back(own(cell.row - top, cell.column));
  }
  answers = exchanged(std::move(answers));
  std::vector<std::size_t> taken(rank_count());
  std::vector<T> values;
  values.reserve(cells.size());
  for (Cell const cell : cells) {
    int const holder = holder_of(cell.row, all_rows);
    values.push_back(answers[holder][taken[holder]++]);
  }
  return values;
}

}  // namespace terrain
