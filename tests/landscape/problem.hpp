#pragma once

// A landscape problem in plain tables. A Model is slow to compile, so model.cpp alone makes them.

#include <cstdint>
#include <optional>
#include <thalweg/landscape/summary.hpp>

#include "support/flow_reference.hpp"

namespace thalweg::test {

/// A number, or a table that replaces it.
struct Quantity {
  double number = 0;
  std::optional<Table<double>> table{};

  double operator()(int row, int column) const { return table ? (*table)(row, column) : number; }
};

struct Problem {
  Terrain<double> terrain;  ///< its outlets are the fixed cells
  Quantity k{1};
  double m = 0.5;
  double n = 1;
  Quantity uplift{0};
  double dt = 1;
  Quantity diffusivity{0};
  bool has_lakes = false;
  Quantity deposition{0};
  Quantity rain{1};
  bool spreads = false;                            ///< by Quinn's rule
  Arrangement arrangement = Arrangement::by_rows;  ///< of every View that the Model is given
};

struct Outcome {
  Table<double> heights;
  Table<std::int8_t> directions;
  Table<std::uint8_t> fixed;
  Table<double> counts;
  Table<double> areas;
  Table<double> rates{};
  Table<double> fluxes{};
  Table<double> thicknesses{};
  landscape::Summary summary{};
};

Outcome evolve(Problem const& problem, int steps = 1);
Outcome evolve_in_float(Problem const& problem, int steps = 1);

/// With the default Options.
Table<double> evolve_by_default(Table<double> const& heights, int steps);

}  // namespace thalweg::test
