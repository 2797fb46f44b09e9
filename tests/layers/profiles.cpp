// Chi, ksn, smoothed profiles and the snapping of gauges, against plain loops and closed forms.

#include "subject.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

constexpr double theta = 0.45;

template <class Exec>
Table<double> smoothed(Layers<Exec>& layers, Marks const& streams, Table<double> const& heights) {
  return layers.template result_of<double>([&](auto const& out) {
    flow::smooth_profiles(layers.exec, layers.placed.view(), layers.place(streams).view(), layers.place(heights).view(),
                          out, layers.options, layers.workspace);
  });
}

Table<double> plain_profiles(Codes const& codes, Marks const& streams, Table<double> const& heights,
                             Sizes const& sizes) {
  Table<double> lengths(codes.rows, codes.columns);
  Table<double> drops = lengths;
  auto const is_level = [&](int r, int c, int nr, int nc) {
    return streams(r, c) != 0 && streams(nr, nc) != 0 && heights(r, c) == heights(nr, nc);
  };
  going_up(codes, [&](int r, int c, int nr, int nc) {
    lengths(r, c) = step_length(codes, sizes, r, c) + (is_level(r, c, nr, nc) ? lengths(nr, nc) : 0);
    drops(r, c) = is_level(r, c, nr, nc) ? drops(nr, nc) : heights(r, c) - heights(nr, nc);
  });
  Table<double> farthest = lengths;
  going_down(codes, [&](int r, int c, int nr, int nc) {
    if (is_level(r, c, nr, nc)) farthest(nr, nc) = std::max(farthest(nr, nc), farthest(r, c));
  });
  return tabulate<double>(codes.rows, codes.columns, [&](int r, int c) -> double {
    if (streams(r, c) == 0 || codes(r, c) == -2) return NAN;
    return heights(r, c) - (drops(r, c) > 0 ? drops(r, c) * (1 - lengths(r, c) / farthest(r, c)) : 0);
  });
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("Heights in proportion to chi have one steepness, and their stairs fall again", "[layers]",
                        Spaces) {
  for (int seed = 0; seed < grids(20); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Codes const codes = random_directions(dice, seed < 2 ? 257 : random_side(dice), seed < 2 ? 300 : random_side(dice));
    auto const each = [&](auto const& value) { return tabulate<double>(codes.rows, codes.columns, value); };
    Layers<TestType> layers(codes, seed);
    Sizes const sizes = choose_sizes(dice, codes.rows, layers.options);
    auto const areas = plain_accumulate(codes);
    auto const placed_areas = layers.place(areas);

    auto chis = each([&](int r, int c) { return codes(r, c) == -2 ? NAN : 0; });
    going_up(codes, [&](int r, int c, int nr, int nc) {
      chis(r, c) = chis(nr, nc) + step_length(codes, sizes, r, c) / std::pow(areas(r, c), theta);
    });
    auto const found = layers.template result_of<double>([&](auto const& out) {
      flow::chi(layers.exec, layers.placed.view(), placed_areas.view(), theta, out, layers.options, layers.workspace);
    });
    REQUIRE(difference_beyond(1e-12, found, chis) == "");

    auto const steady = each([&](int r, int c) { return 7 * chis(r, c); });
    auto const steepness = layers.template result_of<double>([&](auto const& out) {
      flow::ksn(layers.exec, layers.placed.view(), layers.place(steady).view(), placed_areas.view(), theta, out,
                layers.options, layers.workspace);
    });
    REQUIRE(difference_beyond(1e-9, steepness,
                              each([&](int r, int c) { return receiver_of(codes, r, c) ? 7 : NAN; })) == "");

    auto const stairs = each([&](int r, int c) { return std::floor(steady(r, c) / 8); });
    Marks const streams = layers.streams(areas, 1 << dice.below(4));
    auto const profiles = smoothed(layers, streams, stairs);
    REQUIRE(difference_beyond(1e-12, profiles, plain_profiles(codes, streams, stairs, sizes)) == "");
    int steps_that_do_not_fall = 0;
    going_down(codes, [&](int r, int c, int nr, int nc) {
      steps_that_do_not_fall += streams(r, c) != 0 && stairs(r, c) > 0 && !(profiles(r, c) > profiles(nr, nc));
    });
    REQUIRE(steps_that_do_not_fall == 0);
    REQUIRE(layers.workspace.bytes() <= flow::layer_scratch_bytes(layers.exec, codes.rows, codes.columns, codes.wrap));
  }
}

TEMPLATE_LIST_TEST_CASE("A staircase becomes a straight line", "[layers]", Spaces) {
  Layers<TestType> layers(Codes(1, 9, east));
  auto const stairs = tabulate<double>(1, 9, [](int, int c) { return 8 - c / 4 * 4; });
  CHECK(difference(smoothed(layers, Marks(1, 9, 1), stairs),
                   tabulate<double>(1, 9, [](int, int c) { return 8 - c; })) == "");

  auto const heights = layers.place(stairs);
  auto const out = layers.place(stairs);
  CHECK_THAT(message_of([&] { flow::chi(layers.exec, layers.placed.view(), heights.view(), -1, out.view()); }),
             ContainsSubstring("theta is -1"));
}

TEMPLATE_LIST_TEST_CASE("A gauge goes to the river of its reported area, within its reach", "[layers]", Spaces) {
  // A tributary of 25 in column 2, and a river of 210 in column 6.
  auto const areas = tabulate<double>(9, 9, [](int r, int c) { return c == 2 ? 25 + 0.01 * r : c == 6 ? 210 + r : 1; });
  Layers<TestType> layers(Codes(9, 9, south));
  layers.options.cell_size = {10, 10};
  auto const snap = [&](flow::Gauge gauge, flow::SnapReach reach) {
    Kokkos::View<flow::Gauge*, typename TestType::memory_space> const gauges("gauges", 1);
    Kokkos::deep_copy(gauges, gauge);
    auto const snapped = layers.upload({{0, 0}});
    flow::snap_gauges(layers.exec, layers.place(areas).view(), gauges, reach, snapped, layers.options);
    return layers.download(snapped)[0];
  };
  CHECK((snap({4.5, 3.5, 27}, {.distance = 50}) == RowAndColumn(4, 2)));
  CHECK((snap({4.5, 3.5, 214}, {.distance = 50}) == RowAndColumn(4, 6)));
  CHECK((snap({4.5, 3.5}, {.distance = 50}) == RowAndColumn(8, 6)));
  CHECK((snap({4.5, 3.5}, {.distance = 50, .least_area = 20}) == RowAndColumn(4, 2)));
  CHECK((snap({4.5, 3.9}, {.distance = 26.5}) == RowAndColumn(4, 6)));
  CHECK((snap({4.5, 3.1}, {.distance = 26.5}) == RowAndColumn(6, 2)));
  CHECK((snap({4.5, 3.1, 200}, {.cells = 2}) == RowAndColumn(4, 2)));
  CHECK((snap({4.1, 3.1, 200}, {.distance = 0}) == RowAndColumn(4, 3)));
  CHECK_THAT(message_of([&] { snap({NAN, 3}, {}); }), ContainsSubstring("outside the grid"));
  CHECK_THAT(message_of([&] { snap({3, 3}, {.distance = -1}); }), ContainsSubstring("the distance is -1"));
}
