// Small grids with known answers: each is a kind of fault that other tools have had.

#include <cmath>
#include <limits>

#include "subject.hpp"
#include "support/random_terrain.hpp"
#include "support/recorder.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
enum Compass : std::int8_t { w, nw, n, ne, e, se, s, sw };
using Counts = std::vector<std::int32_t>;

/// Calls `check(filled, directions, counts)` with each subject's results.
template <class Height, class Check>
void each_result(Terrain<Height> const& terrain, Check const& check) {
  auto const counters = accumulators();
  std::size_t index = 0;
  for (auto const& subject : subjects<Height>()) {
    INFO(subject.name);
    if (subject.name == "host teams" && terrain.heights.cells.size() > 500'000) continue;  // their barriers are slow
    auto filled = terrain;
    filled.heights = subject.fill(terrain, {}).table;
    auto const directions = subject.route(filled, {}).table;
    check(filled.heights, directions, counters.at(index++).count(directions, {}));
  }
}

template <class Height>
void check_fill(Terrain<Height> const& terrain, Table<Height> const& expected) {
  for (auto const& subject : subjects<Height>()) CHECK(difference(subject.fill(terrain, {}).table, expected) == "");
}

Table<std::uint8_t> only_outlet(int rows, int columns, int row, int column) {
  Table<std::uint8_t> mask(rows, columns);
  mask(row, column) = 1;
  return mask;
}

template <class Error>
void check_fault(Table<std::int8_t> const& directions, flow::Cell cell) {
  for (auto const& accumulator : accumulators()) {
    for (Arrangement const arrangement : {Arrangement::by_rows, Arrangement::by_columns}) {
      try {
        accumulator.count(directions, {arrangement, arrangement});
        FAIL("nothing was thrown on " << accumulator.name);
      } catch (Error const& error) {
        CHECK((error.cell == cell));
        CHECK_THAT(error.what(),
                   ContainsSubstring("row " + std::to_string(cell.row) + ", column " + std::to_string(cell.column)));
      }
    }
  }
}

}  // namespace

TEST_CASE("NaN is nodata", "[flow]") {
  check_fill<float>({{{missing, 9, 9, 9, 9}, {9, 9, 9, 2, 9}, {9, 9, 9, 9, 6}}},
                    {{missing, 9, 9, 9, 9}, {9, 9, 9, 6, 9}, {9, 9, 9, 9, 6}});
}

TEST_CASE("A hole drains the cells beside it, unless nodata is a wall", "[flow]") {
  Terrain<float> terrain{{{9, 9, 9, 9, 9}, {9, missing, 3, 9, 9}, {9, 9, 9, 9, 9}}};
  each_result(terrain, [&](auto const& filled, auto const& directions, auto const& counts) {
    CHECK(difference(filled, terrain.heights) == "");
    CHECK(directions(1, 1) == flow::no_data);
    CHECK(counts(1, 1) == 0);
    CHECK(counts(1, 2) == 8);
  });
  terrain.nodata_is_wall = true;
  check_fill(terrain, {{9, 9, 9, 9, 9}, {9, missing, 9, 9, 9}, {9, 9, 9, 9, 9}});
}

TEMPLATE_TEST_CASE("Whole-number heights fill and drain alike in every type", "[flow]", std::int16_t, std::uint32_t,
                   float) {
  each_result<TestType>({{{9, 9, 9, 9, 9}, {9, 2, 2, 2, 5}, {9, 9, 9, 9, 9}}},
                        [](auto const& filled, auto const&, auto const& counts) {
                          CHECK(filled.row(1) == std::vector<TestType>{9, 5, 5, 5, 5});
                          CHECK(counts.row(1) == Counts{1, 6, 9, 12, 15});
                        });
}

TEST_CASE("Counts and sums are wider than the heights and the weights", "[flow]") {
  each_result<std::int16_t>({tabulate<std::int16_t>(1, 40'000, [](int, int c) { return 20'000 - c; })},
                            [](auto const&, auto const&, auto const& counts) { CHECK(counts(0, 39'999) == 40'000); });
  for (auto const& accumulator : accumulators()) {
    CHECK(accumulator.sum({{e, e, flow::no_flow}}, {{16'777'216, 1, 1}}, {})(0, 2) == 16'777'218);
  }
}

TEST_CASE("A flat drains with no epsilon added to its heights", "[flow]") {
  Terrain<float> const terrain{{{9, 9, 9, 9, 9, 9, 9, 9}, {9, 5.00002F, 5, 5, 5, 5, 5, 4}, {9, 9, 9, 9, 9, 9, 9, 9}}};
  each_result(terrain, [&](auto const& filled, auto const&, auto const& counts) {
    CHECK(difference(filled, terrain.heights) == "");
    CHECK(counts(1, 7) == 24);
  });
}

TEST_CASE("An outlet does not flow uphill", "[flow]") {
  each_result<float>({{{9, 9, 9}, {3, 2, 1}, {9, 9, 9}}}, [](auto const&, auto const& directions, auto const& counts) {
    CHECK(directions(1, 2) == flow::no_flow);
    CHECK(counts.row(1) == Counts{3, 6, 9});
  });
}

TEST_CASE("A mask leaves only its own outlets", "[flow]") {
  Terrain<float> terrain{{{9, 9, 9, 9, 9}, {9, 4, 3, 5, 1}, {9, 9, 2, 9, 9}}};
  check_fill(terrain, terrain.heights);
  terrain.outlets = only_outlet(3, 5, 1, 4);
  check_fill(terrain, {{9, 9, 9, 9, 9}, {9, 5, 5, 5, 1}, {9, 9, 5, 9, 9}});
}

TEST_CASE("Water crosses between tiles diagonally, where nodata touches at a corner", "[flow]") {
  for (int const wet_row : {0, 1}) {
    auto const is_wet = [&](int r, int c) { return (r == wet_row) == (c < 128); };
    Terrain<float> terrain{tabulate<float>(2, 256, [&](int r, int c) { return is_wet(r, c) ? 1 : -9; })};
    terrain.nodata = -9;
    terrain.outlets = only_outlet(2, 256, wet_row, 0);
    terrain.heights(wet_row, 0) = 5;
    check_fill(terrain, tabulate<float>(2, 256, [&](int r, int c) { return is_wet(r, c) ? 5 : -9; }));
  }
}

TEST_CASE("A region with no outlet stays as it is, and is reported", "[flow]") {
  Terrain<float> terrain{{{1, 2, missing, 5, 3, 4}}};
  terrain.outlets = only_outlet(1, 6, 0, 0);
  for (auto const& subject : subjects<float>()) {
    require_same(subject.fill(terrain, {}), {terrain.heights, {{0, 3}, {0, 4}, {0, 5}}});
    require_same(subject.route(terrain, {}), {{{flow::no_flow, w, flow::no_data, e, flow::no_flow, w}}, {{0, 4}}});
  }
}

TEST_CASE("A grid may have one cell, or none", "[flow]") {
  each_result<float>({{{5}}}, [](auto const& filled, auto const& directions, auto const& counts) {
    CHECK(filled(0, 0) == 5);
    CHECK(directions(0, 0) == flow::no_flow);
    CHECK(counts(0, 0) == 1);
  });
  each_result<float>({Table<float>(0, 3)},
                     [](auto const&, auto const&, auto const& counts) { CHECK(counts.cells.empty()); });
}

TEST_CASE("A fill treats both zeros as one height, and infinities as heights", "[flow]") {
  constexpr float huge = std::numeric_limits<float>::infinity();
  Terrain<float> terrain{{{-0.0F, -1, 0.0F, -0.0F, -huge, huge, 1, huge}}};
  terrain.outlets = only_outlet(1, 8, 0, 0);
  each_result(terrain, [&](auto const& filled, auto const&, auto const& counts) {
    CHECK(filled.row(0) == std::vector<float>{0, 0, 0, 0, 0, huge, huge, huge});
    CHECK(std::signbit(filled(0, 3)));
    CHECK(counts(0, 0) == 8);
  });
}

TEST_CASE("A river of a million cells, along a row or a column, adds up", "[flow][large]") {
  constexpr int length = 1'000'000;
  for (int const rows : {1, length}) {
    each_result<float>({tabulate<float>(rows, length / rows, [](int r, int c) { return -r - c; })},
                       [&](auto const&, auto const&, auto const& counts) { CHECK(counts.cells.back() == length); });
  }
}

TEST_CASE("A constant 4096 x 4096 grid drains through its one outlet", "[flow][large]") {
  Terrain<std::int16_t> terrain{Table<std::int16_t>(4096, 4096, 5)};
  terrain.outlets = only_outlet(4096, 4096, 4095, 1000);
  each_result(terrain, [](auto const&, auto const&, auto const& counts) { CHECK(counts(4095, 1000) == 4096 * 4096); });
}

TEST_CASE("A flat serpentine between walls drains through its mouth", "[flow][teams]") {
  constexpr int side = 259;
  Terrain<float> terrain{
      tabulate<float>(side, side, [](int r, int c) { return in_serpentine(r, c, side, side) ? 1 : 9; })};
  terrain.heights(1, 0) = 0;
  each_result(terrain, [](auto const&, auto const&, auto const& counts) { CHECK(counts(1, 0) == side * side); });
}

TEST_CASE("Shortcuts along a winding canal of any width change no direction", "[flow][teams]") {
  for (int const width : {1, 3}) {
    int const rows = 121 * width;
    int const columns = 450 / width * width;
    Terrain<float> terrain{tabulate<float>(rows, columns, [&](int r, int c) {
      return in_serpentine(r / width, c / width, rows / width, columns / width) || (r == width && c < width) ? 1 : 9;
    })};
    terrain.outlets = only_outlet(rows, columns, width, 0);
    auto const expected = plain_route(terrain);
    for (auto const& subject : subjects<float>()) {
      INFO(subject.name << ", width " << width);
      Record const seen = record([&] { require_same(subject.route(terrain, {}), expected); });
      if (subject.name == "host teams" || subject.name == "Cuda") CHECK(seen.launched("thalweg::flow::route::hop"));
    }
  }
}

TEST_CASE("A loop in given directions is an error that names one of its cells", "[flow]") {
  check_fault<flow::LoopError>({{e, e, s}, {n, n, w}}, {0, 1});

  // Two cells across a seam of every kernel's tiles, with a tributary.
  Table<std::int8_t> directions(150, 150, flow::no_flow);
  for (int c = 100; c < 128; ++c) directions(70, c) = e;
  directions(70, 128) = w;
  check_fault<flow::LoopError>(directions, {70, 127});
}

TEST_CASE("A loop through many tiles is found", "[flow][teams]") {
  auto const ring = tabulate<std::int8_t>(300, 300, [](int r, int c) {
    return r == 0 && c < 299 ? e : c == 299 && r < 299 ? s : r == 299 && c > 0 ? w : c == 0 ? n : se;
  });
  for (auto const& accumulator : accumulators()) {
    try {
      accumulator.count(ring, {});
      FAIL("nothing was thrown on " << accumulator.name);
    } catch (flow::LoopError const& error) {
      CHECK((error.cell.row % 299 == 0 || error.cell.column % 299 == 0));
    }
  }
}

TEST_CASE("An unknown direction is an error that names its cell", "[flow]") {
  check_fault<flow::DirectionError>({{e, e, e}, {e, e, 8}}, {1, 2});
  check_fault<flow::DirectionError>({{e, -3, e}, {64, e, e}}, {0, 1});
}
