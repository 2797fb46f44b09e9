#pragma once

#include "problem.hpp"
#include "support/random_terrain.hpp"

namespace thalweg::test {

/// One row, of which only the first cell is fixed.
inline Terrain<double> profile(std::vector<double> const& heights) {
  auto const columns = static_cast<int>(heights.size());
  return {.heights = tabulate<double>(1, columns, [&](int, int c) { return heights[c]; }),
          .outlets = tabulate<std::uint8_t>(1, columns, [](int, int c) { return c == 0; })};
}

inline Table<double> noise(int rows, int columns) {
  Dice dice(1);
  return tabulate<double>(rows, columns, [&](int r, int c) {
    return r == 0 || c == 0 || r == rows - 1 || c == columns - 1 ? 0 : dice.fraction();
  });
}

inline Problem random_problem(Dice& dice) {
  int const rows = random_side(dice);
  int const columns = dice.one_in(8) ? 250 + dice.below(20) : std::min(random_side(dice), 9000 / rows);
  auto const quantity = [&](double low, double high) {
    auto const draw = [&](int, int) { return dice.one_in(20) ? 0 : low + (high - low) * dice.fraction(); };
    return dice.one_in(3) ? Quantity{0, tabulate<double>(rows, columns, draw)} : Quantity{draw(0, 0)};
  };
  constexpr std::array exponents{0.4, 1.0, 1.0, 1.5, 2.0, 2.0, 2.0, 3.0};
  Problem problem{.terrain = random_terrain<double>(dice, rows, columns),
                  .k = quantity(0, 0.2),
                  .m = 1.2 * dice.fraction() - 0.2,
                  .n = exponents.at(dice.below(exponents.size())),
                  .uplift = quantity(-0.5, 1),
                  .dt = 10 * dice.fraction(),
                  .diffusivity = dice.one_in(3) ? quantity(0, 100) : Quantity{},
                  .has_lakes = dice.one_in(3),
                  .arrangement = dice.arrangement()};
  problem.terrain.heights.wrap = dice.wrap();
  if (dice.one_in(4)) problem.rain = quantity(0.5, 3);
  return problem;
}

inline bool has_fixed_cell(Problem const& problem) {
  bool found = false;
  problem.terrain.heights.each([&](int r, int c) { found |= problem.terrain.is_outlet(r, c); });
  return found;
}

}  // namespace thalweg::test
