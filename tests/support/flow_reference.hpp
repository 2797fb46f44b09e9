#pragma once

// The flow rules as plain serial loops. They share no code with the library.

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/table.hpp"

namespace thalweg::test {

inline constexpr std::array<int, 8> southward{0, -1, -1, -1, 0, 1, 1, 1};
inline constexpr std::array<int, 8> eastward{-1, -1, 0, 1, 1, 1, 0, -1};

/// Heights, with all that the options can say of them.
template <class Height>
struct Terrain {
  Table<Height> heights;
  std::optional<Height> nodata{};
  bool nodata_is_wall = false;
  std::optional<Table<std::uint8_t>> outlets{};
  std::vector<std::pair<double, double>> cell_sizes{{1, 1}};  ///< one (dx, dy), or one a row

  [[nodiscard]] bool is_valid(int r, int c) const {
    return heights.contains(r, c) && !std::isnan(heights(r, c)) && heights(r, c) != nodata;
  }

  [[nodiscard]] bool is_outlet(int r, int c) const {
    if (!is_valid(r, c)) return false;
    if (outlets) return (*outlets)(r, c) != 0;
    for (int k = 0; k < 8; ++k) {
      auto const other = heights.find(r + southward[k], c + eastward[k]);
      if (!other || (!nodata_is_wall && !is_valid(other->first, other->second))) return true;
    }
    return false;
  }

  /// Calls `body(direction, row, column)` for each valid neighbour.
  template <class Body>
  void around(int r, int c, Body const& body) const {
    for (int k = 0; k < 8; ++k) {
      auto const other = heights.find(r + southward[k], c + eastward[k]);
      if (other && is_valid(other->first, other->second)) body(k, other->first, other->second);
    }
  }
};

/// A stage's result, and the cells that it found undrained, row by row.
template <class T>
struct Drained {
  Table<T> table;
  std::vector<std::pair<int, int>> undrained{};
};

template <class Height>
Table<std::int8_t> plain_receivers(Terrain<Height> const& terrain) {
  using Real = std::conditional_t<std::is_integral_v<Height>, double, Height>;
  using Drop = std::conditional_t<std::is_integral_v<Height>, long double, Height>;  // exact for all integers
  auto const& h = terrain.heights;
  auto receivers = tabulate<std::int8_t>(h.rows, h.columns, [&](int r, int c) {
    if (!terrain.is_valid(r, c)) return -2;
    auto const [dx, dy] = terrain.cell_sizes[terrain.cell_sizes.size() == 1 ? 0 : r];
    std::array const distances{dx, std::hypot(dx, dy), dy};
    int best = -1;
    Real steepest = 0;
    terrain.around(r, c, [&](int k, int nr, int nc) {
      if (h(nr, nc) >= h(r, c)) return;
      Real const slope = static_cast<Real>(static_cast<Drop>(h(r, c)) - static_cast<Drop>(h(nr, nc))) /
                         static_cast<Real>(distances[k % 2 == 1 ? 1 : k % 4]);
      if (best < 0 || slope > steepest) std::tie(best, steepest) = std::pair(k, slope);
    });
    return best;
  });
  receivers.wrap = h.wrap;
  return receivers;
}

template <class Height>
Drained<Height> priority_flood(Terrain<Height> const& terrain) {
  using Entry = std::tuple<Height, int, int>;
  Drained<Height> result{terrain.heights};
  auto& filled = result.table;
  Table<char> seen(filled.rows, filled.columns);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
  filled.each([&](int r, int c) {
    seen(r, c) = terrain.is_outlet(r, c);
    if (seen(r, c)) shore.emplace(filled(r, c), r, c);
  });
  while (!shore.empty()) {
    Entry const lowest = shore.top();
    shore.pop();
    terrain.around(std::get<1>(lowest), std::get<2>(lowest), [&](int, int r, int c) {
      if (std::exchange(seen(r, c), true)) return;
      filled(r, c) = std::max(filled(r, c), std::get<0>(lowest));
      shore.emplace(filled(r, c), r, c);
    });
  }
  filled.each([&](int r, int c) {
    if (terrain.is_valid(r, c) && !seen(r, c)) result.undrained.emplace_back(r, c);
  });
  return result;
}

template <class Height>
Drained<std::int8_t> plain_route(Terrain<Height> const& terrain) {
  auto const& h = terrain.heights;
  Drained<std::int8_t> result{plain_receivers(terrain)};
  auto const flat = tabulate<char>(h.rows, h.columns,
                                   [&](int r, int c) { return result.table(r, c) == -1 && !terrain.is_outlet(r, c); });

  // Steps over flat cells of one height from the cells where `is_start` holds; -1 where there is no way.
  auto const steps_from = [&](auto const& is_start) {
    std::queue<std::pair<int, int>> front;
    auto steps = tabulate<int>(h.rows, h.columns, [&](int r, int c) {
      if (!terrain.is_valid(r, c) || !is_start(r, c)) return -1;
      front.emplace(r, c);
      return 0;
    });
    for (; !front.empty(); front.pop()) {
      auto const from = front.front();
      terrain.around(from.first, from.second, [&](int, int r, int c) {
        if (!flat(r, c) || steps(r, c) >= 0 || h(r, c) != h(from.first, from.second)) return;
        steps(r, c) = steps(from.first, from.second) + 1;
        front.emplace(r, c);
      });
    }
    return steps;
  };
  auto const low = steps_from([&](int r, int c) { return !flat(r, c); });
  auto const high = steps_from([&](int r, int c) {
    bool beside_higher = false;
    if (flat(r, c)) terrain.around(r, c, [&](int, int nr, int nc) { beside_higher |= h(nr, nc) > h(r, c); });
    return beside_higher;
  });

  h.each([&](int r, int c) {
    if (!flat(r, c)) return;
    if (low(r, c) < 0) return static_cast<void>(result.undrained.emplace_back(r, c));
    std::optional<std::tuple<int, int, int>> best;  // score, whether diagonal, direction
    terrain.around(r, c, [&](int k, int nr, int nc) {
      if (h(nr, nc) != h(r, c) || (low(r, c) == 1) == static_cast<bool>(flat(nr, nc))) return;
      std::tuple const choice(low(r, c) == 1 ? 0 : 2 * low(nr, nc) - std::max(high(nr, nc), 0), k % 2, k);
      if (!best || choice < *best) best = choice;
    });
    result.table(r, c) = static_cast<std::int8_t>(best ? std::get<2>(*best) : -1);
  });
  return result;
}

/// The cell that (r, c) passes its flow to, if any.
inline std::optional<std::pair<int, int>> receiver_of(Table<std::int8_t> const& directions, int r, int c) {
  int const k = directions(r, c);
  if (k < 0) return {};
  auto const next = directions.find(r + southward[k], c + eastward[k]);
  return next && directions(next->first, next->second) != -2 ? next : std::nullopt;
}

/// All cells that are on no loop, each before its receiver.
inline std::vector<std::pair<int, int>> donors_first(Table<std::int8_t> const& directions) {
  Table<int> donors(directions.rows, directions.columns);
  directions.each([&](int r, int c) {
    if (auto const next = receiver_of(directions, r, c)) ++donors(next->first, next->second);
  });
  std::vector<std::pair<int, int>> order;
  directions.each([&](int r, int c) {
    if (donors(r, c) == 0) order.emplace_back(r, c);
  });
  for (std::size_t i = 0; i < order.size(); ++i) {
    auto const next = receiver_of(directions, order[i].first, order[i].second);
    if (next && --donors(next->first, next->second) == 0) order.push_back(*next);
  }
  return order;
}

inline Table<double> plain_accumulate(Table<std::int8_t> const& directions, Table<double> const& weights) {
  auto totals = tabulate<double>(directions.rows, directions.columns, [&](int r, int c) {
    return directions(r, c) == -2 || std::isnan(weights(r, c)) ? 0 : weights(r, c);
  });
  for (auto const& [r, c] : donors_first(directions)) {
    if (auto const next = receiver_of(directions, r, c)) totals(next->first, next->second) += totals(r, c);
  }
  return totals;
}

inline Table<double> plain_accumulate(Table<std::int8_t> const& directions) {
  return plain_accumulate(directions, Table<double>(directions.rows, directions.columns, 1));
}

}  // namespace thalweg::test
