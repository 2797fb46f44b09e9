// The two operations with a user's own values and operators.

#include <thalweg/layers/combine.hpp>

#include "operators.hpp"
#include "rivers.hpp"
#include "support/host_teams.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

/// Carries through the public call, or with the GPU's algorithm on the host.
template <class Exec>
Table<Affine> carry(Codes const& directions, Table<Affine> const& values, bool in_teams, Dice& dice) {
  Placed<std::int8_t, Exec> const codes(directions, dice.arrangement());
  Placed<Affine, Exec> const input(values, dice.arrangement());
  Placed<Affine, Exec> const apart({values.rows, values.columns, {7, 7}}, dice.arrangement());
  auto const& output = dice.one_in(3) ? input : apart;
  if (!in_teams) {
    flow::carry_upstream(Exec(), codes.view(), input.view(), Compose{}, output.view(),
                         flow::Options<Exec>{.wrap = directions.wrap});
  } else if constexpr (std::is_same_v<Exec, Kokkos::DefaultExecutionSpace> && thalweg::detail::runs_on_host<Exec>) {
    using namespace flow::detail;
    Workspace<Exec> workspace;
    Frame const frame{dice.one_in(2)};
    flow::detail::carry_upstream<Mode::team>(
        "flow::carry_upstream", Exec(), frame, frame(input_grid_of(codes.view(), directions.wrap)),
        frame(input_grid_of(input.view())), Compose{}, frame(grid_of(output.view())), Affine{}, workspace);
  }
  return output.table();
}

template <class Exec>
std::vector<bool> team_choices() {
  if (std::is_same_v<Exec, Kokkos::DefaultExecutionSpace> && thalweg::detail::runs_on_host<Exec>) return {false, true};
  return {false};
}

template <class Exec>
void check_carry(Codes const& directions, Dice& dice) {
  auto const values = tabulate<Affine>(directions.rows, directions.columns, [&](int, int) {
    return Affine{2U * dice.below(1 << 30) + 1, 1U * dice.below(1 << 30)};
  });
  auto expected = tabulate<Affine>(values.rows, values.columns,
                                   [&](int r, int c) { return directions(r, c) == -2 ? Affine{} : values(r, c); });
  going_up(directions,
           [&](int r, int c, int nr, int nc) { expected(r, c) = Compose{}(values(r, c), expected(nr, nc)); });
  for (bool const in_teams : team_choices<Exec>()) {
    INFO("in teams: " << in_teams);
    REQUIRE((carry<Exec>(directions, values, in_teams, dice).cells == expected.cells));
  }
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("carry_upstream applies an operator in the order of each path", "[layers][teams]", Spaces) {
  for (int seed = 0; seed < grids(60); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = random_side(dice);
    check_carry<TestType>(random_directions(dice, rows, random_side(dice)), dice);
  }
}

TEMPLATE_LIST_TEST_CASE("carry_upstream follows one river through every cell", "[layers]", Spaces) {
  Dice dice(1);
  check_carry<TestType>(one_long_river(300, 290), dice);
  check_carry<TestType>(one_long_river(1, 200'000), dice);
  check_carry<TestType>(Codes(260, 260, 5), dice);  // through the tiles' corners
  check_carry<TestType>(Codes(260, 260, 3), dice);
  check_carry<TestType>(Codes(0, 5), dice);
}

TEMPLATE_LIST_TEST_CASE("carry_upstream names a cell of a loop, and an unknown code", "[layers]", Spaces) {
  Dice dice(2);
  Table<Affine> const values(400, 400, {1, 1});
  for (bool const in_teams : team_choices<TestType>()) {
    for (auto const& [height, width] : {std::pair(1, 1), {1, 3}, {2, 68}, {68, 68}, {300, 310}}) {
      Codes const directions = with_loop(height, width);
      try {
        carry<TestType>(directions, values, in_teams, dice);
        FAIL("nothing was thrown");
      } catch (flow::LoopError const& error) {
        CHECK(is_on_loop(directions, error.cell));
      }
    }
    Codes directions(400, 400, east);
    directions(127, 200) = 8;
    CHECK_THAT(message_of<flow::DirectionError>([&] { carry<TestType>(directions, values, in_teams, dice); }),
               ContainsSubstring("flow::carry_upstream: the direction at row 127, column 200"));
  }
}

TEMPLATE_LIST_TEST_CASE("combine_downstream finds the box around each cell's watershed", "[layers][teams]", Spaces) {
  for (int seed = 0; seed < grids(20); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = random_side(dice);
    Codes const directions = random_directions(dice, rows, random_side(dice));
    auto expected = tabulate<Box>(rows, directions.columns, [](int r, int c) { return Box{r, c, r, c}; });
    Placed<std::int8_t, TestType> const codes(directions, dice.arrangement());
    Placed<Box, TestType> const boxes(expected, dice.arrangement());
    flow::combine_downstream(TestType(), codes.view(), boxes.view(), Enclose{}, boxes.view(),
                             flow::Options<TestType>{.wrap = directions.wrap});

    going_down(directions,
               [&](int r, int c, int nr, int nc) { expected(nr, nc) = Enclose{}(expected(nr, nc), expected(r, c)); });
    expected.each([&](int r, int c) { expected(r, c) = directions(r, c) == -2 ? Box{} : expected(r, c); });
    REQUIRE((boxes.table().cells == expected.cells));
  }
}
