// The distributed calls against the plain loops and one process, on the whole grid.

#include <bit>
#include <cmath>
#include <cstring>

#include "subject.hpp"
#include "support/labels.hpp"
#include "support/real_dems.hpp"
#include "tools/instances.hpp"

using namespace thalweg;
using namespace thalweg::test;

namespace {

/// Each rank has layouts of its own, so neighbours work in different frames.
Manner random_manner(Dice& dice) {
  Manner own;
  Kernels const kernels = dice.one_in(3) ? Kernels::gpu : Kernels::natural;
  for (int rank = 0; rank < rank_count(); ++rank) {
    Manner const drawn{{dice.arrangement(), dice.arrangement(), dice.one_in(3)}, kernels};
    if (rank == own_rank()) own = drawn;
  }
  return own;
}

template <class T>
void require_same_on_ranks(Outcome<T> const& found, Drained<T> const& expected, mpi::Domain const& domain) {
  REQUIRE(difference_on_ranks(found.table, expected.table, domain.rectangle()) == "");
  auto const& undrained = expected.undrained;
  bool const names_first = undrained.empty()
                               ? !found.drainage.example
                               : found.drainage.example == flow::Cell{undrained[0].first, undrained[0].second};
  bool const counts_all = found.drainage.undrained_cells == static_cast<std::int64_t>(undrained.size());
  REQUIRE(first_of_ranks(names_first && counts_all ? "" : "the drainage differs") == "");
}

template <class Height>
void check_pipeline(Terrain<Height> terrain, Split const& split, Manner how) {
  mpi::Domain const domain = domain_of(terrain.heights, split);
  mpi::Rectangle const own = domain.rectangle();
  auto const filled = priority_flood(terrain);
  require_same_on_ranks(fill_part(domain, part_of(terrain, own), how), filled, domain);
  terrain.heights = filled.table;
  auto const routed = plain_route(terrain);
  require_same_on_ranks(route_part(domain, part_of(terrain, own), how), routed, domain);
  auto const counts = count_part(domain, part_of(routed.table, own), how);
  REQUIRE(difference_on_ranks(counts, plain_accumulate(routed.table), own) == "");
}

template <class Height>
void check_random_terrains(int count) {
  for (int seed = 0; seed < count; ++seed) {
    Dice dice((seed * 16 + sizeof(Height)) * 8 + rank_count());
    bool const many_tiles = seed % 40 == 39;
    int const rows = many_tiles ? 420 : random_side(dice);
    int const columns = many_tiles ? 600 : random_side(dice);
    auto terrain = random_terrain<Height>(dice, rows, columns);
    terrain.heights.wrap = dice.wrap();
    Split const split = random_split(dice, rows, columns);
    Manner const how = random_manner(dice);
    INFO("seed " << seed << ": " << rows << " x " << columns);
    if (seed % 4 == 0) {  // with pits, and flats that have no drain
      mpi::Domain const domain = domain_of(terrain.heights, split);
      require_same_on_ranks(route_part(domain, part_of(terrain, domain.rectangle()), how), plain_route(terrain),
                            domain);
    }
    check_pipeline(terrain, split, how);
  }
}

/// One river from (1, 0) that winds across every column strip, `slope` higher for each row.
Terrain<float> serpentine(int rows, int columns, float slope) {
  return {tabulate<float>(rows, columns, [&](int r, int c) {
    if (r == 1 && c == 0) return 0.F;
    return in_serpentine(r, c, rows, columns) ? 1 + slope * static_cast<float>(r) : 1e6F;
  })};
}

template <class Work>
std::int64_t rounds_of(mpi::Domain const& domain, Work const& work) {
  std::int64_t const before = domain.traffic().rounds;
  work();
  return domain.traffic().rounds - before;
}

template <class T>
bool has_same_bits(Table<T> const& part, Table<T> const& whole, mpi::Rectangle const& cells) {
  auto const expected = part_of(whole, cells).cells;
  bool const same = cells.empty() || std::memcmp(part.cells.data(), expected.data(), sizeof(T) * expected.size()) == 0;
  return first_of_ranks(same ? "" : "differs").empty();
}

}  // namespace

TEST_CASE("Float terrains in any rectangles, whose edges may wrap, give the plain loops' results", "[mpi]") {
  check_random_terrains<float>(grids(120));
}

TEST_CASE("Terrains that span 64-bit integers give the plain loops' results", "[mpi]") {
  check_random_terrains<std::int64_t>(grids(30));
}

TEST_CASE("A lake, a flat and a river that wind across the seams many times drain as on one rank", "[mpi]") {
  for (float const slope : {-0.001F, 0.F, 1.F}) {
    for (Kernels const kernels : {Kernels::natural, Kernels::gpu}) {
      check_pipeline(serpentine(71, 150, slope), column_strips(71, 150), {{}, kernels});
    }
  }
}

TEST_CASE("The rounds of fill and accumulation follow the logarithm of the ranks, not a river's length", "[mpi]") {
  auto const rounds_for = [](int rows) {
    auto const terrain = serpentine(rows, 40, -0.001F);
    mpi::Domain const domain = domain_of(terrain.heights, column_strips(rows, 40));
    auto const directions = part_of(stages_alone(terrain).directions, domain.rectangle());
    return std::pair(rounds_of(domain, [&] { fill_part(domain, part_of(terrain, domain.rectangle())); }),
                     rounds_of(domain, [&] { count_part(domain, directions); }));
  };
  auto const [fill, accumulate] = rounds_for(901);
  CHECK(std::pair(fill, accumulate) == rounds_for(5));
  auto const levels = static_cast<int>(std::bit_width(static_cast<unsigned>(rank_count() - 1)));
  CHECK(fill <= 5 + 2 * levels);
  CHECK(accumulate <= 6 + 2 * levels);
}

TEST_CASE("A rim too long for one message fills and accumulates", "[mpi]") {
  Dice dice(5);
  Terrain<float> terrain{tabulate<float>(9000, 14, [&](int, int) { return dice.fraction(); })};
  terrain.outlets.emplace(9000, 14)(4000, 0) = 1;
  check_pipeline(terrain, column_strips(9000, 14), {});
}

TEST_CASE("Weighted sums are exact on whole numbers, right to rounding otherwise, and repeat", "[mpi]") {
  for (int seed = 0; seed < grids(30); ++seed) {
    Dice dice(seed * 8 + rank_count());
    int const rows = random_side(dice);
    int const columns = random_side(dice);
    auto directions = stages_alone(random_terrain<float>(dice, rows, columns)).directions;
    directions.each([&](int r, int c) {  // paths now also end by pointing into nodata and off the grid
      if (dice.one_in(100)) directions(r, c) = flow::no_data;
      if (r == 0 && directions(r, c) == flow::no_flow) directions(r, c) = static_cast<std::int8_t>(1 + dice.below(3));
    });
    bool const whole = seed % 2 == 0;
    auto const weights = tabulate<double>(rows, columns, [&](int, int) {
      return dice.one_in(50) ? NAN : whole ? dice.below(5) - 2 : std::exp(40 * dice.fraction());
    });
    mpi::Domain const domain = domain_of(directions, random_split(dice, rows, columns));
    mpi::Rectangle const own = domain.rectangle();
    Manner const how = random_manner(dice);
    auto const found = sum_part(domain, part_of(directions, own), part_of(weights, own), how);
    auto const again = sum_part(domain, part_of(directions, own), part_of(weights, own), how);
    auto const expected = part_of(plain_accumulate(directions, weights), own);
    int wrong = 0;
    found.each([&](int r, int c) {
      wrong += !(std::abs(found(r, c) - expected(r, c)) <= (whole ? 0 : 1e-13 * expected(r, c)));
    });
    INFO("seed " << seed);
    REQUIRE(first_of_ranks(wrong == 0 ? difference(again, found) : "a sum is wrong") == "");
  }
}

TEST_CASE(
    "The calls label their work, keep to their instance and the host's, and allocate no View with a kept workspace",
    "[mpi]") {
  auto const terrain = serpentine(71, 150, -0.001F);
  mpi::Domain const domain = domain_of(terrain.heights, column_strips(71, 150));
  auto const part = part_of(terrain, domain.rectangle());
  auto const exec = new_instance<THALWEG_EXECUTION_SPACE>();
  auto const pipeline = pipeline_of(exec, domain, part);
  Record const first = record(pipeline);
  Record const again = record(pipeline);
  CHECK(first.launched("thalweg::parts::route::receivers"));
  CHECK(labels_of(first.allocations).contains("thalweg::core::workspace"));
  CHECK(ill_formed(first.kernels) == Labels{});
  CHECK(elsewhere(first.kernels, exec, true) == Labels{});
  CHECK(labels_of(again.allocations) == Labels{});
  CHECK(elsewhere(again.fences, exec, true) == Labels{});
}

TEST_CASE("A grid with no cells is no error", "[mpi]") {
  check_pipeline(Terrain<float>{Table<float>(0, 9)}, column_strips(0, 9), {});
}

// Hidden unless named, as it needs the files.
TEST_CASE("Real elevation models give one process's bits", "[.][real]") {
  Dice dice(rank_count());
  each_real_dem([&](Terrain<float> const& terrain, Table<float> const& reference) {
    Stages const alone = stages_alone(terrain);
    mpi::Domain const domain = domain_of(reference, random_split(dice, reference.rows, reference.columns));
    mpi::Rectangle const own = domain.rectangle();
    auto part = part_of(terrain, own);
    part.heights = fill_part(domain, part).table;
    auto const directions = route_part(domain, part).table;
    CHECK(difference_on_ranks(part.heights, reference, own) == "");
    CHECK(has_same_bits(part.heights, alone.filled, own));
    CHECK(has_same_bits(directions, alone.directions, own));
    CHECK(has_same_bits(count_part(domain, directions), alone.counts, own));
  });
}
