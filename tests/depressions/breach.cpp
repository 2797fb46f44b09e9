// Breaching, burning and sinks, against plain loops.

#include <map>
#include <set>
#include <thalweg/flow/breach.hpp>
#include <thalweg/flow/burn.hpp>
#include <thalweg/flow/sinks.hpp>
#include <thalweg/flow/spread.hpp>

#include "flow/subject_calls.hpp"
#include "support/random_terrain.hpp"
#include "support/recorder.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Place = std::pair<int, int>;

template <Mode M = thalweg::detail::natural_mode<Exec>, class Height>
Table<Height> breach(Terrain<Height> const& terrain, flow::BreachLimits limits, Arrangements how = {}) {
  Call<Exec, Height, Height> call(terrain, how);
  if constexpr (M == thalweg::detail::natural_mode<Exec>) {
    flow::breach(Exec(), call.input.view(), limits, call.output.view(), call.options);
  } else {
    flow::detail::breach<M>("", Exec(), input_grid_of(call.input.view(), call.options.wrap),
                            grid_of(call.output.view()), limits.reach, limits.depth, call.options, call.workspace);
  }
  return call.finish({}).table;
}

/// Dijkstra's search from the cells of a closed flat, which are marked in `is_done`.
template <class Height>
void breach_from(Terrain<Height> const& terrain, Place pit, flow::BreachLimits limits, Table<char>& is_done,
                 Table<Height>& breached) {
  struct Way {
    float cost;
    Place from, origin;
  };
  auto const& h = terrain.heights;
  Height const bottom = h(pit.first, pit.second);
  auto const length = [&](int row, int down, int across) {
    auto const [dx, dy] = terrain.cell_sizes[terrain.cell_sizes.size() == 1 ? 0 : row];
    auto const shorter = [](int by, int size, bool wraps) {
      return wraps ? std::min(std::abs(by), size - std::abs(by)) : by;
    };
    return std::hypot(shorter(across, h.columns, h.find(0, -1) && h.columns > 1) * dx,
                      shorter(down, h.rows, h.find(-1, 0) && h.rows > 1) * dy);
  };
  std::map<Place, Way> ways{{pit, {0, pit, pit}}};
  for (std::set<std::pair<float, Place>> open{{0, pit}}; !open.empty();) {
    Place cell = open.extract(open.begin()).value().second;
    Way const way = ways[cell];
    if (way.cost == 0) is_done(cell.first, cell.second) = 1;
    bool leads_out = terrain.is_outlet(cell.first, cell.second);
    terrain.around(cell.first, cell.second, [&](int k, int r, int c) {
      leads_out |= h(r, c) < bottom;
      double const rise = double(h(r, c)) - double(bottom);
      float const cost = way.cost + static_cast<float>(rise * length(cell.first, southward[k], eastward[k]));
      if (cost > 0 &&
          (rise > limits.depth || length(way.origin.first, r - way.origin.first, c - way.origin.second) > limits.reach))
        return;
      if (auto const known = ways.find({r, c}); known != ways.end()) {
        if (known->second.cost <= cost) return;
        open.erase({known->second.cost, {r, c}});
      }
      ways[{r, c}] = {cost, cell, cost == 0 ? Place(r, c) : way.origin};
      open.insert({cost, {r, c}});
    });
    if (!leads_out) continue;
    for (; ways[cell].cost > 0; cell = ways[cell].from)
      breached(cell.first, cell.second) = std::min(breached(cell.first, cell.second), bottom);
    return;
  }
}

template <class Height>
Table<Height> plain_breach(Terrain<Height> const& terrain, flow::BreachLimits limits) {
  Table<Height> breached = terrain.heights;
  Table<char> is_done(breached.rows, breached.columns);
  for (Place const& pit : plain_route(terrain).undrained) {
    if (is_done(pit.first, pit.second) == 0) breach_from(terrain, pit, limits, is_done, breached);
  }
  return breached;
}

using Lines = std::vector<std::vector<flow::Cell>>;

Table<float> burn(Table<float> const& heights, Lines const& lines) {
  std::vector<flow::Cell> vertices;
  std::vector<int> ends;
  for (auto const& line : lines) {
    vertices.insert(vertices.end(), line.begin(), line.end());
    ends.push_back(static_cast<int>(vertices.size()));
  }
  Placed<float, Exec> const placed(heights);
  flow::burn(Exec(), list_of<Exec>(vertices), list_of<Exec>(ends), placed.view(),
             flow::Options<Exec>{.wrap = heights.wrap});
  return placed.table();
}

}  // namespace

TEMPLATE_TEST_CASE("Breaching cuts the plain search's paths, with trails of any size", "[breach]", float,
                   std::int16_t) {
  for (int seed = 0; seed < grids(50); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = 1 + dice.below(45);
    auto terrain = random_terrain<TestType>(dice, rows, 1 + dice.below(45));
    terrain.heights.wrap = dice.wrap();
    flow::BreachLimits limits;
    if (dice.one_in(2)) limits.reach = 6 * dice.fraction() * terrain.cell_sizes[0].first;
    if (dice.one_in(3)) limits.depth = dice.fraction() * (std::is_integral_v<TestType> ? 20'000 : 30);
    auto const expected = plain_breach(terrain, limits);
    REQUIRE(difference(breach(terrain, limits, {dice.arrangement(), dice.arrangement()}), expected) == "");
    REQUIRE(difference(breach<Mode::team>(terrain, limits), expected) == "");

    if (limits.reach < HUGE_VAL || limits.depth < HUGE_VAL || !priority_flood(terrain).undrained.empty()) continue;
    terrain.heights.cells = expected.cells;
    REQUIRE(difference(priority_flood(terrain).table, expected) == "");
  }
}

TEST_CASE("A valley is cut through its dam, within the reach and the depth alone", "[breach]") {
  Terrain<float> terrain{{{9, 9, 9, 9, 9, 9, 9}, {9, 4, 3, 6, 5, 2, 1}, {9, 9, 9, 9, 9, 9, 9}}};
  terrain.cell_sizes = {{10, 10}};
  CHECK(breach(terrain, {20, 3}).row(1) == std::vector<float>{9, 4, 3, 3, 3, 2, 1});
  CHECK(difference(breach(terrain, {19.9, 3}), terrain.heights) == "");
  CHECK(difference(breach(terrain, {20, 2.9}), terrain.heights) == "");
  CHECK(message_of([&] { breach(terrain, {-1}); }) == "flow::breach: the reach is -1; it must be at least 0");
  CHECK_THAT(message_of([&] { breach(terrain, {1, NAN}); }), ContainsSubstring("the depth is nan"));
  CHECK(breach(Terrain<float>{Table<float>(0, 3)}, {}).cells.empty());
}

TEST_CASE("A wide flat is one pit with one cut, and a search that outgrows its trail starts again", "[breach]") {
  Terrain<float> const basin{tabulate<float>(
      300, 300, [](int r, int c) { return r % 299 == 0 || c % 299 == 0 ? 9 - (c == 200 && r > 0) : 1; })};
  Recorder const recorder;
  Table<float> expected = basin.heights;
  expected(299, 200) = 1;
  CHECK(difference(breach(basin, {.reach = 1}), expected) == "");
  CHECK(std::ranges::count(Recorder::seen.kernels, "thalweg::flow::breach::search", &Event::label) > 1);
}

TEST_CASE("Breaching takes at most 24 bytes a cell", "[breach]") {
  for (auto const& [rows, columns] : {std::pair(1001, 1001), {1, 1'000'000}}) {
    thalweg::detail::Grid<float> const model{nullptr, columns, 1, rows, columns};
    CHECK(thalweg::detail::measure_scratch([&](auto& arena) { flow::detail::BreachScratch::take(arena, model, 0); }) <=
          24 * static_cast<std::size_t>(model.cells()));
  }
}

TEST_CASE("Burning lowers a line just enough, over nodata and round an edge", "[burn]") {
  Table<float> heights{{5, 4, 8, NAN, 7, 2, 3}};
  CHECK(difference(burn(heights, {{{0, 6}, {0, 0}}}), Table<float>{{5, 4, 4, NAN, 4, 2, 2}}) == "");
  // The first line lowers the head of the second, whichever comes first.
  CHECK(difference(burn({{6, 1, 5, 7, 4}}, {{{0, 2}, {0, 4}}, {}, {{0, 0}, {0, 2}}}), Table<float>{{6, 1, 1, 1, 1}}) ==
        "");
  heights.wrap = Wrap::east_west;
  CHECK(difference(burn(heights, {{{0, 1}, {0, 5}}}), Table<float>{{4, 4, 8, NAN, 7, 2, 3}}) == "");
  CHECK(message_of([&] { burn(heights, {{{0, 0}, {1, 0}}}); }) ==
        "flow::burn: point 1, at row 1, column 0, is outside the grid of 1 x 7");
  CHECK_THAT(message_of([&] {
               flow::burn(Exec(), list_of<Exec, flow::Cell>({{0, 0}}), list_of<Exec, int>({1, 2}),
                          Placed<float, Exec>(heights).view());
             }),
             ContainsSubstring("line 1 ends at 2"));
}

TEST_CASE("Burning does not depend on the order or the direction of the lines, and opens each", "[burn]") {
  for (int seed = 0; seed < grids(40); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    auto const heights = tabulate<float>(20, 30, [&](int, int) { return dice.below(9); });
    Lines lines(1 + dice.below(9));
    for (auto& line : lines) {
      for (int count = 2 + dice.below(3); count > 0; --count) line.push_back({dice.below(20), dice.below(30)});
    }
    auto const burnt = burn(heights, lines);
    std::ranges::reverse(lines);
    for (auto& line : lines) std::ranges::reverse(line);
    REQUIRE(difference(burn(heights, lines), burnt) == "");

    for (auto const& line : lines) {  // from one end, water reaches the other without climbing
      Place from(line.front().row, line.front().column);
      Place to(line.back().row, line.back().column);
      if (std::pair(-heights(from.first, from.second), from) > std::pair(-heights(to.first, to.second), to))
        std::swap(from, to);
      std::vector<Place> reached{from};
      for (std::size_t i = 0; i < reached.size(); ++i) {
        Place const cell = reached[i];
        Terrain<float>{burnt}.around(cell.first, cell.second, [&](int, int r, int c) {
          if (burnt(r, c) <= burnt(cell.first, cell.second) && std::ranges::count(reached, Place(r, c)) == 0)
            reached.emplace_back(r, c);
        });
      }
      REQUIRE(std::ranges::count(reached, to) == 1);
    }
  }
}

TEST_CASE("Sinks add to the outlets, and each is one basin that ends at its lowest cell", "[sinks]") {
  for (int seed = 0; seed < grids(30); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = random_side(dice);
    auto terrain = random_terrain<float>(dice, rows, random_side(dice));
    terrain.heights.wrap = dice.wrap();
    auto const each = [&](auto const& value) { return tabulate<std::uint8_t>(rows, terrain.heights.columns, value); };
    auto const marks = each(
        [&](int r, int c) { return dice.one_in(300) || ((r + 9) % 70 < 25 && (c + 9) % 90 < 30 && !dice.one_in(3)); });
    Placed<std::uint8_t, Exec> const sinks(marks, dice.arrangement());
    Call<Exec, float, std::int8_t> call(terrain, {dice.arrangement(), dice.arrangement()});
    call.options.sinks = sinks.view();
    auto const heights = call.input.view();
    flow::fill(Exec(), heights, heights, call.options);
    flow::route(Exec(), heights, call.output.view(), call.options);

    Terrain<float> marked = terrain;
    marked.outlets = each([&](int r, int c) { return terrain.is_outlet(r, c) || marks(r, c) != 0; });
    marked.heights = priority_flood(marked).table;
    REQUIRE(difference(call.input.table(), marked.heights) == "");
    auto const routed = plain_route(marked).table;
    REQUIRE(difference(call.output.table(), routed) == "");

    flow::end_in_sinks(Exec(), heights, call.output.view(), call.options);
    auto directions = call.output.table();
    directions.wrap = routed.wrap;
    auto const end_of = [&](Place cell) {
      while (auto const next = receiver_of(directions, cell.first, cell.second)) {
        cell = *next;
        REQUIRE(marks(cell.first, cell.second) != 0);
      }
      return std::pair(marked.heights(cell.first, cell.second), cell);
    };
    REQUIRE(donors_first(directions).size() == directions.cells.size());
    int wrong = 0;
    marks.each([&](int r, int c) {
      if (marks(r, c) == 0 || !terrain.is_valid(r, c))
        return static_cast<void>(wrong += directions(r, c) != routed(r, c));
      if (!dice.one_in(20)) return;
      auto const end = end_of({r, c});
      wrong += end > std::pair(marked.heights(r, c), Place(r, c));
      terrain.around(r, c, [&](int, int nr, int nc) { wrong += marks(nr, nc) != 0 && end_of({nr, nc}) != end; });
    });
    REQUIRE(wrong == 0);

    Placed<double, Exec> const totals(Table<double>(rows, marks.columns));
    flow::spread(Exec(), flow::Freeman{}, heights, call.output.view(), totals.view(), call.options);
    auto const spread = totals.table();
    double lost = 0;
    marks.each(
        [&](int r, int c) { lost += terrain.is_valid(r, c) - (directions(r, c) == flow::no_flow ? spread(r, c) : 0); });
    REQUIRE(std::abs(lost) < 1e-7);
  }
}
