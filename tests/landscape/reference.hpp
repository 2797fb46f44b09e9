#pragma once

// A step as plain serial loops. They share no code with the library.

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "problem.hpp"

namespace thalweg::test {

/// The x from 0 to `drop` at which x + factor x^n = drop.
template <class Real>
Real bisect(Real drop, Real factor, Real n, int halvings) {
  Real low = 0;
  Real high = drop;
  for (int i = 0; i < halvings; ++i) {
    Real const middle = (low + high) / 2;
    (middle + factor * std::pow(middle, n) > drop ? high : low) = middle;
  }
  return (low + high) / 2;
}

inline std::pair<double, double> cell_size(Problem const& problem, int row) {
  auto const& sizes = problem.terrain.cell_sizes;
  return sizes[sizes.size() == 1 ? 0 : row];
}

/// Backward Euler along each row or each column, by Gaussian elimination. Only a ring fills its matrix.
inline void plain_diffusion(Problem const& problem, Outcome& state, bool along_rows) {
  auto& h = state.heights;
  int const length = along_rows ? h.columns : h.rows;
  for (int line = 0; line < (along_rows ? h.rows : h.columns); ++line) {
    auto const cell = [&](int i) { return along_rows ? std::pair(line, i) : std::pair(i, line); };
    std::vector<std::map<int, long double>> matrix(length);
    std::vector<long double> right(length);
    for (int i = 0; i < length; ++i) {
      auto const [r, c] = cell(i);
      matrix[i][i] = 1;
      right[i] = std::isnan(h(r, c)) ? 0 : h(r, c);
      for (int const other : {i - 1, i + 1}) {
        auto const found = problem.terrain.heights.find(cell(other).first, cell(other).second);
        if (!found || std::isnan(h(r, c) + h(found->first, found->second)) || state.fixed(r, c) != 0) continue;
        auto const [nr, nc] = *found;
        auto const [dx, dy] = cell_size(problem, r);
        auto const [ndx, ndy] = cell_size(problem, nr);
        double const side_over_distance = along_rows ? dy / dx : (dx + ndx) / (dy + ndy);
        double const resistance = 0.5 / problem.diffusivity(r, c) + 0.5 / problem.diffusivity(nr, nc);
        double const weight = problem.dt * side_over_distance / resistance / (dx * dy);
        matrix[i][i] += weight;
        matrix[i][along_rows ? nc : nr] -= weight;
      }
    }
    for (int i = 0; i < length; ++i) {
      while (matrix[i].begin()->first < i) {
        auto const [above, weight] = *matrix[i].begin();
        for (auto const& [j, term] : matrix[above]) matrix[i][j] -= weight / matrix[above][above] * term;
        right[i] -= weight / matrix[above][above] * right[above];
        matrix[i].erase(above);
      }
    }
    for (int i = length - 1; i >= 0; --i) {
      for (auto const& [j, term] : matrix[i]) right[i] -= j > i ? term * right[j] : 0;
      right[i] /= matrix[i][i];
      if (auto const [r, c] = cell(i); !std::isnan(h(r, c))) h(r, c) = static_cast<double>(right[i]);
    }
  }
}

/// k dt A^m / distance^n, for a cell that has a receiver.
inline double plain_factor(Problem const& problem, Outcome const& state, int r, int c) {
  auto const [dx, dy] = cell_size(problem, r);
  double const distance =
      std::hypot(eastward.at(state.directions(r, c)) * dx, southward.at(state.directions(r, c)) * dy);
  if (state.areas(r, c) == 0) return 0;
  return problem.k(r, c) * problem.dt * std::pow(state.areas(r, c), problem.m) / std::pow(distance, problem.n);
}

inline Outcome plain_step(Problem const& problem) {
  auto const& terrain = problem.terrain;
  int const rows = terrain.heights.rows;
  int const columns = terrain.heights.columns;
  Terrain<double> surface = terrain;
  if (problem.has_lakes) surface.heights = priority_flood(terrain).table;

  Outcome state;
  state.fixed = tabulate<std::uint8_t>(rows, columns, [&](int r, int c) { return terrain.is_outlet(r, c); });
  state.directions = problem.has_lakes ? plain_route(surface).table : plain_receivers(terrain);
  state.fixed.each([&](int r, int c) {
    if (state.fixed(r, c) != 0) state.directions(r, c) = -1;
  });
  auto const cell_area = [&](int r, int c) {
    return problem.rain(r, c) * cell_size(problem, r).first * cell_size(problem, r).second;
  };
  state.counts = plain_accumulate(state.directions);
  state.areas = plain_accumulate(state.directions, tabulate<double>(rows, columns, cell_area));

  auto& h = state.heights;
  h = tabulate<double>(rows, columns, [&](int r, int c) -> double {
    if (!terrain.is_valid(r, c)) return NAN;
    return terrain.heights(r, c) + (state.fixed(r, c) != 0 ? 0 : problem.uplift(r, c) * problem.dt);
  });

  Table<double> water = h;
  auto order = donors_first(state.directions);
  std::ranges::reverse(order);
  for (auto const& [r, c] : order) {
    auto const next = receiver_of(state.directions, r, c);
    if (!next) continue;
    double const base = (problem.has_lakes ? water : h)(next->first, next->second);
    double const factor = plain_factor(problem, state, r, c);
    bool const is_submerged = surface.heights(r, c) > terrain.heights(r, c);
    if (h(r, c) > base && !is_submerged) h(r, c) = base + bisect(h(r, c) - base, factor, problem.n, 48);
    water(r, c) = std::max(h(r, c), base);
  }

  if (problem.diffusivity.table || problem.diffusivity.number > 0) {
    plain_diffusion(problem, state, true);
    plain_diffusion(problem, state, false);
  }
  return state;
}

/// Infinite if one table has NaN where the other has not.
inline double largest_gap(Table<double> const& one, Table<double> const& other) {
  double largest = 0;
  one.each([&](int r, int c) {
    if (std::isnan(one(r, c)) != std::isnan(other(r, c))) largest = INFINITY;
    largest = std::fmax(largest, std::abs(one(r, c) - other(r, c)));
  });
  return largest;
}

}  // namespace thalweg::test
