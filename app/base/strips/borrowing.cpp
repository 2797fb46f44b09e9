#include "base/strips/borrowing.hpp"

#include <unordered_map>

#include "base/backend.hpp"

namespace terrain {

Extent whole_of(Extent const& own) { return {total_on_ranks(std::vector{own.rows()}), own.columns(), own.wrap}; }

Rows with_borrowed(Rows own, Extent const& whole, Strip wanted) {
  Strip const strip = strip_of(whole.rows());
  std::int64_t const columns = whole.columns();
  std::vector<std::vector<std::int64_t>> requests(rank_count());
  std::unordered_map<std::int64_t, std::int64_t> places;  // of each row, among those of its holder
  for (std::int64_t row = wanted.top; row < wanted.end(); row = strip.holds(row + 1) ? strip.end() : row + 1) {
    Cell const cell = whole.wrapped({row, 0});
    if (!whole.holds(cell) || strip.holds(cell.row)) continue;
    auto& asked = requests[holder_of(cell.row, whole.rows())];
    if (places.emplace(cell.row, std::ssize(asked)).second) asked.push_back(cell.row);
  }

  std::vector<std::vector<double>> lent;
  for (auto const& asked : exchanged(std::move(requests))) {
    std::span<double> const lines = lent.emplace_back(std::ssize(asked) * columns);
    in_parallel(std::ssize(asked),
                [&](std::int64_t i) { own(asked[i] - strip.top, lines.subspan(i * columns, columns)); });
  }
  auto const borrowed = std::make_shared<std::vector<std::vector<double>>>(exchanged(std::move(lent)));
  return [=, own = std::move(own)](std::int64_t row, std::span<double> values) {
    row = whole.wrapped({row, 0}).row;
    if (strip.holds(row)) {
      own(row - strip.top, values);
    } else if (whole.holds({row, 0})) {
      std::copy_n((*borrowed)[holder_of(row, whole.rows())].begin() + places.at(row) * columns, columns,
                  values.begin());
    } else {
      std::ranges::fill(values, missing<double>);
    }
  };
}

Strip rows_around(std::vector<Cell> const& cells, std::int64_t depth, Extent const& whole) {
  Strip const strip = strip_of(whole.rows());
  std::int64_t top = whole.rows();
  std::int64_t end = 0;
  for (Cell const cell : cells) {
    if (!strip.holds(cell.row)) continue;
    top = std::min(top, cell.row - depth);
    end = std::max(end, cell.row + depth + 1);
  }
  if (rank_count() == 1 || (wraps_down(whole.wrap) && (top < 0 || end > whole.rows()))) return {0, whole.rows()};
  top = std::max<std::int64_t>(top, 0);
  return {top, std::max<std::int64_t>(0, std::min(end, whole.rows()) - top)};
}

}  // namespace terrain
