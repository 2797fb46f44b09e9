#include <cstdint>
#include <memory>
#include <thalweg/flow.hpp>
#include <thalweg/landscape.hpp>
#include <thalweg/section.hpp>

#include "calls.hpp"

namespace thalweg::test {
namespace {

// Wider than any tile, so that the kernels between tiles run too.
constexpr int rows = 16;
constexpr int columns = 270;

struct Larger {
  KOKKOS_FUNCTION double operator()(double a, double b) const { return a < b ? b : a; }
};

/// Two rows that run in a circle, through every tile.
std::vector<std::int8_t> ring() {
  std::vector<std::int8_t> directions(rows * columns, flow::no_flow);
  for (int column = 0; column < columns; ++column) {
    directions[column] = column + 1 < columns ? 4 : 6;
    directions[columns + column] = column > 0 ? 0 : 2;
  }
  return directions;
}

template <class Work>
void expect_fault(Work const& work) {
  try {
    work();
  } catch (flow::DirectionError const&) {
    return;
  }
  throw std::logic_error("a fault in the directions was not found");
}

}  // namespace

void Calls::add_flow() {
  using namespace flow;
  auto const heights = random_grid<double>(rows, columns, 12);
  auto const weights = random_grid<double>(rows, columns, 5);
  auto const reals = [this] { return grid<double>(rows, columns); };
  auto const integers = [this] { return grid<std::uint32_t>(rows, columns); };
  auto const bytes = [this] { return grid<std::int8_t>(rows, columns); };
  auto const cells = [this] { return Array<Cell*>(copy_of<Cell>({{3, 5}, {9, 260}}), 2); };

  Options<Exec> const by_row{.row_cell_sizes = std::vector<CellSize>(rows, {2, 3}),
                             .nodata = -1,
                             .outlets = random_grid<std::uint8_t>(rows, columns, 2),
                             .wrap = Wrap::both,
                             .sinks = random_grid<std::uint8_t>(rows, columns, 2)};
  for (Options<Exec> const& options : {Options<Exec>{}, by_row}) {
    // `call(options, workspace)` gives the last two arguments.
    auto const add = [&](std::string const& name, auto const& call) {
      all.push_back({"flow::" + name + (options.outlets ? ", with all options" : ""),
                     [=](Kept& kept) { call(options, kept.workspace); }});
    };
    auto const filled = reals(), areas = reals(), slopes = reals();
    auto const directions = bytes(), mask = bytes();
    auto const totals = integers();
    auto const gauges = cells();
    Array<Gauge*> const surveyed(copy_of<Gauge>({{3.2, 5.7, 12}, {9.1, 260.5}}), 2);
    Exec const& on = exec;

    add("receivers", [=, out = bytes()](auto&... last) { receivers(on, heights, out, last...); });
    add("fill", [=](auto&... last) { fill(on, heights, filled, last...); });
    add("route", [=](auto&... last) { route(on, filled, directions, last...); });
    add("accumulate", [=](auto&... last) { accumulate(on, directions, totals, last...); });
    add("accumulate, weighted",
        [=, out = reals()](auto&... last) { accumulate(on, directions, weights, out, last...); });
    add("spread",
        [=, out = reals()](auto&... last) { spread(on, Freeman{}, filled, directions, weights, out, last...); });
    add("flow_angle", [=, out = reals()](auto&... last) { flow_angle(on, filled, directions, out, last...); });
    add("breach", [=, out = reals()](auto&... last) { breach(on, heights, {.reach = 9}, out, last...); });
    add("burn", [=, out = random_grid<double>(rows, columns, 9), ends = Array<int*>(copy_of<int>({2}), 1),
                 line = cells()](auto&... last) { burn(on, line, ends, out, last...); });
    if (options.sinks)
      add("end_in_sinks", [=, out = bytes()](auto&... last) { end_in_sinks(on, filled, out, last...); });
    add("lakes and settle", [=, pits = integers(), labels = integers(), out = reals()](auto&... last) {
      settle(on, heights, pits, lakes(on, heights, pits, labels, last...), 0.5, out, last...);
    });
    all.back().memory = Memory::own;

    add("streams", [=](auto&... last) { streams(on, totals, 3, mask, last...); });
    add("links", [=, out = integers()](auto&... last) { links(on, directions, mask, out, last...); });
    add("strahler_order", [=, out = integers()](auto&... last) { strahler_order(on, directions, mask, out, last...); });
    add("shreve_order", [=, out = integers()](auto&... last) { shreve_order(on, directions, mask, out, last...); });
    add("basins", [=, out = integers()](auto&... last) { basins(on, directions, out, last...); });
    add("watersheds", [=, out = integers()](auto&... last) { watersheds(on, directions, gauges, out, last...); });
    add("snap_to_largest", [=, out = cells()](auto&... last) { snap_to_largest(on, totals, gauges, 2, out, last...); });
    add("snap_to_stream", [=, out = cells()](auto&... last) { snap_to_stream(on, mask, gauges, 2, out, last...); });
    add("length_to_outlet", [=, out = reals()](auto&... last) { length_to_outlet(on, directions, out, last...); });
    add("longest_path", [=, out = reals()](auto&... last) { longest_path(on, directions, out, last...); });
    add("height_above_stream",
        [=, out = reals()](auto&... last) { height_above_stream(on, directions, mask, filled, out, last...); });
    add("drainage_area", [=](auto&... last) { drainage_area(on, directions, areas, last...); });
    add("slope", [=](auto&... last) { slope(on, heights, slopes, last...); });
    add("wetness_index", [=, out = reals()](auto&... last) { wetness_index(on, areas, slopes, 0.1, out, last...); });
    add("snap_gauges",
        [=, out = cells()](auto&... last) { snap_gauges(on, areas, surveyed, {.distance = 9}, out, last...); });
    add("chi", [=, out = reals()](auto&... last) { chi(on, directions, areas, 0.45, out, last...); });
    add("smooth_profiles",
        [=, out = reals()](auto&... last) { smooth_profiles(on, directions, mask, filled, out, last...); });
    add("ksn", [=, out = reals()](auto&... last) { ksn(on, directions, filled, areas, 0.45, out, last...); });
    add("combine_downstream",
        [=, out = reals()](auto&... last) { combine_downstream(on, directions, heights, Larger{}, out, last...); });
    add("carry_upstream",
        [=, out = reals()](auto&... last) { carry_upstream(on, directions, heights, Larger{}, out, last...); });
  }

  Array<std::int8_t**> const loop(copy_of(ring()), rows, columns);
  auto const codes = grid<std::int16_t>(rows, columns);
  auto const found = bytes();
  // What a call leaves after a fault is unspecified, so these are no part of the results.
  Array<double**> const spoilt("spoilt", rows, columns);
  Array<std::int8_t**> const unknown("unknown", rows, columns);
  all.insert(
      all.end(),
      {{"flow::Receivers",
        [=, this](Kept&) { on_own_policy(exec, heights, Receivers(heights, found, Options<Exec>{})); }},
       {"flow::Receivers, with all options",
        [=, this](Kept&) {
          Receivers const functor(heights, found, by_row);
          on_own_policy(exec, heights, functor);
          exec.fence();
        },
        Memory::own},
       {"flow::encode", [=, this](Kept&) { encode(exec, loop, codes, Encoding::esri); }},
       {"flow::decode", [=, this, out = bytes()](Kept&) { decode(exec, codes, out, Encoding::esri); }},
       {"flow::decode, of unknown codes",
        [=, this](Kept&) { expect_fault([&] { decode(exec, codes, unknown, Encoding::ldd); }); }},
       {"flow::accumulate, of a loop",
        [=, this](Kept& kept) { expect_fault([&] { accumulate(exec, loop, weights, spoilt, {}, kept.workspace); }); }},
       {"flow::length_to_outlet, of a loop",
        [=, this](Kept& kept) { expect_fault([&] { length_to_outlet(exec, loop, spoilt, {}, kept.workspace); }); }},
       {"flow::fill, with no workspace", [=, this, out = reals()](Kept&) { fill(exec, heights, out); }, Memory::own}});
}

void Calls::add_landscape() {
  using Model = landscape::Model<double, Exec>;
  using Options = landscape::Options<double, Exec>;
  auto const heights = random_grid<double>(rows, columns, 100);
  Options const every_process{.k = random_grid<double>(rows, columns, 2),
                              .n = 1.5,
                              .uplift = random_grid<double>(rows, columns, 3),
                              .dt = 0.5,
                              .diffusivity = 0.1,
                              .depressions = landscape::route_through,
                              .row_cell_sizes = std::vector<flow::CellSize>(rows, {2, 3})};

  Options const depositing{.n = 1.5,
                           .dt = 2,
                           .diffusivity = 0.1,
                           .deposition = 1,
                           .rain = random_grid<double>(rows, columns, 2),
                           .spread = flow::Quinn{},
                           .wrap = Wrap::east_west};

  for (auto const& choice :
       {std::pair(Options{}, ""), {every_process, ", with every process"}, {depositing, ", with deposition"}}) {
    Options const& options = choice.first;
    auto const add = [&](std::string const& name, Memory memory, auto const& call) {
      all.push_back({"landscape::Model" + name + choice.second, [=](Kept&) { call(); }, memory});
    };
    auto const model = std::make_shared<Model>(exec, heights, options);
    add(", from heights", Memory::own, [=, this] { Model(exec, heights, options); });
    add(", from a seed", Memory::own, [=, this] { Model(exec, rows, columns, 1, options); });
    add("::step", Memory::kept, [=] { model->step(); });
    add("::run", Memory::kept, [=] { model->run(1); });
    if (options.dt == 2) add("::summary", Memory::kept, [=] { static_cast<void>(model->summary()); });
    add("'s stages and fields", Memory::kept, [=, this, out = grid<double>(rows, columns)] {
      model->find_receivers();
      model->accumulate();
      model->uplift();
      model->erode();
      model->diffuse();
      static_cast<void>(model->accumulation());
      static_cast<void>(model->drainage_area());
      transfer(exec, out, model->heights());
    });
  }
}

}  // namespace thalweg::test
