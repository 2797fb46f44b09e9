// A kept network against the plain loop, with losses and tracers.

#include <thalweg/flow/network.hpp>

#include "layers/rivers.hpp"
#include "support/recorder.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
template <class Data, class Layout = Kokkos::LayoutRight>
using Array = Kokkos::View<Data, Layout, Exec>;

Table<double> plain_totals(Codes const& codes, Table<double> totals, Table<double> const& kept) {
  totals.each([&](int r, int c) { totals(r, c) = codes(r, c) == -2 || std::isnan(totals(r, c)) ? 0 : totals(r, c); });
  going_down(codes, [&](int r, int c, int nr, int nc) { totals(nr, nc) += kept(r, c) * totals(r, c); });
  return totals;
}

bool is_close(Table<double> const& found, Table<double> const& expected, double tolerance) {
  return std::ranges::equal(found.cells, expected.cells,
                            [&](double a, double b) { return std::abs(a - b) <= tolerance * b; });
}

template <class View>
auto values_in(View const& view) {
  auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector(host.data(), host.data() + host.size());
}

}  // namespace

TEST_CASE("A network gives the plain loop's totals, with pieces of any size and in any layout", "[network]") {
  using namespace flow::detail;
  for (int seed = 0; seed < grids(60); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = random_side(dice);
    Codes const codes = seed == 0   ? one_long_river(150, 150)
                        : seed == 1 ? random_spanning_tree(dice, 150, 150)
                                    : random_directions(dice, rows, random_side(dice));
    auto const each = [&](auto const& value) { return tabulate<double>(codes.rows, codes.columns, value); };
    auto const sources = each([&](int, int) { return dice.one_in(50) ? NAN : static_cast<float>(dice.below(1000)); });
    // Shares of 0 and near it would ruin a method that divides.
    auto const kept = each([&](int r, int c) {
      return codes(r, c) == -2 ? NAN : dice.one_in(200) ? dice.below(2) * 1e-200 : 1 - 0.02 * dice.fraction();
    });
    Placed<std::int8_t, Exec> const directions(codes, dice.arrangement());
    Placed<double, Exec> const given(sources, dice.arrangement());
    Placed<double, Exec> const shares(kept, dice.arrangement());
    Placed<double, Exec> const totals(kept, dice.arrangement());
    auto const expected = plain_totals(codes, sources, kept);

    flow::Network network(Exec(), directions.view(), flow::Options<Exec>{.wrap = codes.wrap});
    network.accumulate(Exec(), given.view(), totals.view());
    REQUIRE(difference(totals.table(), plain_accumulate(codes, sources)) == "");
    network.accumulate(Exec(), given.view(), shares.view(), totals.view());
    REQUIRE(is_close(totals.table(), expected, 1e-13));

    auto const grid = input_grid_of(directions.view(), codes.wrap);
    KeptNetwork<Exec> in_small_pieces(
        Exec(), grid, false, [&](auto const& nodes) { return NextOfCell<std::int8_t>{grid, nodes}; },
        tile_sizes::network_piece<Mode::team>);
    in_small_pieces.accumulate<true>(Exec(), stack_of<2>(given.view()).read_only(),
                                     stack_of<2>(shares.view()).read_only(), stack_of<2>(given.view()));
    REQUIRE(is_close(given.table(), expected, 1e-13));
  }
}

TEMPLATE_TEST_CASE("Each tracer decays down a river at its own rate", "[network]", Kokkos::LayoutRight,
                   Kokkos::LayoutLeft) {
  constexpr int length = 30'000;
  Array<std::int8_t**, TestType> const directions("directions", 2, length);
  Array<float***, TestType> const sources("sources", 3, 2, length);
  Array<double***, TestType> const kept("kept", 3, 2, length);
  Array<double***, TestType> const totals("totals", 3, 2, length);
  Kokkos::deep_copy(directions, east);
  Kokkos::deep_copy(sources, 1);
  auto const rates = std::array{0.0, 0.9999, 1.0};
  for (int tracer = 0; tracer < 3; ++tracer)
    Kokkos::deep_copy(Kokkos::subview(kept, tracer, Kokkos::ALL, Kokkos::ALL), rates.at(tracer));
  flow::Network network(Exec(), directions);
  double const series = (1 - std::pow(0.9999, length)) / (1 - 0.9999);
  auto const at_mouth = [](auto const& view, int tracer) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view)(tracer, 1, length - 1);
  };

  network.accumulate(Exec(), sources, kept, totals);
  CHECK(at_mouth(totals, 0) == 1);
  CHECK(std::abs(at_mouth(totals, 1) / series - 1) < 1e-11);
  CHECK(at_mouth(totals, 2) == length);
  network.accumulate(Exec(), sources, Kokkos::subview(kept, 1, Kokkos::ALL, Kokkos::ALL), sources);
  CHECK(at_mouth(sources, 2) == static_cast<float>(series));
}

TEST_CASE("A list of nodes may have any number of donors, and end its paths either way", "[network]") {
  constexpr int count = 50'000;
  std::vector<int> downstream(count, 1);
  downstream[0] = -1;
  downstream[1] = 2;
  downstream[2] = 2;
  flow::Network network(Exec(), list_of<Exec>(downstream));
  Array<double**> const totals("totals", 2, count);
  Kokkos::deep_copy(totals, 1);
  network.accumulate(Exec(), totals, list_of<Exec>(std::vector(count, 0.5)), totals);
  auto const found = values_in(totals);
  CHECK(std::vector(found.begin() + count, found.begin() + count + 4) ==
        std::vector{1.0, 1 + (count - 3) / 2.0, 1.5 + (count - 3) / 4.0, 1.0});

  flow::Network empty(Exec(), list_of<Exec, unsigned>({}));
  empty.accumulate(Exec(), list_of<Exec, double>({}), list_of<Exec, double>({}));
}

TEST_CASE("A repeated accumulation has no fence, allocation or copy, and few launches", "[network]") {
  Placed<std::int8_t, Exec> const directions(one_long_river(300, 400));
  Placed<double, Exec> const totals(Table<double>(300, 400, 1));
  Placed<double, Exec> const kept(Table<double>(300, 400, 1));
  flow::Network network(Exec(), directions.view());
  auto const shares = network.check(Exec(), kept.view());
  Record const seen = record([&] { network.accumulate(Exec(), totals.view(), shares, totals.view()); });
  CHECK(seen.fences.empty());
  CHECK(seen.allocations.empty());
  CHECK(seen.largest_copy == 0);
  CHECK(seen.launched("thalweg::flow::network::pass_down"));
  CHECK(seen.kernels.size() <= 12);
  CHECK(totals.table()(299, 0) == 300 * 400);
}

TEST_CASE("A network names a loop, an unknown code and a bad share", "[network]") {
  auto const from_codes = [](Codes const& codes) {
    return flow::Network(Exec(), Placed<std::int8_t, Exec>(codes).view());
  };
  try {
    from_codes(with_loop(68, 68));
    FAIL("nothing was thrown");
  } catch (flow::LoopError const& error) {
    CHECK(is_on_loop(with_loop(68, 68), error.cell));
  }
  CHECK_THAT(message_of<flow::DirectionError>([&] { from_codes({{east, 8}}); }),
             ContainsSubstring("row 0, column 1 is none of"));
  CHECK(message_of<flow::LoopError>([] { flow::Network(Exec(), list_of<Exec, int>({1, 2, 1})); }) ==
        "flow::Network: the flow runs in a loop through node 1");
  CHECK(message_of<flow::DirectionError>([] { flow::Network(Exec(), list_of<Exec, int>({1, 2})); }) ==
        "flow::Network: node 1 drains to an index past the last, 1");

  flow::Network network(Exec(), list_of<Exec, int>({1, -1}));
  auto const totals = list_of<Exec, double>({5, 5});
  for (double const share : {-0.1, 1.1, double{NAN}}) {
    CHECK_THAT(message_of([&] { network.accumulate(Exec(), totals, list_of<Exec, double>({1, share}), totals); }),
               ContainsSubstring("the share kept at node 1 is"));
  }
  CHECK(message_of([&] { network.accumulate(Exec(), list_of<Exec, double>({1}), totals); }) ==
        "flow::Network: sources is 1, the network is 2");
  CHECK(values_in(totals) == std::vector{5.0, 5.0});
}
