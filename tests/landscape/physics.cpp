// Results against closed forms, published heights and plain loops.

#include <cstdlib>
#include <fstream>
#include <numbers>
#include <numeric>

#include <cfenv>

#include "reference.hpp"
#include "support/catch.hpp"
#include "support/spread_reference.hpp"
#include "terrains.hpp"

using namespace thalweg::test;

TEST_CASE("The solver does not overshoot", "[landscape]") {
  for (auto const& [n, height] : {std::pair(0.5, 0.00980486), std::pair(1.0, 1 / 11.0), std::pair(2.0, 0.27015621)}) {
    Problem const problem{.terrain = profile({0, 1}), .k = {10}, .n = n};
    CHECK(std::abs(evolve(problem).heights(0, 1) - height) < 5e-9);
    CHECK(std::abs(evolve_in_float(problem).heights(0, 1) - height) < 1e-7);
  }
}

TEST_CASE("An erosion factor may have terms beyond the range of float", "[landscape]") {
  Problem problem{.terrain = profile({0, 1}), .k = {10}, .m = 8, .n = 16};  // A^m / distance^n is 1
  double const with_unit_cells = evolve(problem).heights(0, 1);
  problem.terrain.cell_sizes = {{1000, 1000}};
  CHECK(with_unit_cells < 0.9);
  CHECK(std::abs(evolve_in_float(problem).heights(0, 1) - with_unit_cells) < 1e-6);
}

TEST_CASE("Erosion does not fill a lake", "[landscape]") {
  Outcome const outcome = evolve({.terrain = profile({3, 1}), .has_lakes = true});
  CHECK(outcome.directions(0, 1) == 0);
  CHECK(outcome.heights(0, 1) == 1);
}

TEST_CASE("A lake passes its flow on, keeps its bed, and is the base level of its shore", "[landscape]") {
  Problem problem{.terrain = profile({0, 6, 1, 2, 11}), .k = {0.25}, .m = 1};
  CHECK(evolve(problem).counts.row(0) == std::vector<double>{2, 1, 3, 2, 1});
  CHECK(evolve(problem).heights(0, 2) == 1);

  problem.has_lakes = true;
  Outcome const outcome = evolve(problem);
  CHECK(outcome.counts.row(0) == std::vector<double>{5, 4, 3, 2, 1});
  CHECK(largest_gap(outcome.heights, {{0, 6 / 2.0, 1, 2, 3 + 8 / 1.25}}) < 1e-14);
}

TEST_CASE("Without erodibility, or without time, no bit changes", "[landscape]") {
  for (double const n : {0.5, 1.0, 2.0}) {
    Terrain<double> const terrain{noise(20, 30)};
    CHECK(difference(evolve({.terrain = terrain, .k = {0}, .n = n}).heights, terrain.heights) == "");
    CHECK(difference(evolve({.terrain = terrain, .n = n, .dt = 0, .diffusivity = {1}}).heights, terrain.heights) == "");
  }
}

TEST_CASE("Steady slopes are (U / (K A^m))^(1/n)", "[landscape]") {
  double const k = 1e-4;
  double const uplift = 1e-3;
  for (double const n : {0.6, 1.0, 1.5, 2.0}) {
    Problem const problem{.terrain = {.heights = noise(24, 30), .cell_sizes = {{30, 40}}},
                          .k = {k},
                          .m = 0.45 * n,
                          .n = n,
                          .uplift = {uplift},
                          .dt = 1e6};
    for (bool const in_float : {false, true}) {
      Outcome const state = in_float ? evolve_in_float(problem, 150) : evolve(problem, 150);
      double worst = 0;
      int sloping = 0;
      state.heights.each([&](int r, int c) {
        auto const next = receiver_of(state.directions, r, c);
        if (!next) return;
        double const slope = (state.heights(r, c) - state.heights(next->first, next->second)) /
                             std::hypot(40 * (next->first - r), 30 * (next->second - c));
        worst = std::max(worst,
                         std::abs(slope / std::pow(uplift / (k * std::pow(state.areas(r, c), problem.m)), 1 / n) - 1));
        ++sloping;
      });
      INFO("n = " << n << ", in float: " << in_float);
      CHECK(sloping == 22 * 28);
      CHECK(worst < (in_float ? 1e-4 : 1e-9));
    }
  }
}

TEST_CASE("A river of 300,000 cells reaches its steady profile", "[landscape]") {
  std::vector<double> ramp(300'000);
  std::iota(ramp.begin(), ramp.end(), 0);
  // With m = 0 the steady slope is sqrt(U / K) everywhere, and so long a step all but reaches it.
  Outcome const state = evolve({.terrain = profile(ramp), .m = 0, .n = 2, .uplift = {4}, .dt = 1e16});
  CHECK(largest_gap(state.heights, tabulate<double>(1, 300'000, [](int, int c) { return 2 * c; })) < 1e-4);
}

TEST_CASE("A sine hill decays as the diffusion equation says", "[landscape]") {
  constexpr double pi = std::numbers::pi;
  auto const hill = [](double top) {
    return tabulate<double>(41, 81, [&](int r, int c) { return top * std::sin(pi * r / 40) * std::sin(pi * c / 80); });
  };
  Problem problem{.terrain = {.heights = hill(1), .cell_sizes = {{2, 5}}}, .k = {0}, .dt = 10, .diffusivity = {0.5}};
  double const rate = 0.5 * pi * pi * (1 / (160.0 * 160) + 1 / (200.0 * 200));
  CHECK(largest_gap(evolve(problem, 300).heights, hill(std::exp(-rate * 3000))) < 5e-4);
  CHECK(largest_gap(evolve_in_float(problem, 300).heights, hill(std::exp(-rate * 3000))) < 5e-4);

  // It is also an eigenvector of both sweeps.
  problem.dt = 1e4;
  auto const damping = [](double spacing, int cells) {
    return 1 + 5e3 * std::pow(2 * std::sin(pi / 2 / cells) / spacing, 2);
  };
  CHECK(largest_gap(evolve(problem).heights, hill(1 / (damping(2, 80) * damping(5, 40)))) < 1e-14);
}

TEST_CASE("Diffusion makes no new extremes at any dt, and keeps level ground level", "[landscape]") {
  for (double const dt : {1e-3, 1.0, 1e6, 1e35}) {
    Problem problem{.terrain = {noise(30, 40)}, .k = {0}, .dt = dt, .diffusivity = {1}};
    for (auto const& state : {evolve(problem), evolve_in_float(problem)}) {
      CHECK(std::ranges::all_of(state.heights.cells, [](double height) { return height >= 0 && height < 1; }));
      if (dt > 1) CHECK(std::ranges::max(state.heights.cells) < 1e-3);
    }
    problem.terrain.heights = Table<double>(30, 40, 0.1);
    CHECK(difference(evolve(problem).heights, problem.terrain.heights) == "");
  }
}

TEST_CASE("Diffusion conserves the soil between walls", "[landscape]") {
  Problem const problem{.terrain = profile({5, NAN, 9, 1, 2}), .k = {0}, .dt = 1e20, .diffusivity = {1}};
  CHECK(largest_gap(evolve(problem).heights, {{5, NAN, 4, 4, 4}}) < 1e-14);
}

TEST_CASE("A step of a random problem matches plain loops", "[landscape]") {
  int compared = 0;
  for (int seed = 0; seed < 120; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Problem const problem = random_problem(dice);
    if (!has_fixed_cell(problem)) {
      CHECK_THROWS_AS(evolve(problem), std::invalid_argument);
      continue;
    }
    Outcome const expected = plain_step(problem);
    Outcome const found = evolve(problem);
    CHECK(difference(found.fixed, expected.fixed) == "");
    CHECK(difference(found.directions, expected.directions) == "");
    CHECK(difference(found.counts, expected.counts) == "");
    CHECK(largest_gap(found.areas, expected.areas) <= 1e-12 * std::ranges::max(expected.areas.cells));
    CHECK(largest_gap(found.heights, expected.heights) < 1e-10);
    ++compared;
  }
  CHECK(compared > 80);
}

TEST_CASE("Shared flow gives the area, and ends in the fixed cells", "[landscape]") {
  Problem problem{.terrain = {noise(30, 40)}, .rain = {0, noise(30, 40)}, .spreads = true};
  for (bool const has_lakes : {false, true}) {
    problem.has_lakes = has_lakes;
    Terrain<double> routed = problem.terrain;
    if (has_lakes) routed.heights = priority_flood(routed).table;
    Outcome const found = evolve(problem);
    CHECK(largest_gap(found.areas, plain_spread(thalweg::flow::Quinn{}, routed, found.directions, noise(30, 40))) <
          1e-11);
  }
  problem = {.terrain = profile({2, 1, 3}), .spreads = true};
  CHECK(evolve(problem).areas.row(0) == std::vector<double>{1, 2, 1});
}

TEST_CASE("One basin that covers the grid matches plain loops", "[landscape]") {
  Problem problem{.terrain = {noise(300, 400)}, .k = {0.01}, .n = 2, .uplift = {1}};
  problem.terrain.heights.each([&](int r, int c) { problem.terrain.heights(r, c) += r + c; });
  problem.terrain.outlets = tabulate<std::uint8_t>(300, 400, [](int r, int c) { return r + c == 0; });
  Outcome const found = evolve(problem);
  CHECK(found.counts(0, 0) == 300 * 400);
  CHECK(largest_gap(found.heights, plain_step(problem).heights) < 1e-10);
}

TEST_CASE("The standard problem gives the published heights", "[.published]") {
  char const* const folder = std::getenv("THALWEG_LANDSCAPE");
  REQUIRE(folder != nullptr);
  auto const read = [&](char const* name) {
    Table<double> table(100, 100);
    std::ifstream file(std::string(folder) + "/" + name + ".f64", std::ios::binary);
    REQUIRE(file.read(reinterpret_cast<char*>(table.cells.data()), sizeof(double) * 100 * 100));
    return table;
  };
  auto const mean = [](Table<double> const& table) {
    return std::reduce(table.cells.begin(), table.cells.end()) / 1e4;
  };
  CHECK(largest_gap(evolve_by_default(read("start"), 1), read("after_1_step")) < 0.001);
  CHECK(std::abs(mean(evolve_by_default(read("start"), 121)) - mean(read("after_121_steps"))) < 0.01);
}

TEST_CASE("Float heights keep their uplift, or the step is refused", "[landscape]") {
  Problem problem{.terrain = {Table<double>(5, 5, 3000)}, .k = {0}, .uplift = {1e-4}};
  CHECK_THAT(message_of<std::range_error>([&] { evolve_in_float(problem); }), ContainsSubstring("use Model<double>"));
  problem.uplift.table = Table<double>(5, 5, -1e-4);
  CHECK_THROWS_AS(evolve_in_float(problem), std::range_error);
  problem.uplift = {1e-4};
  CHECK(std::abs(evolve(problem, 100).heights(2, 2) - 3000.01) < 1e-9);
  problem.dt = 1000;
  CHECK(std::abs(evolve_in_float(problem, 10).heights(2, 2) - 3001) < 0.01);
}

TEST_CASE("A Model raises no floating-point exception", "[landscape]") {
  Problem problem{.terrain = {tabulate<double>(9, 9, [](int r, int c) { return (r * 7 + c * 5) % 11; })},
                  .diffusivity = {1}};
  problem.terrain.nodata = 3;
  for (double const n : {0.5, 1.0, 2.0}) {
    problem.n = n;
    problem.has_lakes = n == 1;
    std::feclearexcept(FE_ALL_EXCEPT);
    evolve(problem, 2);
    evolve_in_float(problem, 2);
    CHECK(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0);  // of all work, with one thread
  }
}
