// The Model's interface, and the Models that the other tests use.

#include <cstring>
#include <list>
#include <thalweg/landscape.hpp>

#include "problem.hpp"
#include "support/catch.hpp"

namespace thalweg::test {
namespace {

using Exec = THALWEG_EXECUTION_SPACE;
using Model = landscape::Model<double, Exec>;
using Options = landscape::Options<double, Exec>;

template <class T, class View>
Table<T> table_of(View const& view) {
  Kokkos::View<typename View::non_const_data_type, Kokkos::LayoutRight, Kokkos::HostSpace> const host(
      "host", view.extent(0), view.extent(1));
  Kokkos::deep_copy(host, view);
  return tabulate<T>(view.extent_int(0), view.extent_int(1), [&](int r, int c) { return host(r, c); });
}

template <class Real>
Outcome evolve_in(Problem const& problem, int steps) {
  std::list<Placed<Real, Exec>> placed;
  auto const place = [&](Table<double> const& table) {
    return placed.emplace_back(tabulate<Real>(table.rows, table.columns, table), problem.arrangement).view();
  };
  using Parameter = landscape::Parameter<Real, Exec::memory_space>;
  auto const parameter = [&](Quantity const& given) {
    return given.table ? Parameter(place(*given.table)) : Parameter(given.number);
  };

  auto const& terrain = problem.terrain;
  landscape::Options<Real, Exec> options{.k = parameter(problem.k),
                                         .m = problem.m,
                                         .n = problem.n,
                                         .uplift = parameter(problem.uplift),
                                         .dt = problem.dt,
                                         .diffusivity = parameter(problem.diffusivity),
                                         .deposition = parameter(problem.deposition),
                                         .rain = parameter(problem.rain),
                                         .keeps_budget = true,
                                         .nodata = terrain.nodata,
                                         .nodata_is_wall = terrain.nodata_is_wall,
                                         .wrap = terrain.heights.wrap};
  if constexpr (std::is_same_v<Real, double>) {
    if (problem.spreads) options.spread = flow::Quinn{};
  }
  if (problem.has_lakes) options.depressions = landscape::route_through;
  std::vector<flow::CellSize> sizes;
  sizes.reserve(terrain.cell_sizes.size());
  for (auto const& [dx, dy] : terrain.cell_sizes) sizes.push_back({dx, dy});
  options.cell_size = sizes.front();
  if (sizes.size() > 1) options.row_cell_sizes = sizes;
  Placed<std::uint8_t, Exec> const mask(terrain.outlets.value_or(Table<std::uint8_t>(1, 1)), problem.arrangement);
  if (terrain.outlets) options.fixed = mask.view();

  landscape::Model<Real, Exec> model(Exec(), place(terrain.heights), options);
  model.run(steps);
  return {table_of<double>(model.heights()),
          table_of<std::int8_t>(model.directions()),
          table_of<std::uint8_t>(model.fixed()),
          table_of<double>(model.accumulation()),
          table_of<double>(model.drainage_area()),
          table_of<double>(model.erosion_rate()),
          table_of<double>(model.sediment_flux()),
          table_of<double>(model.sediment_thickness()),
          model.summary()};
}

Options every_process() { return {.diffusivity = 1e-4, .depressions = landscape::route_through}; }

template <class AnyModel>
Table<double> heights_of(AnyModel const& model) {
  return table_of<double>(model.heights());
}

}  // namespace

Outcome evolve(Problem const& problem, int steps) { return evolve_in<double>(problem, steps); }
Outcome evolve_in_float(Problem const& problem, int steps) { return evolve_in<float>(problem, steps); }

Table<double> evolve_by_default(Table<double> const& heights, int steps) {
  Model model(Exec(), Placed<double, Exec>(heights).view());
  model.run(steps);
  return heights_of(model);
}

TEST_CASE("A step is its five stages, and a run goes on from its heights alone", "[landscape]") {
  for (Options const& options :
       {Options{}, every_process(), Options{.diffusivity = 1e-4, .deposition = 1, .wrap = Wrap::east_west}}) {
    Model whole(Exec(), 70, 300, 5, options);
    whole.run(6);

    Model staged(Exec(), 70, 300, 5, options);
    staged.run(3);
    staged.find_receivers();
    staged.accumulate();
    staged.uplift();
    staged.erode();
    staged.diffuse();
    auto const before = heights_of(staged);
    Model continued(Exec(), staged.heights(), options);
    continued.run(2);
    CHECK(difference(heights_of(continued), heights_of(whole)) == "");
    CHECK(difference(heights_of(staged), before) == "");
  }
}

#if defined(KOKKOS_ENABLE_SERIAL) && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
TEST_CASE("The heights do not depend on the number of threads", "[landscape]") {
  auto const run = []<class Space>(Space const& exec, double deposition) {
    Model::Field<std::uint8_t> const outlet("outlet", 150, 400);
    outlet(0, 200) = 1;
    landscape::Model<double, Space> model(exec, 150, 400, 3,
                                          {.diffusivity = 1e-5,
                                           .depressions = landscape::route_through,
                                           .deposition = deposition,
                                           .keeps_budget = true,
                                           .fixed = outlet});
    model.run(4);
    return std::pair(heights_of(model).cells, model.summary().eroded);
  };
  for (double const deposition : {0, 1}) CHECK((run(Exec(), deposition) == run(Kokkos::Serial(), deposition)));
}
#endif

TEST_CASE("No deposition, even rain and a budget change no bit", "[landscape]") {
  Model plain(Exec(), 40, 50, 2);
  Model spelled(Exec(), 40, 50, 2, {.deposition = 0, .rain = 1, .keeps_budget = true});
  plain.run(5);
  spelled.run(5);
  CHECK(difference(heights_of(spelled), heights_of(plain)) == "");
  CHECK_THAT(message_of<std::logic_error>([&] { std::ignore = plain.summary(); }), ContainsSubstring("keeps_budget"));
}

TEST_CASE("Only the chosen sides are fixed, and start at 0", "[landscape]") {
  Model const model(Exec(), 3, 4, 1, {.fixed_sides = {.south = true, .west = true}, .wrap = Wrap::east_west});
  Table<int> const fixed{{0, 0, 0, 0}, {0, 0, 0, 0}, {1, 1, 1, 1}};
  CHECK(difference(table_of<int>(model.fixed()), fixed) == "");
  auto const heights = heights_of(model);
  CHECK(difference(tabulate<int>(3, 4, [&](int r, int c) { return heights(r, c) == 0; }), fixed) == "");
}

TEST_CASE("Rain may change between steps, and is refused once it is negative", "[landscape]") {
  Model::Field<double> const rain("rain", 3, 3);
  Model model(Exec(), 3, 3, 1, {.deposition = 1, .rain = rain});
  Kokkos::deep_copy(rain, 4);
  model.step();
  CHECK(table_of<double>(model.drainage_area())(1, 1) == 4);
  auto const before = heights_of(model);
  Kokkos::deep_copy(rain, -1);
  CHECK_THAT(message_of([&] { model.step(); }), ContainsSubstring("rain is -1 at row 0, column 0"));
  CHECK(difference(heights_of(model), before) == "");
}

TEST_CASE("A second erosion finds the lakes anew", "[landscape]") {
  Model twice(Exec(), 20, 30, 1, {.uplift = 0, .deposition = 1});
  Model stepped(Exec(), 20, 30, 1, {.uplift = 0, .deposition = 1});
  twice.erode();
  twice.erode();
  stepped.run(2);
  CHECK(difference(heights_of(twice), heights_of(stepped)) == "");
}

TEST_CASE("A callback sees each step, may change the fields, and may end the run", "[landscape]") {
  Model::Field<double> const uplift("uplift", 3, 3);
  Model model(Exec(), Model::Field<std::int16_t>("heights", 3, 3), {.k = 0, .uplift = uplift, .dt = 2});
  std::vector<double> centre;
  model.run(10, [&](Model& now) {
    centre.push_back(heights_of(now)(1, 1));
    Kokkos::deep_copy(uplift, static_cast<double>(now.steps_taken()));
    if (now.steps_taken() == 3) Kokkos::deep_copy(now.heights(), 100);
    return now.time() < 8;
  });
  CHECK(centre == std::vector<double>{0, 2, 6, 106});
  CHECK(model.steps_taken() == 4);
  CHECK(message_of([&] { model.run(-1); }) == "landscape::Model::run: steps is -1; it must not be negative");
}

TEST_CASE("What cannot be stepped is refused, with its numbers", "[landscape]") {
  auto const refusal = [](Options const& options) {
    return message_of([&] { Model(Exec(), 4, 5, 1, options); }).substr(std::strlen("landscape::Model: "));
  };
  CHECK(refusal({.k = -1}) == "k is -1; it must be finite and not negative");
  CHECK(refusal({.k = INFINITY}) == "k is inf; it must be finite and not negative");
  CHECK(refusal({.m = NAN}) == "m is nan; it must be finite");
  CHECK(refusal({.n = 0}) == "n is 0; it must be finite and above 0");
  CHECK(refusal({.n = NAN}) == "n is nan; it must be finite and above 0");
  CHECK(refusal({.uplift = NAN}) == "uplift is nan; it must be finite");
  CHECK(refusal({.uplift = 1e300, .dt = 1e300}) == "uplift times dt is inf; it must be finite");
  CHECK(refusal({.dt = -2}) == "dt is -2; it must be finite and not negative");
  CHECK(refusal({.dt = INFINITY}) == "dt is inf; it must be finite and not negative");
  CHECK(refusal({.diffusivity = -0.5}) == "diffusivity is -0.5; it must be finite and not negative");
  CHECK(refusal({.deposition = -1}) == "deposition is -1; it must be finite and not negative");
  CHECK(refusal({.rain = -2}) == "rain is -2; it must be finite and not negative");
  CHECK(refusal({.cell_size = {0, 2}}) == "a cell size is 0 x 2; it must be positive and finite");
  CHECK(refusal({.row_cell_sizes = {{1, 1}}}) == "there are 1 row cell sizes, heights is 4 x 5");

  Table<double> values(4, 5, 1);
  values(2, 3) = -7;
  values(3, 0) = NAN;
  Placed<double, Exec> const faulty(values, Arrangement::by_columns);
  CHECK(refusal({.k = faulty.view()}) == "k is -7 at row 2, column 3; it must be finite and not negative");
  CHECK(refusal({.uplift = faulty.view()}) == "uplift is nan at row 3, column 0; it must be finite");
  Placed<double, Exec> const vast({4, 5, 1e300});
  CHECK(refusal({.uplift = vast.view(), .dt = 1e9}) == "uplift times dt is inf at row 0, column 0; it must be finite");
  CHECK_THAT(refusal({.diffusivity = faulty.view()}), ContainsSubstring("diffusivity is -7 at row 2, column 3"));
  CHECK(refusal({.k = Model::Field<double>("k", 5, 4)}) == "k is 5 x 4, heights is 4 x 5");
  CHECK(refusal({.uplift = Model::Field<double>()}) == "uplift is 0 x 0, heights is 4 x 5");
  CHECK(refusal({.fixed = Model::Field<bool>("fixed", 4, 4)}) == "fixed is 4 x 4, heights is 4 x 5");
  CHECK(refusal({.fixed = Model::Field<bool>("fixed", 4, 5)}) ==
        "none of the 4 x 5 cells is fixed, so the land has no base level");

  CHECK_THAT(message_of([] { Model(Exec(), -3, 5, 1); }), ContainsSubstring("the grid is -3 x 5"));
  CHECK_THAT(message_of([] { Model(Exec(), 65536, 65536, 1); }), ContainsSubstring("1 to 4294967295 cells"));
  CHECK_THAT(message_of([] { evolve({{{{1, INFINITY}}}}); }), ContainsSubstring("height is inf at row 0, column 1"));
  CHECK_THAT(message_of([] { evolve({{{{NAN, NAN}}}}); }), ContainsSubstring("none of the 1 x 2 cells is fixed"));
  CHECK_THAT(message_of([] { evolve_in_float({.terrain = {{{1, 2}}}, .k = {1e60}}); }), ContainsSubstring("k is inf"));
}

}  // namespace thalweg::test
