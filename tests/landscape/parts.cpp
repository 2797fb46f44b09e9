// The solver, the random start, the upstream walk and diffusion alone. The last two run in the GPU's way on a host too.

#include <numeric>
#include <thalweg/landscape/detail/diffusion.hpp>
#include <thalweg/landscape/detail/slope_laws.hpp>
#include <thalweg/landscape/detail/start.hpp>
#include <thalweg/landscape/detail/upstream.hpp>

#include "reference.hpp"
#include "support/catch.hpp"
#include "support/host_teams.hpp"
#include "support/random_terrain.hpp"
#include "support/spaces.hpp"

using namespace thalweg::test;
namespace inner = thalweg::landscape::detail;

namespace {

/// Adds one more than the receiver's depth, so a visit that is early, repeated or missed shows.
struct AddDepth {
  int* depths;

  KOKKOS_FUNCTION void operator()(std::uint32_t cell, std::uint32_t receiver) const {
    depths[cell] += 1 + depths[receiver];
  }
  void operator()(std::uint32_t const* cells, std::uint32_t const* receivers, int count) const {
    for (int i = count - 1; i >= 0; --i) (*this)(cells[i], receivers[i]);
  }
  KOKKOS_FUNCTION void expect(std::uint32_t /*cell*/) const {}
};

/// Returns the number of rounds.
template <inner::Mode M, class Exec>
int check_walk(Table<std::int8_t> const& directions) {
  int const rows = directions.rows;
  int const columns = directions.columns;
  Table<int> expected(rows, columns);
  auto order = donors_first(directions);
  std::ranges::reverse(order);
  for (auto const& [r, c] : order) {
    auto const next = receiver_of(directions, r, c);
    if (directions(r, c) != -2) expected(r, c) = 1 + (next ? expected(next->first, next->second) : 0);
  }

  Placed<std::int8_t, Exec> const padded(tabulate<std::int8_t>(
      rows + 4, columns, [&](int r, int c) { return directions.contains(r - 2, c) ? directions(r - 2, c) : -2; }));
  std::int8_t const* const first = padded.view().data() + 2 * columns;
  Placed<int, Exec> const depths({rows, columns});
  thalweg::Workspace<Exec> workspace;
  auto const walk = thalweg::detail::carve(Exec(), workspace, [&](thalweg::detail::Arena& arena) {
    return inner::UpstreamWalk<M>::take(Exec(), arena, {first, columns, 1, rows, columns, directions.wrap});
  });
  walk.find_donors(Exec());
  int const rounds = walk.run(Exec(), "walk", AddDepth{depths.view().data()});
  CHECK(difference(depths.table(), expected) == "");
  return rounds;
}

/// The most rounds that any way of walking takes.
template <class Exec>
int check_walks(Table<std::int8_t> const& directions) {
  int rounds = check_walk<inner::Mode::team, Exec>(directions);
  if constexpr (thalweg::detail::runs_on_host<Exec>) {
    rounds = std::max(rounds, check_walk<inner::Mode::solo, Exec>(directions));
  }
  return rounds;
}

}  // namespace

TEMPLATE_TEST_CASE("The solver is accurate for any exponent and any stiffness", "[landscape]", float, double) {
  Dice dice(1);
  auto const between = [&](double low, double high) {
    return static_cast<TestType>(low * std::pow(high / low, dice.fraction()));
  };
  double worst = 0;
  for (int i = 0; i < 2000; ++i) {
    TestType const n = between(0.02, 50);
    TestType const drop = between(1e-8, 1e5);
    TestType const factor = between(1e-20, 1e20);
    auto const exact = static_cast<double>(bisect<long double>(drop, factor, n, 64));
    worst = std::max(worst, std::abs(inner::PowerLaw<TestType>{n}(drop, factor) - exact) / drop);
    if (std::isnan(inner::PowerLaw<TestType>{n}(drop, INFINITY))) worst = INFINITY;
  }
  CHECK(worst < 50 * std::numeric_limits<TestType>::epsilon());
}

TEMPLATE_LIST_TEST_CASE("A seed gives one uniform terrain on every backend", "[landscape]", Spaces) {
  auto const terrain = []<class Real>(Real /*type*/, std::uint64_t seed) {
    auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(),
                                                          inner::random_heights<Real>(TestType(), 102, 202, seed));
    return tabulate<double>(102, 202, [&](int r, int c) { return host(r, c); });
  };
  auto const heights = terrain(0.0, 0);
  // Seed 0 is SplitMix64's stream from state 0, in the order of the cells.
  CHECK(inner::RandomHeights<double>::mix(0x9E3779B97F4A7C15U) == 0xE220A8397B1DCDAFU);
  std::array<int, 10> tenths{};
  CHECK(difference(heights, tabulate<double>(102, 202, [&](int r, int c) {
                     if (r % 101 == 0 || c % 201 == 0) return 0.0;
                     ++tenths.at(static_cast<int>(10 * heights(r, c)));
                     auto const bits = inner::RandomHeights<double>::mix((r * 202 + c + 1) * 0x9E3779B97F4A7C15U);
                     return static_cast<double>(bits >> 11U | 1U) * 0x1p-53;
                   })) == "");
  for (int const count : tenths) CHECK(std::abs(count - 2000) < 170);
  CHECK(largest_gap(terrain(0.0F, 0), heights) < 1e-7);
  CHECK(largest_gap(terrain(0.0, 1), heights) > 0.9);
}

TEMPLATE_LIST_TEST_CASE("The walk visits each cell once, after its receiver", "[landscape][teams]", Spaces) {
  for (int seed = 0; seed < 25; ++seed) {
    INFO("seed " << seed);
    Dice dice(seed);
    int const rows = random_side(dice);
    auto terrain = random_terrain<double>(dice, rows, random_side(dice));
    terrain.heights.wrap = dice.wrap();
    check_walks<TestType>(plain_receivers(terrain));
  }
}

TEMPLATE_LIST_TEST_CASE("The walk shares out one large basin, and takes long rivers in few rounds", "[landscape]",
                        Spaces) {
  Terrain<double> const cone{tabulate<double>(301, 301, [](int r, int c) { return std::hypot(r - 150, c - 150); })};
  CHECK(check_walks<TestType>(plain_receivers(cone)) > 1);

  int const rounds = check_walks<TestType>(tabulate<std::int8_t>(1, 5000, [](int, int c) { return c == 0 ? -1 : 0; }));
  CHECK(rounds < 50);
}

TEMPLATE_LIST_TEST_CASE("A front too wide for a team's memory loses no cell", "[landscape][teams]", Spaces) {
  // Nearly all cells in and around one tile flow to a few roots in it, so they are one level.
  auto const toward_root = [](int place, int first, int last) {
    return (place < first + 2 ? first : place > last - 2 ? last : first + (place - first + 1) / 3 * 3) - place;
  };
  auto const directions = tabulate<std::int8_t>(66, 130, [&](int r, int c) {
    if (r < 31 || r > 64 || c < 63 || c > 128) return -2;
    for (int k = 0; k < 8; ++k) {
      if (southward[k] == toward_root(r, 32, 63) && eastward[k] == toward_root(c, 64, 127)) return k;
    }
    return -1;
  });
  CHECK(check_walks<TestType>(directions) == 2);
  CHECK(check_walks<TestType>(Table<std::int8_t>(40, 70, -1)) == 2);
}

TEMPLATE_LIST_TEST_CASE("Diffusion by stretches matches plain loops", "[landscape][teams]", Spaces) {
  for (auto const& [rows, columns] : {std::pair(1, 1), {1, 1100}, {33, 2}, {32, 64}, {100, 130}, {1025, 3}}) {
    for (int seed = 0; seed < 4; ++seed) {
      INFO(rows << " x " << columns << ", seed " << seed);
      Dice dice(seed + columns);
      Problem problem;
      problem.diffusivity.number = seed < 2 ? 0.3 : 500;
      auto& start = problem.terrain.heights = random_relief(dice, rows, columns);
      start.wrap = static_cast<thalweg::Wrap>(seed);
      for (double& height : start.cells) height = dice.one_in(300) ? NAN : height;
      Outcome expected{
          start, {}, tabulate<std::uint8_t>(rows, columns, [&](int, int) { return dice.one_in(200); }), {}, {}};
      Placed<double, TestType> const varying(random_relief(dice, rows, columns));
      thalweg::landscape::Options<double, TestType> options{
          .dt = 1, .diffusivity = problem.diffusivity.number, .wrap = start.wrap};
      if (seed == 1) {
        problem.diffusivity.table = varying.table();
        options.diffusivity = varying.view();
      }

      Placed<double, TestType> const heights(start);
      Placed<std::uint8_t, TestType> const fixed(expected.fixed);
      thalweg::Workspace<TestType> workspace;
      inner::Diffusion<double, TestType, inner::Mode::team>(TestType(), options, rows)
          .apply(TestType(), inner::Field<std::uint8_t, TestType>(fixed.view().data(), rows, columns),
                 inner::Field<double, TestType>(heights.view().data(), rows, columns), workspace);
      plain_diffusion(problem, expected, true);
      plain_diffusion(problem, expected, false);
      CHECK(largest_gap(heights.table(), expected.heights) < 1e-12);
    }
  }
}
