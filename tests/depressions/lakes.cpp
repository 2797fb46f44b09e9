// The hierarchy of depressions against floods from each pit, and runoff against closed forms.

#include <thalweg/layers/lakes.hpp>

#include "flow/subject_calls.hpp"
#include "support/random_terrain.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Place = std::pair<int, int>;

template <class Height>
struct Lakes {
  Call<Exec, Height, int> call;
  Placed<int, Exec> placed_labels;
  std::vector<flow::Lake> all =
      flow::lakes(Exec(), call.input.view(), call.output.view(), placed_labels.view(), call.options);
  Table<int> catchments = call.finish({}).table;
  Table<int> labels = placed_labels.table();
  flow::WaterBalance balance{};

  explicit Lakes(Terrain<Height> const& terrain, Arrangements how = {})
      : call(terrain, how), placed_labels(Table<int>(terrain.heights.rows, terrain.heights.columns, 77), how.input) {}

  [[nodiscard]] flow::Lake const& operator()(int number) const { return all.at(number - 1); }

  [[nodiscard]] bool is_within(int number, int outer) const {
    while (number != 0 && number != outer) number = (*this)(number).parent;
    return number == outer;
  }

  Table<double> settle(Table<double> const& runoff) {
    Placed<double, Exec> const depths(runoff);
    balance =
        flow::settle(Exec(), call.input.view(), call.output.view(), all, depths.view(), depths.view(), call.options);
    return depths.table();
  }

  Table<double> settle(double runoff) {
    Placed<double, Exec> const depths(Table<double>(labels.rows, labels.columns));
    balance = flow::settle(Exec(), call.input.view(), call.output.view(), all, runoff, depths.view(), call.options);
    return depths.table();
  }
};

template <class Height>
double area_of(Terrain<Height> const& terrain, int row) {
  auto const [dx, dy] = terrain.cell_sizes[terrain.cell_sizes.size() == 1 ? 0 : row];
  return dx * dy;
}

bool is_close(double found, double expected) {
  return found == expected || std::abs(found - expected) <= 1e-10 * (1 + std::abs(expected));
}

/// The cells below `level` that water from `start` reaches.
template <class Height>
std::vector<Place> flood(Terrain<Height> const& terrain, flow::Cell start, double level) {
  Table<char> is_wet(terrain.heights.rows, terrain.heights.columns);
  std::vector<Place> cells{Place(start.row, start.column)};
  is_wet(cells[0].first, cells[0].second) = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    terrain.around(cells[i].first, cells[i].second, [&](int, int r, int c) {
      if (terrain.heights(r, c) < level && std::exchange(is_wet(r, c), 1) == 0) cells.emplace_back(r, c);
    });
  }
  return cells;
}

template <class Height>
void check_lake(Terrain<Height> const& terrain, Lakes<Height> const& lakes, int number) {
  INFO("lake " << number);
  flow::Lake const& lake = lakes(number);
  auto const& h = terrain.heights;
  double area = 0;
  double volume = 0;
  double catchment = 0;
  double depth = 0;
  h.each([&](int r, int c) {
    catchment += lakes.is_within(lakes.catchments(r, c), number) ? area_of(terrain, r) : 0;
    if (!lakes.is_within(lakes.labels(r, c), number)) return;
    area += area_of(terrain, r);
    volume += area_of(terrain, r) * (lake.level - h(r, c));
    depth = std::max(depth, lake.level - h(r, c));
  });
  REQUIRE((is_close(lake.area, area) && is_close(lake.volume, volume) && is_close(lake.catchment, catchment)));
  REQUIRE((lake.depth == depth && depth > 0 && depth == lake.level - h(lake.pit.row, lake.pit.column)));
  REQUIRE(std::ranges::all_of(flood(terrain, lake.pit, lake.level), [&](Place cell) {
    return lakes.is_within(lakes.labels(cell.first, cell.second), number);
  }));
  auto const children = std::ranges::count(lakes.all, number, &flow::Lake::parent);
  REQUIRE((children == 0 || children == 2));
  if (lake.level == HUGE_VAL) return;
  REQUIRE(h(lake.spill.row, lake.spill.column) == lake.level);
  REQUIRE(std::ranges::count(flood(terrain, lake.pit, std::nextafter(lake.level, HUGE_VAL)),
                             Place(lake.spill.row, lake.spill.column)) == 1);
  REQUIRE(!lakes.is_within(lake.spills_into, number));
  if (lake.parent != 0) REQUIRE(lakes.is_within(lake.spills_into, lake.parent));
}

}  // namespace

TEMPLATE_TEST_CASE("Each lake is what a flood from its pit finds, and the largest are the fill", "[lakes]", float,
                   std::int16_t) {
  for (int seed = 0; seed < grids(60); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = seed < 3 ? 140 : 1 + dice.below(40);
    auto terrain = random_terrain<TestType>(dice, rows, seed < 3 ? 150 : 1 + dice.below(40));
    terrain.heights.wrap = dice.wrap();
    Lakes<TestType> lakes(terrain, {dice.arrangement(), dice.arrangement()});
    for (int number = 1; number <= std::ssize(lakes.all); number += 1 + std::ssize(lakes.all) / 20)
      check_lake(terrain, lakes, number);

    // Without a flat, water follows the receivers.
    auto const receivers = plain_receivers(terrain);
    int astray = 0;
    receivers.each([&](int r, int c) {
      auto const next = receiver_of(receivers, r, c);
      astray += lakes.catchments(r, c) != (terrain.is_outlet(r, c) ? 0
                                           : next                  ? lakes.catchments(next->first, next->second)
                                                                   : lakes.catchments(r, c));
    });
    REQUIRE(astray == 0);

    auto const filled = priority_flood(terrain);
    auto const water = lakes.settle(tabulate<double>(rows, receivers.columns, [&](int, int) {
      return dice.fraction() * (std::is_integral_v<TestType> ? 5000 : 8);
    }));
    double stored = 0;
    water.each([&](int r, int c) { stored += terrain.is_valid(r, c) ? water(r, c) * area_of(terrain, r) : 0; });
    REQUIRE(is_close(stored, lakes.balance.stored));
    REQUIRE(is_close(lakes.balance.stored + lakes.balance.left, lakes.balance.fallen));
    if (!filled.undrained.empty()) continue;
    REQUIRE(difference(lakes.settle(1e7), tabulate<double>(rows, water.columns, [&](int r, int c) {
                         return terrain.is_valid(r, c) ? double(filled.table(r, c)) - terrain.heights(r, c) : NAN;
                       })) == "");

    double const least = std::is_integral_v<TestType> ? 9000 : 14;
    auto outlets = tabulate<std::uint8_t>(rows, water.columns, [&](int r, int c) { return terrain.is_outlet(r, c); });
    for (flow::Cell const pit : flow::deep_pits(lakes.all, least)) {
      REQUIRE(filled.table(pit.row, pit.column) - double(terrain.heights(pit.row, pit.column)) >= least);
      outlets(pit.row, pit.column) = 1;
    }
    terrain.outlets = outlets;
    REQUIRE(std::ranges::equal(priority_flood(terrain).table.cells, terrain.heights.cells,
                               [&](double a, double b) { return !(a - b >= least); }));
  }
}

TEST_CASE("Two pits fill, spill into each other, merge, and spill on", "[lakes]") {
  Terrain<float> terrain{{{9, 1, 4, 2, 6, 3, 5, 0}}};
  terrain.outlets = Table<std::uint8_t>{{0, 0, 0, 0, 0, 0, 0, 1}};
  terrain.cell_sizes = {{2, 1}};
  Lakes<float> lakes(terrain);
  auto const facts = [&](int number) {
    flow::Lake const& lake = lakes(number);
    return std::vector<double>{lake.level,          lake.depth,
                               lake.area,           lake.volume,
                               lake.catchment,      double(lake.spill.column),
                               double(lake.parent), double(lake.spills_into)};
  };
  REQUIRE(lakes.all.size() == 4);
  CHECK(facts(1) == std::vector<double>{4, 3, 2, 6, 6, 2, 4, 2});
  CHECK(facts(2) == std::vector<double>{4, 2, 2, 4, 4, 2, 4, 1});
  CHECK(facts(3) == std::vector<double>{5, 2, 2, 4, 2, 6, 0, 0});
  CHECK(facts(4) == std::vector<double>{6, 5, 6, 22, 10, 4, 0, 3});
  CHECK(lakes.labels.row(0) == std::vector{0, 1, 4, 2, 0, 3, 0, 0});
  CHECK((flow::deep_pits(lakes.all, 2.5) == std::vector<flow::Cell>{{0, 1}}));

  auto const on_first = [&](double depth) { return lakes.settle({{depth, 0, 0, NAN, 0, 0, 0, 0}}).row(0); };
  CHECK(on_first(0) == std::vector<double>(8));
  CHECK(on_first(4) == std::vector<double>{0, 3, 0, 1, 0, 0, 0, 0});
  CHECK(on_first(8) == std::vector<double>{0, 4, 1, 3, 0, 0, 0, 0});
  CHECK(on_first(12) == std::vector<double>{0, 5, 2, 4, 0, 1, 0, 0});
  CHECK(on_first(14) == std::vector<double>{0, 5, 2, 4, 0, 2, 0, 0});
  CHECK(std::vector{lakes.balance.fallen, lakes.balance.stored, lakes.balance.left} == std::vector<double>{28, 26, 2});

  CHECK(message_of([&] { lakes.settle(-1); }) == "flow::settle: the runoff is -1; it must be finite and at least 0");
  CHECK_THAT(message_of([&] { on_first(-1); }), ContainsSubstring("the runoff at row 0, column 0 is -1"));
  CHECK_THAT(message_of([&] { flow::deep_pits(lakes.all, -1); }), ContainsSubstring("the depth is -1"));
  lakes.all.pop_back();
  CHECK_THAT(message_of([&] { lakes.settle(1); }), ContainsSubstring("give the whole list"));
  lakes.all.clear();
  CHECK_THAT(message_of([&] { lakes.settle(1); }), ContainsSubstring("is none of the lakes"));
}

TEST_CASE("A lake with no outlet holds all that falls, and a slope has none", "[lakes]") {
  Terrain<float> bowl{{{3, 1, 2}}};
  bowl.heights.wrap = Wrap::both;
  Lakes<float> lakes(bowl);
  REQUIRE(lakes.all.size() == 1);
  CHECK(lakes(1).volume == HUGE_VAL);
  CHECK(lakes.settle(2).row(0) == std::vector<double>{1, 3, 2});
  for (Terrain<float> const& dry : {Terrain<float>{{{3, 2, 1}}}, {Table<float>(0, 2)}}) {
    Lakes<float> none(dry);
    none.settle(1);
    CHECK(none.all.empty());
    CHECK(none.balance.left == double(dry.heights.cells.size()));
  }
}
