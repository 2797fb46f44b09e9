// Each layer against its plain loop and against closed forms, and what the calls refuse.

#include <cstdlib>

#include "peers.hpp"
#include "subject.hpp"
#include "support/recorder.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

template <class Exec>
void check_network(Layers<Exec>& layers, Marks const& streams) {
  PlainNetwork const found = layers.network(streams);
  PlainNetwork const expected = plain_network(layers.codes, streams);
  REQUIRE(difference(found.links, expected.links) == "");
  REQUIRE(layers.count == std::ranges::max(expected.links.cells));
  REQUIRE(difference(found.strahler, expected.strahler) == "");
  REQUIRE(difference(layers.strahler_by_links(streams), expected.strahler) == "");
  REQUIRE(difference(found.shreve, expected.shreve) == "");
}

template <class Exec>
void check_points(Layers<Exec>& layers, Table<double> totals, Marks const& streams, Sizes const& sizes) {
  Dice& dice = layers.dice;
  std::vector<RowAndColumn> points;
  for (int tries = dice.below(200); tries > 0; --tries) {
    int const row = dice.below(totals.rows);
    int const column = dice.below(totals.columns);
    if (layers.codes(row, column) != -2) points.emplace_back(row, column);
  }
  REQUIRE(difference(layers.watersheds(points), plain_watersheds(layers.codes, points)) == "");

  int const radius = dice.below(9);
  auto on_stream =
      tabulate<double>(totals.rows, totals.columns, [&](int r, int c) { return streams(r, c) != 0 ? 1 : NAN; });
  totals.wrap = on_stream.wrap = layers.codes.wrap;
  auto const to_largest = layers.snap(totals, points, radius);
  auto const to_stream = layers.snap(streams, points, radius);
  for (std::size_t i = 0; i < points.size(); ++i) {
    REQUIRE((to_largest[i] == plain_snap(totals, points[i], radius, sizes)));
    REQUIRE((to_stream[i] == plain_snap(on_stream, points[i], radius, sizes)));
  }
}

template <class Exec>
void check_surfaces(Layers<Exec>& layers, Marks const& streams, Sizes const& sizes) {
  Codes const& codes = layers.codes;
  auto const each = [&](auto const& value) { return tabulate<double>(codes.rows, codes.columns, value); };
  auto heights = tabulate<float>(codes.rows, codes.columns, [&](int r, int c) {
    return codes(r, c) == -2 || layers.dice.one_in(40) ? NAN : 100 * layers.dice.fraction();
  });
  heights.wrap = codes.wrap;
  auto tagged = heights;
  layers.options.nodata = -9999;
  for (float& height : tagged.cells) height = std::isnan(height) && layers.dice.one_in(2) ? -9999 : height;
  REQUIRE(difference(layers.hand(streams, tagged), plain_hand(codes, streams, heights)) == "");

  auto const slopes = plain_slope(heights, sizes);
  auto const cell_areas = each([&](int r, int) { return sizes[r].first * sizes[r].second; });
  auto const areas = plain_accumulate(codes, cell_areas);
  auto const wetness = each([&](int r, int c) {
    return std::log(areas(r, c) / std::sqrt(cell_areas(r, c))) - std::log(std::max(slopes(r, c), 5.0));
  });
  REQUIRE(difference_beyond(1e-14, layers.slope(tagged), slopes) == "");
  REQUIRE(difference(layers.areas(), areas) == "");
  REQUIRE(difference_beyond(1e-14, layers.wetness(areas, slopes, 5), wetness) == "");
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("Each layer equals its plain loop on random terrain", "[layers][teams]", Spaces) {
  for (int seed = 0; seed < grids(50); ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = seed < 6 ? 257 : random_side(dice);
    Codes const codes = random_directions(dice, rows, seed < 6 ? 200 : random_side(dice));
    Layers<TestType> layers(codes, seed);
    Sizes const sizes = choose_sizes(dice, rows, layers.options);

    auto const basins = plain_basins(codes);
    REQUIRE(difference(layers.basins(), basins) == "");
    REQUIRE(layers.count == std::ranges::max(basins.cells));

    auto const [down, up] = layers.lengths();
    auto const [plain_down, plain_up] = plain_lengths(codes, sizes);
    REQUIRE(difference_beyond(1e-12, down, plain_down) == "");
    REQUIRE(difference_beyond(1e-12, up, plain_up) == "");

    auto const totals = plain_accumulate(codes);
    int const least = 1 << dice.below(7);
    Marks streams = layers.streams(totals, least);
    REQUIRE(difference(streams,
                       tabulate<int>(rows, codes.columns, [&](int r, int c) { return totals(r, c) >= least; })) == "");
    if (dice.one_in(3)) {  // a mapped network has gaps, and marks of its own
      for (auto& mark : streams.cells) mark = dice.one_in(30) ? 200 * (1 - mark) : mark;
    }
    check_network(layers, streams);
    check_points(layers, totals, streams, sizes);
    check_surfaces(layers, streams, sizes);
    REQUIRE(layers.workspace.bytes() <= flow::layer_scratch_bytes(layers.exec, rows, codes.columns, codes.wrap));
  }
}

TEMPLATE_LIST_TEST_CASE("A gauge beside the river drains 1 cell, and snaps to the 12", "[layers]", Spaces) {
  Codes const codes = plain_route(Terrain<float>{{{9, 8, 9}, {8, 6, 8}, {7, 4, 7}, {6, 2, 6}}}).table;
  Layers<TestType> layers(codes);
  CHECK(std::ranges::count(layers.watersheds({{2, 0}}).cells, 1) == 1);
  auto const snapped = layers.snap(plain_accumulate(codes), {{2, 0}}, 1);
  CHECK((snapped[0] == RowAndColumn(3, 1)));
  CHECK(std::ranges::count(layers.watersheds(snapped).cells, 1) == 12);
  CHECK((layers.snap(plain_accumulate(codes), {{0, 0}}, std::numeric_limits<int>::max()) == snapped));
}

TEMPLATE_LIST_TEST_CASE("A river with 100,000 tributaries takes few launches", "[layers]", Spaces) {
  constexpr int length = 100'000;
  Layers<TestType> layers(tabulate<std::int8_t>(2, length, [](int r, int) { return r == 0 ? south : east; }));
  Recorder const recorder;
  PlainNetwork const network = layers.network(Marks(2, length, 1));
  CHECK(layers.strahler_by_links(Marks(2, length, 1))(1, length - 1) == 2);
  auto const [down, up] = layers.lengths();
  auto const launches = std::ranges::count_if(
      Recorder::seen.kernels, [](Event const& kernel) { return kernel.label.starts_with("thalweg::flow::"); });

  CHECK(network.strahler(1, length - 1) == 2);
  CHECK(network.shreve(1, length - 1) == length);
  CHECK(down(0, 0) == length);
  CHECK(up(1, length - 1) == length);
  CHECK(up(0, 5) == 0);
  CHECK(launches > 20);
  CHECK(launches < 200);
}

TEMPLATE_LIST_TEST_CASE("A perfect binary tree of 256 sources has order 9", "[layers]", Spaces) {
  // In each row, every other stream turns west to join its neighbour.
  Codes codes(9, 256, -2);
  for (int level = 0; level <= 8; ++level) {
    int const gap = 1 << level;
    for (int c = 0; c < 256; ++c) {
      if (c % (2 * gap) <= gap && (level < 8 || c == 0)) codes(level, c) = c % (2 * gap) == 0 ? south : west;
    }
  }
  Codes tree(10, 256, south);  // with a source above each cell of the first row
  codes.each([&](int r, int c) { tree(r + 1, c) = codes(r, c); });
  Layers<TestType> layers(tree);
  PlainNetwork const network = layers.network(Marks(10, 256, 1));
  CHECK(network.strahler(9, 0) == 9);
  CHECK(layers.strahler_by_links(Marks(10, 256, 1))(9, 0) == 9);
  CHECK(network.shreve(9, 0) == 256);
  CHECK(layers.count == 511);
}

TEMPLATE_LIST_TEST_CASE("Orders are right where streams from several tiles meet", "[layers]", Spaces) {
  for (int seed = 0; seed < 3; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    Codes const codes = seed == 0 ? one_long_river(400, 530) : random_spanning_tree(dice, 400, 530);
    Layers<TestType> layers(codes, seed);
    check_network(layers, tabulate<std::uint8_t>(400, 530, [&](int, int) { return seed < 2 || !dice.one_in(200); }));
  }
}

TEST_CASE("A reach raises an order as its tributaries do one by one", "[layers]") {
  using flow::detail::Meeting;
  Dice dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    flow::detail::Reach reach;
    unsigned const entering = 1 + dice.below(6);
    unsigned order = entering;
    for (int cell = 0; cell < 5; ++cell) {
      std::vector<unsigned> donors{order};
      unsigned meeting = Meeting::of_none;
      for (int more = dice.below(4); more > 0; --more) {
        meeting = Meeting::with_order(meeting, donors.emplace_back(1 + dice.below(2 + cell)));
      }
      order = std::ranges::max(donors);
      order += static_cast<unsigned>(std::ranges::count(donors, order) > 1);
      reach.extend(Meeting::awaited + meeting);
      REQUIRE(reach(entering) == order);
    }
  }
}

TEMPLATE_LIST_TEST_CASE("strahler_order names a cell of a loop, and an unknown code", "[layers]", Spaces) {
  Marks const all(400, 400, 1);
  for (auto const& [height, width] : {std::pair(1, 1), {68, 68}, {300, 310}}) {
    Layers<TestType> layers(with_loop(height, width), height);
    try {
      layers.strahler(all);
      FAIL("nothing was thrown");
    } catch (flow::LoopError const& error) {
      CHECK(is_on_loop(layers.codes, error.cell));
    }
  }
  Codes codes(400, 400, east);
  codes(191, 300) = 8;
  CHECK_THAT(message_of<flow::DirectionError>([&] { Layers<TestType>(codes).strahler(all); }),
             ContainsSubstring("flow::strahler_order: the direction at row 191, column 300"));
}

TEMPLATE_LIST_TEST_CASE("A plane has its own slope in every cell, also at the edge", "[layers]", Spaces) {
  Layers<TestType> layers(Codes(5, 7, east));
  layers.options.cell_size = {2, 4};
  CHECK(difference(layers.slope(tabulate<float>(5, 7, [](int r, int c) { return 6 * c - 16 * r; })),
                   Table<int>(5, 7, 5)) == "");
}

TEMPLATE_LIST_TEST_CASE("Layers refuse wrong arguments and name faults", "[layers]", Spaces) {
  Codes codes(20, 10, -1);
  codes(3, 4) = -2;
  Layers<TestType> layers(codes);
  CHECK(message_of([&] { layers.template basins<std::int8_t>(); }) ==
        "flow::basins: there are 199 basins, but the type of labels ends at 127");
  CHECK(layers.template basins<std::uint8_t>()(19, 9) == 199);
  CHECK(layers.template watersheds<std::int8_t>({{0, 1}, {0, 2}, {0, 1}}).row(0)[1] == 1);
  CHECK_THAT(message_of([&] { layers.template watersheds<std::int8_t>(std::vector<RowAndColumn>(128)); }),
             ContainsSubstring("128 points"));
  CHECK(message_of([&] { layers.watersheds({{0, 0}, {3, 4}, {-1, 0}}); }) ==
        "flow::watersheds: point 1, at row 3, column 4, is on nodata");
  CHECK(message_of([&] { layers.snap(Marks(20, 10), {{0, 10}}, 1); }) ==
        "flow::snap_to_stream: point 0, at row 0, column 10, is outside the grid of 20 x 10");
  CHECK_THAT(message_of([&] { layers.snap(Marks(20, 10), {}, -1); }), ContainsSubstring("the radius is -1"));
  Kokkos::View<flow::Cell*, TestType> const points("points", 5);
  auto const from = [&](int first) { return Kokkos::subview(points, std::pair(first, first + 4)); };
  Placed<std::uint8_t, TestType> const streams(Marks(20, 10));
  CHECK(message_of([&] { flow::snap_to_stream(TestType(), streams.view(), from(0), 1, from(1)); }) ==
        "flow::snap_to_stream: snapped and points share memory");
  CHECK_THAT(message_of([&] { layers.streams({20, 10}, NAN); }), ContainsSubstring("must be above 0"));
  CHECK(message_of([&] { layers.network(Marks(10, 20)); }) == "flow::links: labels is 20 x 10, streams is 10 x 20");

  Layers<TestType> looping(Codes{{east, east, south}, {north, north, west}});
  CHECK_THAT(message_of<flow::LoopError>([&] { looping.basins(); }), ContainsSubstring("flow::basins"));
  CHECK_THAT(message_of<flow::LoopError>([&] { looping.network(Marks(2, 3, 1)); }), ContainsSubstring("loop"));
  Layers<TestType> unknown(Codes{{east, 9, -7}});
  CHECK_THAT(message_of<flow::DirectionError>([&] { unknown.network(Marks(1, 3, 1)); }), ContainsSubstring("column 1"));

  Layers<TestType> empty(Codes(0, 4));
  CHECK(empty.basins().cells.empty());
  CHECK(empty.network(Marks(0, 4)).strahler.cells.empty());
}

TEMPLATE_LIST_TEST_CASE("Layers take at most 16 bytes a cell, and the same for any data", "[layers]", Spaces) {
  constexpr int side = 1024;
  auto const bytes_for = [](Codes const& codes, std::uint8_t mark) {
    Layers<TestType> layers(codes);
    layers.basins();
    layers.lengths();
    layers.network(Marks(side, side, mark));
    layers.strahler_by_links(Marks(side, side, mark));
    CHECK(layers.for_links.bytes() <= 16 * side * side);
    return layers.workspace.bytes();
  };
  std::size_t const most = bytes_for(Codes(side, side, -1), 1);
  CHECK(most <= flow::layer_scratch_bytes(TestType(), side, side));
  CHECK(flow::layer_scratch_bytes(TestType(), 4 * side, 4 * side) <= 16 * 16 * side * side);
  CHECK(most <= 16 * side * side);
  CHECK(bytes_for(one_long_river(side, side), 0) == most);
}

TEMPLATE_LIST_TEST_CASE("Each layer agrees with pyflwdir or WhiteboxTools", "[.peers]", Spaces) {
  char const* const path = std::getenv("THALWEG_PEER_LAYERS");
  check_against_peers<TestType>(path != nullptr ? path : "peers.f64");
}
