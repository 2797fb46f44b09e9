#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "accumulate.hpp"
#include "fill.hpp"
#include "route.hpp"

namespace thalweg::flow {
namespace detail {

/// The more that `bytes(grid)` gives, for a row-major and a column-major grid of this size without data.
template <class Bytes>
std::size_t most_in_any_layout(char const* call, std::uint64_t rows, std::uint64_t columns, Wrap wrap,
                               Bytes const& bytes) {
  require_within_limits(call, rows, columns);
  auto const with_strides = [&](int of_rows, int of_columns) {
    return bytes(Grid<char>{nullptr, of_rows, of_columns, static_cast<int>(rows), static_cast<int>(columns), wrap});
  };
  return std::max(with_strides(2, 1), with_strides(1, 2));
}

}  // namespace detail

/// The most scratch memory that `receivers`, `fill`, `route` or `accumulate` needs for a grid of this size and these
/// edges, whatever its heights, layout and other options. A Workspace that has reserved it never grows in those calls.
template <class Height, ExecutionSpace Exec>
std::size_t scratch_bytes(Exec const& exec, std::uint64_t rows, std::uint64_t columns, Wrap wrap = Wrap::none) {
  using namespace detail;
  constexpr Mode mode = natural_mode<Exec>;
  return most_in_any_layout("flow::scratch_bytes", rows, columns, wrap, [&](Grid<char> const& given) {
    Grid<char> const grid = Frame::suiting(given)(given);
    return std::max(
        {measure_scratch([&](Arena& arena) { FillStages<Height, mode>::take(exec, arena, grid.shape()); }),
         measure_scratch([&](Arena& arena) { RouteStages<Height, mode>::take(exec, arena, grid.shape(), rows); }),
         downstream_bytes<std::uint32_t, Ones>(exec, given), downstream_bytes<double>(exec, given)});
  });
}

}  // namespace thalweg::flow
