#pragma once

// Directions to test with.

#include <thalweg/flow/directions.hpp>

#include "support/catch.hpp"
#include "support/layers_reference.hpp"
#include "support/random_terrain.hpp"
#include "support/spaces.hpp"

namespace thalweg::test {

inline constexpr std::int8_t west = 0, north = 2, east = 4, south = 6;

/// Routed terrain, whose edges may wrap, in which some paths are then cut by nodata or leave the grid.
inline Codes random_directions(Dice& dice, int rows, int columns) {
  auto terrain = random_terrain<float>(dice, rows, columns);
  terrain.heights.wrap = dice.wrap();
  if (!dice.one_in(4)) terrain.heights = priority_flood(terrain).table;
  Codes directions = plain_route(terrain).table;
  int const rarity = dice.one_in(2) ? 50 : 100'000;
  directions.each([&](int r, int c) {
    int const k = dice.below(8);
    if (directions(r, c) == -1 && !directions.find(r + southward[k], c + eastward[k])) {
      directions(r, c) = static_cast<std::int8_t>(k);
    }
    if (dice.one_in(rarity)) directions(r, c) = -2;
  });
  return directions;
}

/// One river through every cell, from (0, 0): east along the even rows and west along the odd ones.
inline Codes one_long_river(int rows, int columns) {
  return tabulate<std::int8_t>(rows, columns, [&](int r, int c) {
    if (r % 2 == 0) return c == columns - 1 ? south : east;
    return c == 0 ? south : west;
  });
}

/// Grows from the middle, mostly at the newest cells, so its rivers wind to and fro across every seam.
inline Codes random_spanning_tree(Dice& dice, int rows, int columns) {
  Codes directions(rows, columns, -2);
  directions(rows / 2, columns / 2) = -1;
  std::vector<RowAndColumn> tips{{rows / 2, columns / 2}};
  while (!tips.empty()) {
    if (dice.one_in(20)) std::swap(tips[dice.below(static_cast<int>(tips.size()))], tips.back());
    auto const [r, c] = tips.back();
    std::size_t const before = tips.size();
    for (int turn = 0, first = dice.below(8); turn < 8 && tips.size() == before; ++turn) {
      int const k = (first + turn) % 8;
      RowAndColumn const donor(r - southward[k], c - eastward[k]);
      if (!directions.contains(donor.first, donor.second) || directions(donor.first, donor.second) != -2) continue;
      directions(donor.first, donor.second) = static_cast<std::int8_t>(k);
      tips.push_back(donor);
    }
    if (tips.size() == before) tips.pop_back();
  }
  return directions;
}

/// Everything flows east, but for a clockwise loop around the rectangle of this size whose corner is (60, 60).
inline Codes with_loop(int height, int width) {
  Codes directions(400, 400, east);
  for (int i = 0; i < width; ++i) directions(60 + height, 61 + i) = west;
  for (int i = 0; i < height; ++i) {
    directions(60 + i, 60 + width) = south;
    directions(61 + i, 60) = north;
  }
  return directions;
}

inline bool is_on_loop(Codes const& directions, flow::Cell cell) {
  RowAndColumn const start(cell.row, cell.column);
  std::optional<RowAndColumn> place = start;
  for (std::size_t step = 0; place && step < directions.cells.size(); ++step) {
    place = receiver_of(directions, place->first, place->second);
    if (place == start) return true;
  }
  return false;
}

}  // namespace thalweg::test
