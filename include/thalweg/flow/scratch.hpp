#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "accumulate.hpp"
#include "fill.hpp"
#include "route.hpp"

namespace thalweg::flow {

/// The most scratch memory that `receivers`, `fill`, `route` or `accumulate` needs for a grid of this size,
/// whatever its heights, layout and options. A Workspace that has reserved it never grows in those calls.
template <class Height, ExecutionSpace Exec>
std::size_t scratch_bytes(Exec const& exec, std::uint64_t rows, std::uint64_t columns) {
  using namespace detail;
  constexpr Mode mode = natural_mode<Exec>;
  require_within_limits("flow::scratch_bytes", rows, columns);
  auto const in_frame = [&](bool column_major) {
    Grid<Height> const given{nullptr, column_major ? 1 : 2, column_major ? 2 : 1, static_cast<int>(rows),
                             static_cast<int>(columns)};
    Grid<Height> const grid = Frame::suiting(given)(given);
    using Sums = DownstreamPass<mode, std::int8_t, double, Plus, Ones>;
    return std::max(
        {measure_scratch([&](Arena& arena) { FillStages<Height, mode>::take(exec, arena, grid.rows, grid.columns); }),
         measure_scratch(
             [&](Arena& arena) { RouteStages<Height, mode>::take(exec, arena, grid.rows, grid.columns, rows); }),
         measure_scratch(
             [&](Arena& arena) { take_downstream_scratch<Sums>(exec, arena, grid.rows, grid.columns, Plus{}); })});
  };
  return std::max(in_frame(false), in_frame(true));
}

}  // namespace thalweg::flow
