#pragma once

// The layers as plain serial loops. They share no code with the library.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "support/flow_reference.hpp"

namespace thalweg::test {

using Codes = Table<std::int8_t>;
using Marks = Table<std::uint8_t>;
using Sizes = std::vector<std::pair<double, double>>;  ///< (dx, dy) of each row
using RowAndColumn = std::pair<int, int>;

/// Calls `body(row, column, receiver's row, receiver's column)` for each cell that has a receiver, after its donors.
template <class Body>
void going_down(Codes const& directions, Body const& body) {
  for (auto const& [r, c] : donors_first(directions)) {
    if (auto const next = receiver_of(directions, r, c)) body(r, c, next->first, next->second);
  }
}

/// The same, after its receiver.
template <class Body>
void going_up(Codes const& directions, Body const& body) {
  auto order = donors_first(directions);
  std::ranges::reverse(order);
  for (auto const& [r, c] : order) {
    if (auto const next = receiver_of(directions, r, c)) body(r, c, next->first, next->second);
  }
}

inline Table<int> spread_labels(Codes const& directions, Table<int> labels) {
  going_up(directions, [&](int r, int c, int nr, int nc) {
    if (labels(r, c) == 0) labels(r, c) = labels(nr, nc);
  });
  return labels;
}

inline Table<int> plain_basins(Codes const& directions) {
  int count = 0;
  return spread_labels(directions, tabulate<int>(directions.rows, directions.columns, [&](int r, int c) {
                         return directions(r, c) != -2 && !receiver_of(directions, r, c) ? ++count : 0;
                       }));
}

inline Table<int> plain_watersheds(Codes const& directions, std::vector<RowAndColumn> const& points) {
  Table<int> seeds(directions.rows, directions.columns);
  for (auto i = static_cast<int>(points.size()); i > 0; --i) seeds(points[i - 1].first, points[i - 1].second) = i;
  return spread_labels(directions, seeds);
}

struct PlainNetwork {
  Table<int> links, strahler, shreve;
};

inline PlainNetwork plain_network(Codes const& directions, Marks const& streams) {
  int const rows = directions.rows;
  int const columns = directions.columns;
  Codes network = directions;
  network.each([&](int r, int c) { network(r, c) = streams(r, c) != 0 ? directions(r, c) : std::int8_t{-2}; });
  std::vector<std::vector<int>> inflows(directions.cells.size());
  auto const into = [&](RowAndColumn cell) -> auto& { return inflows[cell.first * columns + cell.second]; };
  Table<int> strahler(rows, columns);
  Table<int> shreve(rows, columns);
  for (auto const& [r, c] : donors_first(network)) {
    if (network(r, c) == -2) continue;
    auto const& orders = into({r, c});
    int const highest = orders.empty() ? 1 : std::ranges::max(orders);
    strahler(r, c) = highest + (std::ranges::count(orders, highest) > 1 ? 1 : 0);
    if (orders.empty()) shreve(r, c) = 1;
    if (auto const next = receiver_of(network, r, c)) {
      into(*next).push_back(strahler(r, c));
      shreve(next->first, next->second) += shreve(r, c);
    }
  }
  int count = 0;
  auto const ends = tabulate<int>(rows, columns, [&](int r, int c) {
    auto const next = receiver_of(network, r, c);
    return network(r, c) != -2 && (!next || into(*next).size() > 1) ? ++count : 0;
  });
  return {spread_labels(network, ends), strahler, shreve};
}

inline double step_length(Codes const& directions, Sizes const& sizes, int r, int c) {
  return std::hypot(eastward[directions(r, c)] * sizes[r].first, southward[directions(r, c)] * sizes[r].second);
}

/// The lengths down to the outlet, and of the longest paths upstream.
inline std::pair<Table<double>, Table<double>> plain_lengths(Codes const& directions, Sizes const& sizes) {
  auto down = tabulate<double>(directions.rows, directions.columns,
                               [&](int r, int c) { return directions(r, c) == -2 ? NAN : 0; });
  auto up = down;
  going_up(directions,
           [&](int r, int c, int nr, int nc) { down(r, c) = step_length(directions, sizes, r, c) + down(nr, nc); });
  going_down(directions, [&](int r, int c, int nr, int nc) {
    up(nr, nc) = std::max(up(nr, nc), up(r, c) + step_length(directions, sizes, r, c));
  });
  return {down, up};
}

inline Table<float> plain_hand(Codes const& directions, Marks const& streams, Table<float> const& heights) {
  auto levels = tabulate<float>(heights.rows, heights.columns, [&](int r, int c) {
    return streams(r, c) != 0 && directions(r, c) != -2 ? heights(r, c) : NAN;
  });
  going_up(directions, [&](int r, int c, int nr, int nc) {
    if (std::isnan(levels(r, c))) levels(r, c) = levels(nr, nc);
  });
  return tabulate<float>(heights.rows, heights.columns, [&](int r, int c) { return heights(r, c) - levels(r, c); });
}

/// Each line of the 3 x 3 window gives the slope between its outermost two heights.
inline Table<double> plain_slope(Table<float> const& heights, Sizes const& sizes) {
  auto const rise = [&](int r, int c, int south, int east) {
    double sum = 0;
    double weights = 0;
    for (int const line : {-1, 0, 1}) {
      std::vector<std::pair<int, double>> known;
      for (int const along : {-1, 0, 1}) {
        auto const cell = heights.find(r + along * south + line * east, c + along * east + line * south);
        if (cell && !std::isnan(heights(cell->first, cell->second)))
          known.emplace_back(along, heights(cell->first, cell->second));
      }
      if (known.size() < 2) continue;
      sum += (2 - line * line) * (known.back().second - known[0].second) / (known.back().first - known[0].first);
      weights += 2 - line * line;
    }
    return weights > 0 ? sum / weights : 0;
  };
  return tabulate<double>(heights.rows, heights.columns, [&](int r, int c) {
    return std::isnan(heights(r, c))
               ? NAN
               : std::hypot(rise(r, c, 0, 1) / sizes[r].first, rise(r, c, 1, 0) / sizes[r].second);
  });
}

/// The nearest of the highest scores around a point. NaN is no score.
inline RowAndColumn plain_snap(Table<double> const& scores, RowAndColumn point, int radius, Sizes const& sizes) {
  std::tuple<double, double, RowAndColumn> best{INFINITY, 0, point};
  auto const [dx, dy] = sizes[point.first];
  for (int r = point.first - radius; r <= point.first + radius; ++r) {
    for (int c = point.second - radius; c <= point.second + radius; ++c) {
      auto const cell = scores.find(r, c);
      if (!cell || std::isnan(scores(cell->first, cell->second))) continue;
      double const distance = std::pow((c - point.second) * dx, 2) + std::pow((r - point.first) * dy, 2);
      best = std::min(best, {-scores(cell->first, cell->second), distance, {r, c}});
    }
  }
  return scores.find(std::get<2>(best).first, std::get<2>(best).second).value_or(point);
}

}  // namespace thalweg::test
