#pragma once

// Flow to several neighbours as a plain serial loop. It shares no code with the library.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <thalweg/flow/spread_rules.hpp>

#include "support/flow_reference.hpp"

namespace thalweg::test {

/// For each direction. A drop toward a missing cell is NaN.
using Ring = std::array<double, 8>;

inline double distance(int k, double dx, double dy) { return std::hypot(eastward[k] * dx, southward[k] * dy); }

inline Ring plain_weights(flow::Freeman rule, Ring const& drops, double dx, double dy) {
  Ring weights{};
  double steepest = 0;
  for (int k = 0; k < 8; ++k) steepest = std::fmax(steepest, drops[k] / distance(k, dx, dy));
  for (int k = 0; k < 8; ++k)
    weights[k] = drops[k] > 0 ? std::pow(drops[k] / distance(k, dx, dy) / steepest, rule.exponent) : 0;
  return weights;
}

inline Ring plain_weights(flow::Quinn /*rule*/, Ring const& drops, double dx, double dy) {
  Ring weights{};
  for (int k = 0; k < 8; ++k) {
    double const contour = k % 2 == 1 ? std::hypot(dx, dy) / 4 : k % 4 == 0 ? dy / 2 : dx / 2;
    weights[k] = drops[k] > 0 ? contour * drops[k] / distance(k, dx, dy) : 0;
  }
  return weights;
}

/// Tarboton (1997), equations 1 to 5.
inline Ring plain_weights(flow::DInfinity /*rule*/, Ring const& drops, double dx, double dy) {
  Ring weights{};
  double steepest = 0;
  for (auto const& [straight, diagonal] : {std::pair(4, 3), {2, 3}, {2, 1}, {0, 1}, {0, 7}, {6, 7}, {6, 5}, {4, 5}}) {
    if (std::isnan(drops[straight] + drops[diagonal])) continue;
    double const ahead = distance(straight, dx, dy);
    double const across = distance((straight + 2) % 8, dx, dy);
    double const along = drops[straight] / ahead;
    double const aside = (drops[diagonal] - drops[straight]) / across;
    double const widest = std::atan2(across, ahead);
    double const angle = std::clamp(std::atan2(aside, along), 0.0, widest);
    double const slope = angle == 0        ? along
                         : angle == widest ? drops[diagonal] / std::hypot(dx, dy)
                                           : std::hypot(along, aside);
    if (!(slope > steepest)) continue;
    steepest = slope;
    weights = {};
    weights[straight] = widest - angle;
    weights[diagonal] = angle;
  }
  return weights;
}

/// The share of each neighbour.
template <class Rule, class Height>
Ring plain_shares(Rule rule, Terrain<Height> const& terrain, Table<std::int8_t> const& directions, int r, int c) {
  if (!terrain.is_valid(r, c)) return {};
  Ring drops;
  drops.fill(NAN);
  terrain.around(
      r, c, [&](int k, int nr, int nc) { drops[k] = double(terrain.heights(r, c)) - double(terrain.heights(nr, nc)); });
  auto const [dx, dy] = terrain.cell_sizes[terrain.cell_sizes.size() == 1 ? 0 : r];
  Ring shares = plain_weights(rule, drops, dx, dy);
  double const sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = sum > 0 ? share / sum : 0;
  if (sum == 0 && receiver_of(directions, r, c)) shares[directions(r, c)] = 1;
  return shares;
}

template <class Rule, class Height>
Table<double> plain_spread(Rule rule, Terrain<Height> const& terrain, Table<std::int8_t> const& directions,
                           Table<double> totals) {
  totals.each(
      [&](int r, int c) { totals(r, c) = terrain.is_valid(r, c) && !std::isnan(totals(r, c)) ? totals(r, c) : 0; });
  auto order = donors_first(directions);
  std::ranges::stable_sort(order, std::greater(), [&](auto cell) {
    return terrain.is_valid(cell.first, cell.second) ? double(terrain.heights(cell.first, cell.second)) : 0;
  });
  for (auto const& cell : order) {
    Ring const shares = plain_shares(rule, terrain, directions, cell.first, cell.second);
    double const total = totals(cell.first, cell.second);
    terrain.around(cell.first, cell.second, [&](int k, int r, int c) { totals(r, c) += shares[k] * total; });
  }
  return totals;
}

}  // namespace thalweg::test
