#pragma once

#include "../flow/scratch.hpp"
#include "detail/profiles.hpp"
#include "streams.hpp"

namespace thalweg::flow {

/// As `scratch_bytes` for the layers, but for `combine_downstream` and `carry_upstream`, whose need follows their
/// value's size.
template <ExecutionSpace Exec>
std::size_t layer_scratch_bytes(Exec const& exec, std::uint64_t rows, std::uint64_t columns, Wrap wrap = Wrap::none) {
  using namespace detail;
  return most_in_any_layout("flow::layer_scratch_bytes", rows, columns, wrap, [&](Grid<char> const& grid) {
    // Narrower values have larger tiles, so either width may take more.
    std::size_t const operations =
        std::max({upstream_bytes<float>(exec, grid), upstream_bytes<double>(exec, grid),
                  downstream_bytes<float>(exec, grid), downstream_bytes<double>(exec, grid)});
    return std::max({measure_scratch([&](Arena& arena) { NetworkScratch::take(arena, grid, operations); }),
                     measure_scratch([&](Arena& arena) { Strahler<natural_mode<Exec>>::take(exec, arena, grid); }),
                     measure_scratch([&](Arena& arena) { TiltScratch::take(exec, arena, grid); }),
                     measure_scratch([&](Arena& arena) { arena.take<RowSizes::Size>(rows); })});
  });
}

}  // namespace thalweg::flow
