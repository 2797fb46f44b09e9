#include "base/strips/borrowing.hpp"

#include <unordered_map>

#include "base/backend.hpp"

namespace terrain {

Extent whole_of(Extent const& own) { return {sum_on_ranks(own.rows()), own.columns(), own.wrap}; }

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

Strip widened(Strip rows, std::int64_t above, std::int64_t below, Extent const& whole) {
  std::int64_t const top = std::max<std::int64_t>(rows.top - above, 0);
  Strip const within{top, std::min(rows.end() + below, whole.rows()) - top};
  return wraps_down(whole.wrap) && within.rows < above + rows.rows + below ? Strip{0, whole.rows()} : within;
}

Strip rows_around(std::vector<Cell> const& cells, std::int64_t depth, Extent const& whole) {
  Strip const strip = strip_of(whole.rows());
  std::int64_t top = whole.rows();
  std::int64_t end = 0;
  for (Cell const cell : cells) {
    if (!strip.holds(cell.row)) continue;
    top = std::min(top, cell.row);
    end = std::max(end, cell.row + 1);
  }
  if (rank_count() == 1) return {0, whole.rows()};
  return top < end ? widened({top, end - top}, depth, depth, whole) : Strip{0, 0};
}

}  // namespace terrain
