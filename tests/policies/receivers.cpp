#include <cfenv>
#include <thalweg/flow/receivers.hpp>

#include "parts.hpp"
#include "support/flow_reference.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

template <class Height>
flow::Options<Exec> options_of(Terrain<Height> const& terrain) {
  flow::Options<Exec> options{.nodata = terrain.nodata, .wrap = terrain.heights.wrap};
  for (auto const& [dx, dy] : terrain.cell_sizes) options.row_cell_sizes.push_back({dx, dy});
  if (terrain.cell_sizes.size() == 1) options.cell_size = std::exchange(options.row_cell_sizes, {})[0];
  return options;
}

template <class Height>
Table<double> plain_slopes(Terrain<Height> const& terrain, Table<std::int8_t> const& directions) {
  using Real = flow::SlopeOf<Height>;
  return tabulate<double>(directions.rows, directions.columns, [&](int r, int c) -> Real {
    int const k = directions(r, c);
    if (k < 0) return k == -1 ? 0 : NAN;
    auto const [dx, dy] = terrain.cell_sizes[terrain.cell_sizes.size() == 1 ? 0 : r];
    auto const [nr, nc] = receiver_of(directions, r, c).value_or(std::pair(r, c));
    Real const drop = Real(terrain.heights(r, c)) - Real(terrain.heights(nr, nc));
    return drop / static_cast<Real>(std::hypot(dx * eastward[k], dy * southward[k]));
  });
}

/// It adds, so a second call for a cell would show.
struct Note {
  Placed<double, Exec>::View slopes;
  Placed<int, Exec>::View directions;

  KOKKOS_FUNCTION void operator()(int row, int column, int direction, double slope) const {
    slopes(row, column) += slope;
    directions(row, column) += 100 + direction;
  }
};

template <class Rule>
struct CountPits {
  Rule rule;

  KOKKOS_FUNCTION void operator()(int row, int column, int& pits) const {
    pits += rule(row, column).direction == flow::no_flow;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("Receivers and their epilogue are exact under any policy, and keep to their part", "[policies]",
                   float, double, std::int16_t) {
  Dice dice(4);
  for (int round = 0; round < 90; ++round) {
    int const rows = 1 + dice.below(round % 9 == 0 ? 1100 : 40);
    int const columns = 1 + dice.below(round % 9 == 1 ? 1100 : 40);
    auto terrain = random_terrain<TestType>(dice, rows, columns);
    terrain.heights.wrap = dice.wrap();
    if (round % 2 == 0) terrain.cell_sizes.resize(rows, {1, 2});
    for (int row = 0; round % 2 == 0 && row < rows; ++row) terrain.cell_sizes[row].first = 0.5 + dice.below(4);
    if (round % 5 == 0) terrain.heights(rows / 2, columns / 2) = std::numeric_limits<TestType>::max();
    Placed<TestType, Exec> const heights(terrain.heights, dice.arrangement());
    Placed<std::int8_t, Exec> const directions({rows, columns, 99}, dice.arrangement());
    Placed<double, Exec> const slopes({rows, columns});
    Placed<int, Exec> const seen({rows, columns});
    Part const part(dice, rows, columns);
    part.launch(
        flow::Receivers(heights.view(), directions.view(), options_of(terrain), Note{slopes.view(), seen.view()}),
        round % 3 > 0);

    INFO("round " << round);
    auto const expected = plain_receivers(terrain);
    REQUIRE(difference(directions.table(), part.of(expected, {rows, columns, 99})) == "");
    REQUIRE(difference(slopes.table(), part.of(plain_slopes(terrain, expected), {rows, columns})) == "");
    auto const noted = tabulate<int>(rows, columns, [&](int r, int c) { return 100 + expected(r, c); });
    REQUIRE(difference(seen.table(), part.of(noted, {rows, columns})) == "");
  }
}

TEST_CASE("The rule serves in a reduction", "[policies]") {
  Dice dice(6);
  auto const terrain = random_terrain<double>(dice, 30, 50);
  Placed<double, Exec> const heights(terrain.heights);
  flow::ReceiverRule const rule(heights.view(), options_of(terrain));
  int pits = 0;
  Kokkos::parallel_reduce(Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {30, 50}),
                          CountPits<decltype(rule)>{rule}, pits);
  CHECK(pits == std::ranges::count(plain_receivers(terrain).cells, -1));
}

TEST_CASE("A policy is Kokkos's own kind, and a wrong range is refused with its numbers", "[policies]") {
  Placed<double, Exec> const heights({30, 50});
  Placed<int, Exec> const directions({30, 50});
  Placed<double, Exec> const slopes({30, 50});
  flow::Receivers const functor(heights.view(), directions.view(), Note{slopes.view(), directions.view()});
  STATIC_REQUIRE(decltype(functor.policy(Exec()))::rank == 2);
  CHECK(message_of([&] { return functor.policy(Exec(), {2, 2}, {31, std::size_t{48}}); }) ==
        "flow::Receivers::policy: from (2, 2) to (31, 48) is no part of 30 x 50");
  CHECK_THROWS_AS(functor.policy(Exec(), {-1, 0}, {3, 3}), std::invalid_argument);
  CHECK_THROWS_AS(functor.policy(Exec(), Kokkos::Array<int, 2>{4, 0}, std::array{3, 3}), std::invalid_argument);
}

TEST_CASE("One cell at a time raises no floating-point exception", "[policies]") {
  using Host = Kokkos::DefaultHostExecutionSpace;
  constexpr double most = std::numeric_limits<double>::max();
  Placed<double, Host> const heights({{1, 2, 3, -most, 4}, {5, 6, 7, most, 1}, {-9, 8, 9, 1, 2}});
  flow::ReceiverRule const rule(heights.view(), flow::Options<Host>{.nodata = -9});
  std::feclearexcept(FE_ALL_EXCEPT);
  CHECK(std::array{rule(1, 1).direction, rule(1, 2).direction, rule(1, 3).direction} == std::array{2, 3, 2});
  CHECK(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0);
}

// The plain rule reads the heights through its own pointer, which here leads to level ground.
TEST_CASE("The tuned kernels run, in every layout and with row cell sizes", "[policies]") {
  using namespace flow::detail;
  Terrain<float> terrain{tabulate<float>(40, 41, [](int r, int c) { return r + 2 * c; })};
  for (int round = 0; round < 4 * arrangement_count; ++round) {
    terrain.cell_sizes.resize(round % 2 == 0 ? 1 : 40, {1, 1});
    Placed<float, Exec> const heights(terrain.heights, static_cast<Arrangement>(round / 4));
    Placed<float, Exec> const level({40, 41});
    Placed<std::int8_t, Exec> const directions({40, 41});
    DeviceArray<Spacing<float>, Exec> const spacings(Exec(), "spacings", 40);
    ReceiverBlocks kernel(make_descent("", Exec(), input_grid_of(heights.view()), options_of(terrain), spacings.data()),
                          grid_of(directions.view()));
    kernel.job.descent.heights = input_grid_of(level.view());
    bool const takes_strips = round % 4 >= 2 || natural_mode<Exec> == Mode::team;
    if (takes_strips && kernel.job.heights.column_stride != 1) continue;  // those need a unit stride
    if (round % 4 < 2) {
      Kokkos::parallel_for(kernel.policy<natural_mode<Exec>>(Exec(), {}, {40, 41}), kernel);
    } else {
      Kokkos::parallel_for(kernel.policy<Mode::team>(Exec(), {}, {40, 41}), kernel);
    }
    CHECK(difference(directions.table(), plain_receivers(terrain)) == "");
  }
}
