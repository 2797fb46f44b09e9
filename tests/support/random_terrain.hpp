#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>

#include "support/flow_reference.hpp"

namespace thalweg::test {

/// Seeded choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(count)); }
  bool one_in(int count) { return below(count) == 0; }
  double fraction() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }
  Wrap wrap() { return one_in(2) ? Wrap::none : static_cast<Wrap>(1 + below(3)); }
  Arrangement arrangement() { return static_cast<Arrangement>(below(arrangement_count)); }

 private:
  std::mt19937_64 engine_;
};

/// A number of random grids, multiplied by THALWEG_GRIDS.
inline int grids(int usual) {
  char const* const factor = std::getenv("THALWEG_GRIDS");
  return factor == nullptr ? usual : static_cast<int>(usual * std::stod(factor));
}

/// A side that is short, or within two cells of the edge of some kernel's tile.
inline int random_side(Dice& dice) {
  constexpr std::array edges{8, 16, 40, 48, 64, 96, 128, 192, 256};
  return dice.one_in(2) ? 1 + dice.below(20) : edges.at(dice.below(edges.size())) - 2 + dice.below(5);
}

/// Whether (r, c) is in the channel of a serpentine that starts at (1, 1) and winds along the odd rows.
inline bool in_serpentine(int r, int c, int rows, int columns) {
  if (r < 1 || r > rows - 2 || c < 1 || c > columns - 2) return false;
  return r % 2 == 1 || c == (r % 4 == 2 ? columns - 2 : 1);
}

/// Values from 0 to 1: noise, hills, a maze, a serpentine or a plain.
inline Table<double> random_relief(Dice& dice, int rows, int columns) {
  int const kind = dice.below(8);
  double const wave = 0.02 + 0.2 * dice.fraction();
  double const phase = 6 * dice.fraction();
  double const roughness = dice.one_in(2) ? 0.2 * dice.fraction() : 0;
  return tabulate<double>(rows, columns, [&](int r, int c) -> double {
    if (kind < 2) return dice.fraction();
    if (kind == 2) return dice.below(100) < 45 ? 1 : 0.5;
    if (kind == 3) return in_serpentine(r, c, rows, columns) || (r == 1 && c == 0) ? roughness * dice.fraction() : 1;
    if (kind == 4) return dice.one_in(2000) ? dice.fraction() : 0.5;
    return 0.4 + 0.2 * std::sin(wave * r + phase) * std::cos(0.7 * wave * c) +
           0.2 * std::sin(0.3 * wave * (r + c) + phase) + roughness * dice.fraction();
  });
}

/// A terrain with any mix of ties, nodata, outlet options and cell sizes. Integer heights span their whole type.
template <class Height>
Terrain<Height> random_terrain(Dice& dice, int rows, int columns) {
  using Limits = std::numeric_limits<Height>;
  auto const relief = random_relief(dice, rows, columns);
  double const terraces = dice.one_in(2) ? 2 + dice.below(20) : 1e6;
  long double const bottom = Limits::is_integer ? static_cast<long double>(Limits::min()) : -50;
  long double const top = Limits::is_integer ? static_cast<long double>(Limits::max()) : 50;
  Terrain<Height> terrain{tabulate<Height>(rows, columns, [&](int r, int c) {
    return bottom + (top - bottom) * std::clamp(std::round(relief(r, c) * terraces) / terraces, 0.0, 1.0);
  })};

  if (dice.one_in(2)) {
    bool const by_value = Limits::is_integer || dice.one_in(2);
    if (by_value) terrain.nodata = dice.one_in(2) ? Limits::lowest() : Height{99};
    int const percent = dice.one_in(3) ? 55 : dice.below(4);
    int const wall = dice.below(2 * columns);
    terrain.heights.each([&](int r, int c) {
      if (dice.below(100) < percent || c == wall) terrain.heights(r, c) = terrain.nodata.value_or(Limits::quiet_NaN());
    });
    terrain.nodata_is_wall = dice.one_in(2);
  }
  if (dice.one_in(3)) {
    auto& mask = terrain.outlets.emplace(rows, columns);
    for (int count = dice.below(4); count > 0; --count) mask(dice.below(rows), dice.below(columns)) = 7;
  }
  auto const size = [&] { return std::pair(0.5 + 40 * dice.fraction(), 0.5 + 40 * dice.fraction()); };
  if (dice.one_in(2)) {
    terrain.cell_sizes.resize(dice.one_in(2) ? 1 : rows);
    std::ranges::generate(terrain.cell_sizes, size);
  }
  return terrain;
}

}  // namespace thalweg::test
