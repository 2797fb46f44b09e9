// The tuned calls against the plain loops.

#include "subject.hpp"
#include "support/random_terrain.hpp"
#include "support/real_dems.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

Arrangements random_arrangements(Dice& dice) {
  Arrangement const input = dice.arrangement();
  return {input, dice.one_in(3) ? dice.arrangement() : input, dice.one_in(4)};
}

template <class Height>
void check_route(Terrain<Height> const& terrain, Drained<std::int8_t> const& expected, Arrangements how) {
  for (auto const& subject : subjects<Height>()) {
    INFO("route on " << subject.name);
    require_same(subject.route(terrain, how), expected);
  }
}

/// Each stage from heights to counts. Returns the filled heights.
template <class Height>
Table<Height> check_pipeline(Terrain<Height> terrain, Arrangements how) {
  auto const filled = priority_flood(terrain);
  for (auto const& subject : subjects<Height>()) {
    INFO("fill on " << subject.name);
    require_same(subject.fill(terrain, how), filled);
  }
  terrain.heights = filled.table;
  auto const routed = plain_route(terrain);
  check_route(terrain, routed, how);
  auto const counts = plain_accumulate(routed.table);
  for (auto const& accumulator : accumulators()) {
    INFO("accumulate on " << accumulator.name);
    REQUIRE(difference(accumulator.count(routed.table, how), counts) == "");
  }

  // Every path that can reach an outlet ends at one.
  double unaccounted = -static_cast<double>(filled.undrained.size());
  counts.each([&](int r, int c) {
    unaccounted += terrain.is_valid(r, c) - (routed.table(r, c) == -1 && terrain.is_outlet(r, c) ? counts(r, c) : 0);
  });
  REQUIRE(unaccounted == 0);
  return filled.table;
}

template <class Height>
void check_random_terrains(int count) {
  for (int seed = 0; seed < count; ++seed) {
    Dice dice(seed * 16 + sizeof(Height));
    int const rows = random_side(dice);
    auto terrain = random_terrain<Height>(dice, rows, random_side(dice));
    terrain.heights.wrap = dice.wrap();
    INFO("seed " << seed << ": " << rows << " x " << terrain.heights.columns);
    if (seed % 4 == 0) check_route(terrain, plain_route(terrain), random_arrangements(dice));
    check_pipeline(terrain, random_arrangements(dice));
  }
}

}  // namespace

TEST_CASE("Float terrains give the plain loops' results", "[flow][teams]") { check_random_terrains<float>(grids(400)); }
TEST_CASE("Double terrains give the plain loops' results", "[flow][teams]") {
  check_random_terrains<double>(grids(200));
}

TEST_CASE("Terrains that span an integer type give the plain loops' results", "[flow]") {
  check_random_terrains<std::int16_t>(grids(100));
  check_random_terrains<std::uint32_t>(grids(60));
  check_random_terrains<std::int64_t>(grids(60));
}

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
TEST_CASE("Long double terrains give the plain loops' results", "[flow]") {
  check_random_terrains<long double>(grids(30));
}
#endif

TEST_CASE("Terrains of many tiles give the plain loops' results", "[flow]") {
  for (int seed = 0; seed < grids(8); ++seed) {
    Dice dice(seed);
    INFO("seed " << seed);
    auto terrain = random_terrain<float>(dice, 400 + seed % 8, 1030 - seed % 8 * 70);
    terrain.heights.wrap = dice.wrap();
    check_pipeline(terrain, random_arrangements(dice));
  }
}

TEST_CASE("Moving the seam moves the results, and a grid with no outlet is undrained", "[flow]") {
  Dice dice(5);
  auto const noise = tabulate<float>(70, 140, [&](int, int) { return dice.below(4); });
  auto const rolled = []<class T>(Table<T> const& table, int by) {
    return tabulate<T>(70, 140, [&](int r, int c) { return table((r + by) % 70, (c + by) % 140); });
  };
  for (auto const& subject : subjects<float>()) {
    auto const routed = [&](int by) {
      Terrain<float> terrain{rolled(noise, by)};
      terrain.heights.wrap = Wrap::both;
      CHECK(subject.fill(terrain, {}).drainage.undrained_cells == 70 * 140);
      terrain.outlets.emplace(70, 140)(69 - by, 139 - by) = 1;
      terrain.heights.cells = subject.fill(terrain, {}).table.cells;
      return subject.route(terrain, {}).table;
    };
    CHECK(difference(routed(33), rolled(routed(0), 33)) == "");
  }
}

TEST_CASE("A pit in every 2 x 2 block, the most there can be, fills", "[flow]") {
  Dice dice(1);
  auto const height = [&](int r, int c) { return (r % 2 == 0 && c % 2 == 0 ? 0 : 2) + dice.fraction(); };
  check_pipeline(Terrain<double>{tabulate<double>(259, 261, height)}, {});
}

TEST_CASE("Weighted sums are exact on whole numbers, and otherwise right to rounding", "[flow][teams]") {
  for (int seed = 0; seed < grids(60); ++seed) {
    Dice dice(seed);
    int const rows = random_side(dice);
    int const columns = random_side(dice);
    auto terrain = random_terrain<float>(dice, rows, columns);
    terrain.heights = priority_flood(terrain).table;
    auto directions = plain_route(terrain).table;
    directions.each([&](int r, int c) {  // paths now also end by pointing into nodata and off the grid
      if (dice.one_in(300)) directions(r, c) = flow::no_data;
      if (c == 0 && directions(r, c) == flow::no_flow) directions(r, c) = static_cast<std::int8_t>(dice.below(2));
    });
    bool const whole = seed % 2 == 0;
    auto const weights = tabulate<double>(rows, columns, [&](int, int) {
      return dice.one_in(50) ? NAN : whole ? dice.below(2000) - 1000 : std::exp(40 * dice.fraction());
    });
    auto const expected = plain_accumulate(directions, weights);
    for (auto const& accumulator : accumulators()) {
      INFO("seed " << seed << " on " << accumulator.name);
      auto const found = accumulator.sum(directions, weights, random_arrangements(dice));
      int wrong = 0;
      found.each([&](int r, int c) {
        wrong += !(std::abs(found(r, c) - expected(r, c)) <= (whole ? 0 : 1e-13 * expected(r, c)));
      });
      REQUIRE(wrong == 0);
    }
  }
}

TEST_CASE("Weighted sums repeat to the bit, and do not depend on the number of threads", "[flow]") {
  Dice dice(3);
  Terrain<float> terrain{tabulate<float>(300, 400, [&](int, int) { return dice.fraction(); })};
  terrain.heights = priority_flood(terrain).table;
  auto const directions = plain_route(terrain).table;
  auto const weights = tabulate<double>(300, 400, [&](int, int) { return dice.fraction(); });
  Table<double> on_one_thread;
  for (auto const& accumulator : accumulators()) {
    auto const first = accumulator.sum(directions, weights, {});
    if (accumulator.name == "Serial") on_one_thread = first;
    if (accumulator.name == "OpenMP" && on_one_thread.rows > 0) CHECK(difference(first, on_one_thread) == "");
    for (int run = 0; run < 3; ++run) CHECK(difference(accumulator.sum(directions, weights, {}), first) == "");
  }
}

// Hidden unless named, as it needs the files.
TEST_CASE("Real elevation models fill to their reference, and drain alike on every backend", "[.][real]") {
  each_real_dem([](Terrain<float> const& terrain, Table<float> const& filled) {
    CHECK(difference(check_pipeline(terrain, {}), filled) == "");
  });
}
