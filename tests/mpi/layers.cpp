// The distributed layers against the plain loops, and the profiles against one process.

#include <thalweg/mpi.hpp>

#include "layers/operators.hpp"
#include "layers/subject.hpp"
#include "ranks.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

using Exec = THALWEG_EXECUTION_SPACE;

/// This rank's part of some directions. Each grid gets a layout of the rank's own, and each output starts as rubbish.
struct Shared {
  Codes codes;
  mpi::Domain domain;
  Dice layouts;
  Placed<std::int8_t, Exec> directions = place(codes);
  flow::Options<Exec> options{.wrap = codes.wrap};

  Shared(Codes const& whole, Dice& dice)
      : codes(whole),
        domain(MPI_COMM_WORLD, {whole.rows, whole.columns}, random_split(dice, whole.rows, whole.columns)[own_rank()]),
        layouts(dice.below(1000) + own_rank()) {}

  template <class T>
  Placed<T, Exec> place(Table<T> const& whole) {
    return Placed<T, Exec>(part_of(whole, domain.rectangle()), layouts.arrangement());
  }

  template <class T, class Call>
  Table<T> result_of(Call const& call, T rubbish = T{77}) {
    auto const output = place(Table<T>(codes.rows, codes.columns, rubbish));
    call(output.view());
    return output.table();
  }

  template <class T, class Call>
  std::string difference_from(Table<T> const& expected, Call const& call) {
    return difference_on_ranks(result_of<T>(call), expected, domain.rectangle());
  }

  template <class Call>
  std::string difference_beyond_rounding(Table<double> const& expected, Call const& call) {
    return first_of_ranks(difference_beyond(1e-12, result_of<double>(call), part_of(expected, domain.rectangle())));
  }

  template <class T>
  bool is_part_of(Table<T> const& found, Table<T> const& expected) const {
    return first_of_ranks(found.cells == part_of(expected, domain.rectangle()).cells ? "" : "differs").empty();
  }
};

template <class Check>
void on_random_rivers(int count, Check const& check) {
  for (int seed = 0; seed < grids(count); ++seed) {
    Dice dice(seed * 8 + rank_count());
    int const rows = seed % 20 == 19 ? 400 : random_side(dice);
    int const columns = seed % 20 == 19 ? 330 : random_side(dice);
    INFO("seed " << seed << ": " << rows << " x " << columns);
    Shared shared(seed % 7 == 5   ? one_long_river(rows, columns)
                  : seed % 7 == 6 ? random_spanning_tree(dice, rows, columns)
                                  : random_directions(dice, rows, columns),
                  dice);
    check(shared, dice);
  }
}

Marks random_streams(Codes const& codes, Dice& dice) {
  auto const counts = plain_accumulate(codes);
  int const least = 1 + dice.below(6);
  int const rarity = dice.one_in(2) ? 30 : 100'000;
  return tabulate<std::uint8_t>(codes.rows, codes.columns,
                                [&](int r, int c) { return counts(r, c) >= least && !dice.one_in(rarity); });
}

template <class T>
Table<T> blank_on_nodata(Table<T> values, Codes const& codes) {
  values.each([&](int r, int c) { values(r, c) = codes(r, c) == flow::no_data ? T{} : values(r, c); });
  return values;
}

}  // namespace

TEST_CASE("Operators with no identity, and no order, combine across ranks as in the plain loops", "[mpi]") {
  on_random_rivers(60, [](Shared& shared, Dice& dice) {
    Codes const& codes = shared.codes;
    auto const maps = tabulate<Affine>(codes.rows, codes.columns, [&](int, int) {
      return Affine{2U * dice.below(1 << 30) + 1, 1U * dice.below(1 << 30)};
    });
    auto composed = blank_on_nodata(maps, codes);
    going_up(codes, [&](int r, int c, int nr, int nc) { composed(r, c) = Compose{}(maps(r, c), composed(nr, nc)); });
    auto const carried = shared.place(maps);
    mpi::carry_upstream(Exec(), shared.domain, shared.directions.view(), carried.view(), Compose{}, carried.view(),
                        shared.options);
    REQUIRE(shared.is_part_of(carried.table(), composed));

    auto const cells =
        tabulate<Box>(codes.rows, codes.columns, [](int r, int c) { return Box{r + 5, c + 5, r + 5, c + 5}; });
    auto boxes = blank_on_nodata(cells, codes);
    going_down(codes, [&](int r, int c, int nr, int nc) { boxes(nr, nc) = Enclose{}(boxes(nr, nc), boxes(r, c)); });
    auto const enclose = [&](auto const& out) {
      mpi::combine_downstream(Exec(), shared.domain, shared.directions.view(), shared.place(cells).view(), Enclose{},
                              out, shared.options);
    };
    REQUIRE(shared.is_part_of(shared.result_of(enclose, Box{7, 7, 7, 7}), boxes));
  });
}

TEST_CASE("Basins, watersheds, links and orders across ranks are those of the plain loops", "[mpi]") {
  on_random_rivers(40, [](Shared& shared, Dice& dice) {
    auto const directions = shared.directions.view();
    mpi::Domain const& domain = shared.domain;
    auto const& options = shared.options;
    std::int64_t count = 0;
    auto const basins = plain_basins(shared.codes);
    REQUIRE(shared.difference_from(
                basins, [&](auto const& out) { count = mpi::basins(Exec(), domain, directions, out, options); }) == "");
    REQUIRE(count == std::ranges::max(basins.cells));

    std::vector<RowAndColumn> points;
    for (int tries = dice.below(50); tries > 0; --tries) {
      int const row = dice.below(basins.rows);
      if (int const column = dice.below(basins.columns); basins(row, column) != 0) points.emplace_back(row, column);
    }
    REQUIRE(shared.difference_from(plain_watersheds(shared.codes, points), [&](auto const& out) {
      mpi::watersheds(Exec(), domain, directions, Layers<Exec>::upload(points), out, options);
    }) == "");

    Marks const marks = random_streams(shared.codes, dice);
    auto const streams = shared.place(marks);
    PlainNetwork const expected = plain_network(shared.codes, marks);
    REQUIRE(shared.difference_from(expected.links, [&](auto const& out) {
      count = mpi::links(Exec(), domain, directions, streams.view(), out, options);
    }) == "");
    REQUIRE(count == std::ranges::max(expected.links.cells));
    REQUIRE(shared.difference_from(expected.strahler, [&](auto const& out) {
      mpi::strahler_order(Exec(), domain, directions, streams.view(), out, options);
    }) == "");
    REQUIRE(shared.difference_from(expected.shreve, [&](auto const& out) {
      mpi::shreve_order(Exec(), domain, directions, streams.view(), out, options);
    }) == "");
  });
}

TEST_CASE("Lengths, heights above streams, slopes and profiles across ranks are those of one process", "[mpi]") {
  on_random_rivers(30, [](Shared& shared, Dice& dice) {
    Codes const& codes = shared.codes;
    mpi::Domain const& domain = shared.domain;
    auto const directions = shared.directions.view();
    Layers<Exec> alone(codes);
    alone.options.nodata = -9999;
    Sizes const sizes = choose_sizes(dice, codes.rows, alone.options);
    auto options = alone.options;
    if (auto& own = options.row_cell_sizes; !own.empty())
      own = {own.begin() + domain.rectangle().top, own.begin() + domain.rectangle().top + domain.rectangle().rows};

    auto const lengths = plain_lengths(codes, sizes);
    REQUIRE(shared.difference_beyond_rounding(lengths.first, [&](auto const& out) {
      mpi::length_to_outlet(Exec(), domain, directions, out, options);
    }) == "");
    auto const longest =
        shared.result_of<double>([&](auto const& out) { mpi::longest_path(Exec(), domain, directions, out, options); });
    auto const from_source = [&](Table<double> above) {  // a longest path is a difference of such lengths
      auto const below = part_of(lengths.first, domain.rectangle());
      above.each([&](int r, int c) { above(r, c) += below(r, c); });
      return above;
    };
    REQUIRE(first_of_ranks(difference_beyond(1e-12, from_source(longest),
                                             from_source(part_of(lengths.second, domain.rectangle())))) == "");

    auto const surface = tabulate<float>(codes.rows, codes.columns,
                                         [&](int, int) { return dice.one_in(40) ? -9999 : 1 + dice.below(3); });
    auto const counts = plain_accumulate(codes, Table<double>(codes.rows, codes.columns, 1));
    Marks const marks = random_streams(codes, dice);
    auto const heights = shared.place(surface);
    auto const areas = shared.place(counts);
    auto const streams = shared.place(marks);
    REQUIRE(shared.difference_from(alone.hand(marks, surface), [&](auto const& out) {
      mpi::height_above_stream(Exec(), domain, directions, streams.view(), heights.view(), out, options);
    }) == "");
    REQUIRE(shared.difference_from(alone.slope(surface), [&](auto const& out) {
      mpi::slope(Exec(), domain, heights.view(), out, options);
    }) == "");

    auto const whole = alone.placed.view();
    auto const chis = alone.result_of<double>(
        [&](auto const& out) { flow::chi(Exec(), whole, alone.place(counts).view(), 0.4, out, alone.options); });
    REQUIRE(shared.difference_beyond_rounding(chis, [&](auto const& out) {
      mpi::chi(Exec(), domain, directions, areas.view(), 0.4, out, options);
    }) == "");
    auto const profiles = alone.result_of<double>([&](auto const& out) {
      flow::smooth_profiles(Exec(), whole, alone.place(marks).view(), alone.place(surface).view(), out, alone.options);
    });
    REQUIRE(shared.difference_beyond_rounding(profiles, [&](auto const& out) {
      mpi::smooth_profiles(Exec(), domain, directions, streams.view(), heights.view(), out, options);
    }) == "");
    auto const steepness = alone.result_of<double>([&](auto const& out) {
      flow::ksn(Exec(), whole, alone.place(surface).view(), alone.place(counts).view(), 0.4, out, alone.options);
    });
    REQUIRE(shared.difference_from(steepness, [&](auto const& out) {
      mpi::ksn(Exec(), domain, directions, heights.view(), areas.view(), 0.4, out, options);
    }) == "");
  });
}

TEST_CASE("A loop stops every rank's layer and is named, also round an edge that wraps", "[mpi]") {
  Codes round_the_globe(3, 40, east);
  round_the_globe.wrap = Wrap::east_west;
  Dice dice(rank_count());
  for (Codes const& codes : {with_loop(2, 2), with_loop(150, 170), round_the_globe}) {
    Shared shared(codes, dice);
    auto const lengths = shared.place(Table<double>(codes.rows, codes.columns));
    auto const orders = shared.place(Table<int>(codes.rows, codes.columns));
    auto const streams = shared.place(Marks(codes.rows, codes.columns, 1));
    auto const names_loop = [&](auto const& work) {
      try {
        work();
      } catch (flow::LoopError const& error) {
        return is_same_on_all_ranks(error.what()) && (codes.wrap != Wrap::none || is_on_loop(codes, error.cell));
      }
      return false;
    };
    CHECK(names_loop([&] {
      mpi::length_to_outlet(Exec(), shared.domain, shared.directions.view(), lengths.view(), shared.options);
    }));
    CHECK(names_loop([&] {
      mpi::strahler_order(Exec(), shared.domain, shared.directions.view(), streams.view(), orders.view(),
                          shared.options);
    }));
  }
}

TEST_CASE("A stray point, too many labels and edges that wrap on one rank alone are refused on all", "[mpi]") {
  Dice dice(rank_count());
  Codes codes(20, 30, flow::no_flow);
  codes(17, 3) = flow::no_data;
  Shared shared(codes, dice);
  auto const labels = shared.place(Table<int>(20, 30));
  auto const watershed_of = [&](RowAndColumn point) {
    return message_of([&] {
      mpi::watersheds(Exec(), shared.domain, shared.directions.view(), Layers<Exec>::upload({{1, 1}, point}),
                      labels.view(), shared.options);
    });
  };
  CHECK_THAT(watershed_of({17, 3}), ContainsSubstring("mpi::watersheds: point 1, at row 17, column 3, is on nodata"));
  CHECK_THAT(watershed_of({20, 3}), ContainsSubstring("is outside the grid of 20 x 30"));
  auto const bytes = shared.place(Marks(20, 30));
  CHECK_THAT(
      message_of([&] { mpi::basins(Exec(), shared.domain, shared.directions.view(), bytes.view(), shared.options); }),
      ContainsSubstring("there are 599 basins, but the type of labels ends at 255"));

  if (rank_count() == 1) return;
  mpi::Domain const strips(MPI_COMM_WORLD, {20, 30}, column_strips(20, 30)[own_rank()]);
  Placed<std::int8_t, Exec> const own(part_of(codes, strips.rectangle()));
  Placed<int, Exec> const numbers(part_of(Table<int>(20, 30), strips.rectangle()));
  flow::Options<Exec> const options{.wrap = own_rank() == 1 ? Wrap::both : Wrap::none};
  CHECK_THAT(message_of([&] { mpi::basins(Exec(), strips, own.view(), numbers.view(), options); }),
             ContainsSubstring("wrapping both ways, but rank 0's has"));
}
