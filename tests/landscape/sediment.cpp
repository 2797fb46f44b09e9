// Deposition: each cell's equation, the budget, lakes and the steady state.

#include "reference.hpp"
#include "support/catch.hpp"
#include "terrains.hpp"

using namespace thalweg::test;

namespace {

/// The largest misfit, in height, of a step to the equations of docs/landscape.md.
double misfit(Problem const& problem, Outcome const& found) {
  Problem still = problem;
  still.k = still.diffusivity = {};
  Outcome const start = plain_step(still);
  auto const levels = priority_flood(problem.terrain).table;
  REQUIRE(difference(found.directions, start.directions) == "");

  auto const depth = [&](int r, int c) { return levels(r, c) - problem.terrain.heights(r, c); };
  Table<double> arriving(levels.rows, levels.columns);
  Table<double> room(levels.rows, levels.columns);  // that is left in the lakes that drain through a cell
  Table<double> from_lakes(levels.rows, levels.columns);
  double worst = 0;
  auto const note = [&](double gap) { worst = std::isnan(gap) ? INFINITY : std::max(worst, gap); };
  for (auto const& [r, c] : donors_first(start.directions)) {
    if (!problem.terrain.is_valid(r, c)) continue;
    auto const [dx, dy] = cell_size(problem, r);
    double const rise = found.heights(r, c) - start.heights(r, c);
    double const passed = found.fluxes(r, c) * problem.dt;
    double const scale = 1 + std::abs(passed) / (dx * dy);
    note(std::abs(rise + found.rates(r, c) * problem.dt));
    note(std::abs(std::max(rise, 0.0) - found.thicknesses(r, c)));
    note(std::abs((arriving(r, c) - passed) / (dx * dy) - rise) / scale);
    auto const next = receiver_of(start.directions, r, c);
    if (depth(r, c) == 0) note(std::max(std::min(room(r, c), from_lakes(r, c)), -from_lakes(r, c)) / (dx * dy) / scale);
    if (!next) {
      note(std::abs(rise));
      continue;
    }
    auto const [nr, nc] = *next;
    arriving(nr, nc) += passed;
    if (depth(r, c) > 0) {
      note(std::max(-rise, rise - depth(r, c)));
      room(nr, nc) += room(r, c) + (depth(r, c) - rise) * dx * dy;
      from_lakes(nr, nc) += passed;
      continue;
    }
    double const base_before = start.heights(nr, nc) + depth(nr, nc);
    double const x = found.heights(r, c) - (depth(nr, nc) > 0 ? base_before : found.heights(nr, nc));
    double const factor = start.heights(r, c) < base_before - 1e-13 ? 0 : plain_factor(problem, start, r, c);
    double const g = problem.deposition(r, c);
    double const deposit = g > 0 ? std::min(g / start.areas(r, c), 1 / (dx * dy)) * arriving(r, c) : 0;
    double const free = x - rise + deposit;
    note(std::abs(x - std::copysign(bisect(std::abs(free), factor, problem.n, 60), free)) / scale);
  }
  return worst;
}

Problem random_deposition(Dice& dice) {
  Problem problem = random_problem(dice);
  auto const& heights = problem.terrain.heights;
  problem.deposition.number = dice.one_in(4) ? 20 * dice.fraction() : 2 * dice.fraction();
  if (dice.one_in(3)) {
    problem.deposition.table = tabulate<double>(heights.rows, heights.columns,
                                                [&](int, int) { return dice.one_in(5) ? 0 : 3 * dice.fraction(); });
  }
  problem.has_lakes = true;
  return problem;
}

}  // namespace

TEST_CASE("A step with deposition solves each cell's equation, at any dt", "[landscape]") {
  int compared = 0;
  for (int seed = 0; seed < grids(150); ++seed) {
    Dice dice(seed);
    Problem problem = random_deposition(dice);
    problem.diffusivity = {};
    if (seed % 3 == 0) problem.k = {std::pow(10, 9 * dice.fraction() - 3)};
    INFO("seed " << seed << ", n = " << problem.n);
    if (!has_fixed_cell(problem)) continue;
    CHECK(misfit(problem, evolve(problem)) < 1e-8);
    ++compared;
  }
  CHECK(compared > grids(100));
}

TEST_CASE("What is eroded is deposited or leaves", "[landscape]") {
  for (int seed = 0; seed < grids(40); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Problem problem = random_deposition(dice);
    if (seed % 4 == 0) problem.deposition = {};
    if (!has_fixed_cell(problem)) continue;
    Outcome const before = evolve(problem, 2);
    Outcome const after = evolve(problem, 3);
    long double eroded = 0, deposited = 0, sediment = 0;
    after.heights.each([&](int r, int c) {
      if (std::isnan(after.heights(r, c))) return;
      double const area = cell_size(problem, r).first * cell_size(problem, r).second;
      double const uplift = after.fixed(r, c) != 0 ? 0 : problem.uplift(r, c);
      double const rate = uplift - (after.heights(r, c) - before.heights(r, c)) / problem.dt;
      (rate > 0 ? eroded : deposited) += std::abs(rate) * area;
      sediment += after.thicknesses(r, c) * area;
    });
    auto const& found = after.summary;
    double const rounding = 1e-9 * (1 + found.eroded + found.sediment);
    CHECK(std::abs(found.eroded - eroded) < rounding);
    CHECK(std::abs(found.deposited - deposited) < rounding);
    CHECK(std::abs(found.eroded - found.deposited - found.exported) < rounding);
    CHECK(std::abs(found.sediment - sediment) < rounding);
  }
}

TEST_CASE("A lake takes all the sediment until it is full", "[landscape]") {
  // The last cell loses half its height above the lake. The outlet is of hard rock, and the lake holds 5 + 4.
  Problem problem{.terrain = profile({0, 6, 1, 2, 14}), .k = {0, {{{0, 0, 1, 1, 1}}}}, .m = 0, .deposition = {1e-30}};
  Outcome const filling = evolve(problem);
  CHECK(largest_gap(filling.heights, {{0, 6, 1, 6, 10}}) < 1e-14);
  CHECK(filling.summary.exported == 0);

  problem.terrain = profile({0, 6, 1, 2, 30});
  Outcome const full = evolve(problem);
  CHECK(largest_gap(full.heights, {{0, 6, 6, 6, 18}}) < 1e-14);
  CHECK(largest_gap(full.fluxes, {{3, 3, 3, 8, 12}}) < 1e-14);
  CHECK(largest_gap(full.thicknesses, {{0, 0, 5, 4, 0}}) < 1e-14);
}

TEST_CASE("With deposition, steady slopes have K A^m S^n = U (1 + G (1 - a / A))", "[landscape]") {
  double const k = 1e-4;
  double const uplift = 1e-3;
  for (auto const& [n, g] : {std::pair(1.0, 1.0), {1.0, 0.3}, {0.7, 0.5}, {2.0, 0.5}, {1.5, 2.0}}) {
    // From G = 1 on, some cells of a grid change their receivers for ever.
    Terrain<double> terrain = g < 1 ? Terrain<double>{noise(14, 17)} : profile(std::vector<double>(181, 1));
    terrain.cell_sizes = {{30, 40}};
    Problem const problem{
        .terrain = terrain, .k = {k}, .m = 0.45 * n, .n = n, .uplift = {uplift}, .dt = 1e6, .deposition = {g}};
    for (bool const in_float : {false, true}) {
      Outcome const state = in_float ? evolve_in_float(problem, 120) : evolve(problem, 120);
      double worst = 0;
      state.heights.each([&](int r, int c) {
        auto const next = receiver_of(state.directions, r, c);
        if (!next) return;
        double const drop = state.heights(r, c) - state.heights(next->first, next->second);
        double const erosion = plain_factor(problem, state, r, c) * std::pow(drop, problem.n) / problem.dt;
        worst = std::max(
            worst, std::abs(erosion / (uplift * (1 + problem.deposition.number * (1 - 1200 / state.areas(r, c)))) - 1));
      });
      INFO("n = " << n << ", G = " << g << ", in float: " << in_float);
      CHECK(worst < (in_float ? 1e-3 : 1e-8));
      CHECK(state.summary.imbalance < (in_float ? 1e-5 : 1e-9));
      CHECK(std::abs(state.summary.exported / (uplift * 1200 * 12 * 15) - 1) < 1e-5);
    }
  }
}

TEST_CASE("A step that cannot be solved names a cell", "[landscape]") {
  Problem problem{.terrain = profile({0, 1e300, 2e300}), .deposition = {1}};
  problem.terrain.cell_sizes = {{1e10, 1e10}};
  CHECK_THAT(message_of<std::runtime_error>([&] { evolve(problem); }),
             ContainsSubstring("cannot be solved at row 0, column"));
}
