#pragma once

#include <thalweg/flow/accumulate.hpp>
#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/receivers.hpp>
#include <thalweg/flow/route.hpp>

#include "subject.hpp"
#include "support/host_teams.hpp"
#include "support/spaces.hpp"

namespace thalweg::test {

using flow::detail::grid_of;
using flow::detail::input_grid_of;
using flow::detail::Mode;

/// One call's Views and options. The output starts as rubbish, and the input must come back unchanged.
template <class Exec, class Height, class Output>
struct Call {
  Terrain<Height> const& terrain;
  Placed<Height, Exec> input;
  Placed<Output, Exec> output;
  Placed<std::uint8_t, Exec> mask;
  flow::Options<Exec> options;
  Workspace<Exec> workspace;

  Call(Terrain<Height> const& given, Arrangements how)
      : terrain(given),
        input(given.heights, how.input),
        output(Table<Output>(given.heights.rows, given.heights.columns, 77), how.output),
        mask(given.outlets.value_or(Table<std::uint8_t>()), how.output) {
    options.nodata = given.nodata;
    options.nodata_is_wall = given.nodata_is_wall;
    options.wrap = given.heights.wrap;
    if (given.outlets) options.outlets = mask.view();
    for (auto const& [dx, dy] : given.cell_sizes) options.row_cell_sizes.push_back({dx, dy});
    if (given.cell_sizes.size() == 1) options.cell_size = std::exchange(options.row_cell_sizes, {})[0];
  }

  Outcome<Output> finish(flow::Drainage drainage) const {
    REQUIRE(difference(input.table(), terrain.heights) == "");
    return {output.table(), drainage};
  }
};

template <class Height, class Exec>
Subject<Height> public_subject() {
  return {Exec::name(),
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, std::int8_t> const call(terrain, how);
            flow::receivers(Exec(), call.input.view(), call.output.view(), call.options);
            return call.finish({}).table;
          },
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, Height> const call(terrain, how);
            auto const drainage =
                flow::fill(Exec(), call.input.view(), (how.in_place ? call.input : call.output).view(), call.options);
            return how.in_place ? Outcome<Height>{call.input.table(), drainage} : call.finish(drainage);
          },
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, std::int8_t> const call(terrain, how);
            return call.finish(flow::route(Exec(), call.input.view(), call.output.view(), call.options));
          }};
}

template <class Height>
Subject<Height> team_subject() {
  using Exec = Kokkos::DefaultHostExecutionSpace;
  return {"host teams",
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, std::int8_t> call(terrain, how);
            flow::detail::receivers<Mode::team>(Exec(), input_grid_of(call.input.view(), call.options.wrap),
                                                grid_of(call.output.view(), call.options.wrap), call.options,
                                                call.workspace);
            return call.finish({}).table;
          },
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, Height> call(terrain, how);
            return call.finish(flow::detail::fill<Mode::team>(
                Exec(), input_grid_of(call.input.view(), call.options.wrap),
                grid_of(call.output.view(), call.options.wrap), call.options, call.workspace));
          },
          [](Terrain<Height> const& terrain, Arrangements how) {
            Call<Exec, Height, std::int8_t> call(terrain, how);
            return call.finish(flow::detail::route<Mode::team>(
                Exec(), input_grid_of(call.input.view(), call.options.wrap),
                grid_of(call.output.view(), call.options.wrap), call.options, call.workspace));
          }};
}

template <class Height>
std::vector<Subject<Height>> subjects() {
  std::vector<Subject<Height>> all;
  auto const add = [&]<class Exec>(Exec const&) {
    if constexpr (sizeof(Height) <= 8 || thalweg::detail::runs_on_host<Exec>)
      all.push_back(public_subject<Height, Exec>());
  };
  std::apply([&](auto const&... spaces) { (add(spaces), ...); }, Spaces());
  // A GPU build tests those kernels where they belong.
  if constexpr (std::is_floating_point_v<Height> && sizeof(Height) <= 8 &&
                thalweg::detail::runs_on_host<Kokkos::DefaultExecutionSpace>) {
    all.push_back(team_subject<Height>());
  }
  return all;
}

}  // namespace thalweg::test
