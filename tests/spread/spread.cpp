// flow::spread against the plain loop and closed forms, and what it refuses.

#include <thalweg/flow/spread.hpp>

#include "flow/subject_calls.hpp"
#include "support/random_terrain.hpp"
#include "support/spread_reference.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

using Codes = Table<std::int8_t>;
using Exec = Kokkos::DefaultExecutionSpace;
constexpr bool plays_teams = thalweg::detail::runs_on_host<Exec>;

template <class On = Exec, Mode M = thalweg::detail::natural_mode<On>, class Total = double, class Rule, class Height>
Table<Total> spread(Rule rule, Terrain<Height> const& terrain, Codes const& codes, Table<double> const& weights,
                    Arrangements how = {}) {
  Call<On, Height, Total> call(terrain, how);
  Placed<std::int8_t, On> const directions(codes, how.output);
  Placed<double, On> const given(weights, how.input);
  if constexpr (M == thalweg::detail::natural_mode<On>) {
    flow::spread(On(), rule, call.input.view(), directions.view(), given.view(), call.output.view(), call.options,
                 call.workspace);
  } else {
    flow::detail::spread_weights<M>(On(), rule, call.input.view(), directions.view(), input_grid_of(given.view()),
                                    call.output.view(), call.options, call.workspace);
  }
  return call.finish({}).table;
}

template <class Rule>
Table<double> spread_cells(Rule rule, Terrain<double> const& terrain, Codes const& codes) {
  return spread(rule, terrain, codes, Table<double>(codes.rows, codes.columns, 1));
}

template <class Rule>
Table<double> spread_cells(Rule rule, Terrain<double> const& terrain) {
  return spread_cells(rule, terrain, plain_route(terrain).table);
}

Table<double> angles_of(Terrain<double> const& terrain, Codes const& codes) {
  Call<Exec, double, double> const call(terrain, {});
  flow::flow_angle(Exec(), call.input.view(), Placed<std::int8_t, Exec>(codes).view(), call.output.view(),
                   call.options);
  return call.output.table();
}

template <class A>
double largest_error(Table<A> const& found, Table<double> const& expected) {
  double largest = 0;
  found.each([&](int r, int c) {
    double const error = std::abs(found(r, c) - expected(r, c)) / std::max(expected(r, c), 1.0);
    largest = error <= largest ? largest : std::isnan(error) ? INFINITY : error;
  });
  return largest;
}

/// Facets that tie may be told apart by rounding, so `is_rough` leaves none but on flats.
Terrain<double> filled_terrain(Dice& dice, int rows, int columns, bool is_rough) {
  auto terrain = random_terrain<double>(dice, rows, columns);
  terrain.heights.wrap = dice.wrap();
  terrain.heights.each(
      [&](int r, int c) { terrain.heights(r, c) += is_rough && terrain.is_valid(r, c) ? 1e-3 * dice.fraction() : 0; });
  terrain.heights = priority_flood(terrain).table;
  return terrain;
}

template <class Rule>
void check_random_terrain(Rule rule, int seed) {
  INFO("seed " << seed);
  Dice dice(seed);
  int const rows = seed < 3 ? 270 : random_side(dice);
  auto const terrain =
      filled_terrain(dice, rows, seed < 3 ? 520 : random_side(dice), std::is_same_v<Rule, flow::DInfinity>);
  Codes const codes = plain_route(terrain).table;
  auto const weights =
      tabulate<double>(rows, codes.columns, [&](int, int) { return dice.one_in(50) ? NAN : dice.fraction(); });
  auto const expected = plain_spread(rule, terrain, codes, weights);
  auto const found = spread(rule, terrain, codes, weights, {dice.arrangement(), dice.arrangement()});
  REQUIRE(largest_error(found, expected) < 1e-11);
  REQUIRE(difference(spread(rule, terrain, codes, weights, {dice.arrangement(), dice.arrangement()}), found) == "");
  if constexpr (plays_teams) {
    if (codes.cells.size() < 3000)
      REQUIRE(largest_error(spread<Exec, Mode::team>(rule, terrain, codes, weights, {dice.arrangement()}), expected) <
              1e-11);
  }

  double fallen = 0;
  double arrived = 0;
  codes.each([&](int r, int c) {
    fallen += codes(r, c) == flow::no_data || std::isnan(weights(r, c)) ? 0 : weights(r, c);
    arrived += codes(r, c) == flow::no_flow ? found(r, c) : 0;
  });
  REQUIRE(std::abs(arrived - fallen) <= 1e-12 * fallen);
}

}  // namespace

TEST_CASE("Each rule gives the plain loop's totals in any layout, and loses nothing", "[spread][teams]") {
  for (int seed = 0; seed < grids(60); seed += 3) {
    check_random_terrain(flow::Freeman{std::array{1.1, 0.0, 4.0, 1.0, 300.0}.at(seed % 5)}, seed);
    check_random_terrain(flow::Quinn{}, seed + 1);
    check_random_terrain(flow::DInfinity{}, seed + 2);
  }
}

TEST_CASE("One thread gives the bits of several", "[spread]") {
  Dice dice(2);
  Terrain<double> terrain{
      tabulate<double>(600, 600, [&](int r, int c) { return dice.fraction() + std::abs(r - 256) + 0.3 * c; })};
  terrain.heights = priority_flood(terrain).table;
  Codes const codes = plain_route(terrain).table;
  Table<double> const ones(600, 600, 1);
  auto const first = spread<Kokkos::DefaultHostExecutionSpace>(flow::Freeman{}, terrain, codes, ones);
#ifdef KOKKOS_ENABLE_SERIAL
  CHECK(difference(spread<Kokkos::Serial>(flow::Freeman{}, terrain, codes, ones), first) == "");
#endif
  CHECK(difference(spread<Kokkos::DefaultHostExecutionSpace>(flow::Freeman{}, terrain, codes, ones), first) == "");
}

TEST_CASE("A team leaves a long river and a wide front to later rounds", "[spread][teams]") {
  Terrain<double> const plane{tabulate<double>(110, 40, [](int r, int c) { return -r - 0.1 * c; })};
  Codes const codes = plain_route(plane).table;
  Table<double> const ones(110, 40, 1);
  CHECK(largest_error(spread<Exec, Mode::team>(flow::Quinn{}, plane, codes, ones),
                      plain_spread(flow::Quinn{}, plane, codes, ones)) < 1e-12);
}

TEST_CASE("Integer heights and float totals are summed in double", "[spread]") {
  Terrain<std::int16_t> const river{tabulate<std::int16_t>(1, 3000, [](int, int c) { return -c / 7; })};
  auto const totals = spread<Exec, thalweg::detail::natural_mode<Exec>, float>(
      flow::Freeman{}, river, Codes(1, 3000, 4), Table<double>(1, 3000, 0.1));
  CHECK(totals(0, 2999) == 300.F);
}

TEST_CASE("On a plane the area grows with the distance from its top, and the angle is the plane's", "[spread]") {
  // It wraps from side to side, so it has no edge but its top and its foot.
  Terrain<double> plane{tabulate<double>(50, 9, [](int r, int) { return -r; })};
  plane.heights.wrap = Wrap::east_west;
  plane.cell_sizes = {{3, 2}};
  auto const exact = tabulate<double>(50, 9, [](int r, int) { return r + 1; });
  CHECK(largest_error(spread_cells(flow::Freeman{}, plane), exact) < 1e-14);
  CHECK(largest_error(spread_cells(flow::Quinn{}, plane), exact) < 1e-14);
  CHECK(difference(spread_cells(flow::DInfinity{}, plane), exact) == "");

  for (int step = 0; step < 21; ++step) {
    double const angle = 0.3 * step;
    plane.heights =
        tabulate<double>(5, 5, [&](int r, int c) { return 2 * r * std::sin(angle) - 3 * c * std::cos(angle); });
    CHECK(std::abs(angles_of(plane, plain_route(plane).table)(2, 2) - angle) < 1e-14);
  }
}

TEST_CASE("On a cone the area per width is half the radius, without D8's stripes", "[spread]") {
  constexpr int middle = 100;
  auto const radius = [](int r, int c) { return std::hypot(r - middle, c - middle); };
  Terrain<double> const cone{tabulate<double>(201, 201, [&](int r, int c) { return -radius(r, c); })};
  auto const mean_error = [&](Table<double> const& totals) {
    double sum = 0;
    int count = 0;
    totals.each([&](int r, int c) {
      if (radius(r, c) < 50 || radius(r, c) > 95) return;
      sum += std::abs(totals(r, c) / (radius(r, c) / 2) - 1);
      ++count;
    });
    return sum / count;
  };
  CHECK(mean_error(spread_cells(flow::Freeman{}, cone)) < 0.06);
  CHECK(mean_error(spread_cells(flow::Quinn{}, cone)) < 0.11);
  CHECK(mean_error(spread_cells(flow::DInfinity{}, cone)) < 0.15);
  CHECK(mean_error(plain_accumulate(plain_route(cone).table)) > 0.3);
}

TEST_CASE("A flat's angle is its direction's, and a path's end has none", "[spread]") {
  Terrain<double> const flat{{{1, 1, 1, NAN}}};
  CHECK(difference(angles_of(flat, {{-1, 0, 4, -2}}), Table<double>{{NAN, std::numbers::pi, NAN, NAN}}) == "");
}

TEST_CASE("spread refuses a bad exponent, and names a direction that does not fit", "[spread]") {
  Terrain<double> const terrain{{{3, 2, 2, NAN}}};
  auto const fault = [&](Codes const& codes) {
    return message_of<flow::DirectionError>([&] { spread_cells(flow::Quinn{}, terrain, codes); });
  };
  for (double const exponent : {-0.5, double{NAN}, 1e6}) {
    CHECK_THAT(message_of([&] { spread_cells(flow::Freeman{exponent}, terrain); }),
               ContainsSubstring("it must be from 0 to 100000"));
  }
  CHECK_THAT(fault({{4, 0, -1, -2}}), ContainsSubstring("row 0, column 1 leads uphill"));
  CHECK_THAT(fault({{4, 4, -1, -1}}), ContainsSubstring("column 3 and the height there are not both nodata"));
  CHECK_THAT(fault({{-2, 4, -1, -2}}), ContainsSubstring("column 0 and the height there are not both nodata"));
  CHECK_THAT(fault({{4, 4, 9, -2}}), ContainsSubstring("column 2 is none of 0 to 7"));
  CHECK_THAT(message_of<flow::LoopError>([&] { spread_cells(flow::DInfinity{}, terrain, {{4, 4, 0, -2}}); }),
             ContainsSubstring("loop through row 0, column 1"));
  CHECK_THAT(message_of<flow::DirectionError>([&] { angles_of(terrain, {{4, 0, -1, -2}}); }),
             ContainsSubstring("flow::flow_angle"));
  CHECK_THAT(message_of([&] { spread_cells(flow::Quinn{}, terrain, {{4, 4, -1}}); }), ContainsSubstring("is 1 x 3"));
  CHECK(spread_cells(flow::Quinn{}, {Table<double>(0, 4)}).cells.empty());

  Terrain<double> ring{Table<double>(2, 600)};
  ring.heights.wrap = Wrap::east_west;
  CHECK_THROWS_AS(spread_cells(flow::Quinn{}, ring, Codes(2, 600, 4)), flow::LoopError);
}

TEST_CASE("spread takes at most 16 bytes a cell", "[spread]") {
  using namespace flow::detail;
  for (auto const& [rows, columns] : {std::pair(4096, 4096), {4099, 1030}, {1, 5'000'000}, {5'000'000, 1}}) {
    Grid<float> const model{nullptr, columns, 1, rows, columns};
    auto const bytes = [&]<class Scratch>(Scratch const* /*type*/) {
      return measure_scratch([&](Arena& arena) { Scratch::take(Exec(), arena, model, 0); });
    };
    CHECK(bytes(static_cast<SpreadScratch<BySlope, natural_mode<Exec>>*>(nullptr)) <=
          16 * static_cast<std::size_t>(model.cells()));
  }
}

TEST_CASE("Powers and angles without branches are right to a few units in the last place", "[spread]") {
  Dice dice(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    double const x = std::exp(-5 * dice.fraction());
    double const tangent = std::exp(20 * (dice.fraction() - 0.5));
    REQUIRE(std::abs(thalweg::detail::power_of_fraction(x, 1.1) / std::pow(x, 1.1) - 1) < 2e-15);
    REQUIRE(std::abs(thalweg::detail::eighths_of_turn(tangent) * std::atan(1.0) / std::atan(tangent) - 1) < 1e-15);
  }
  CHECK(thalweg::detail::power_of_fraction(1, 7.3) == 1);
  CHECK(thalweg::detail::eighths_of_turn(1) == 1);
  CHECK(thalweg::detail::eighths_of_turn(INFINITY) == 2);
}
