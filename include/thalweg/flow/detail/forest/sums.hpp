#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "downstream.hpp"

namespace thalweg::flow::detail {

template <class Weight>
struct Weights {
  Grid<Weight const> weights;

  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    each_in_window<Columns>(crew, weights, tile.top, tile.left, tile.rows, [&](int r, int c, Weight weight) {
      put(r, c, is_nan(weight) ? 0.0 : static_cast<double>(weight));
    });
  }
};

/// The type in which counts are added up.
template <class Total>
using CountFor = std::conditional_t<sizeof(Total) <= 4, std::uint32_t, std::uint64_t>;

template <class Total>
void require_countable(char const* call, std::uint64_t cells) {
  using Limits = std::numeric_limits<Total>;
  constexpr std::uint64_t most = (std::uint64_t{1} << lesser(Limits::digits, 63)) - Limits::is_integer;
  if (cells > most) refuse(call, "the grid has ", cells, " cells, but the totals' type counts only to ", most);
}

template <Mode M, class Exec, class Direction, class Total, class Scratch>
void count_upstream(Exec const& exec, Grid<Direction const> const& directions, Grid<Total> const& totals,
                    Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  combine_downstream<M, CountFor<Total>>("flow::accumulate", exec, frame, frame(directions), Ones{}, Plus{},
                                         frame(totals), Total{0}, workspace);
}

template <Mode M, class Exec, class Direction, class Weight, class Total, class Scratch>
void sum_upstream(Exec const& exec, Grid<Direction const> const& directions, Grid<Weight const> const& weights,
                  Grid<Total> const& totals, Workspace<Scratch>& workspace) {
  Frame const frame = Frame::suiting(totals);
  combine_downstream<M, double>("flow::accumulate", exec, frame, frame(directions), Weights<Weight>{frame(weights)},
                                Plus{}, frame(totals), Total{0}, workspace);
}

/// The scratch that combining a `Value` takes, for results laid out as `model` is.
template <class Value, class Source = Weights<Value>, class Exec, class Model>
std::size_t downstream_bytes(Exec const& exec, Grid<Model> const& model) {
  auto const grid = Frame::suiting(model)(model);
  using Sweep = DownstreamSweep<natural_mode<Exec>, std::int8_t, Value, Plus, Source>;
  return measure_scratch([&](Arena& arena) { take_downstream_scratch<Sweep>(exec, arena, grid.shape(), Plus{}); });
}

}  // namespace thalweg::flow::detail
