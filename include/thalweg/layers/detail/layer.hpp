#pragma once

// What the layers share: their checks, and the two operations on whole grids in the caller's rows and columns.

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../../core/detail/profiling.hpp"
#include "../../flow/accumulate.hpp"
#include "../../flow/detail/forest/upstream.hpp"
#include "../../flow/detail/row_sizes.hpp"
#include "../../flow/detail/terrain.hpp"
#include "../../raster/detail/cells.hpp"

namespace thalweg::flow::detail {

template <class Integer, class Count>
void require_room(char const* call, Count count, char const* things, char const* output_name) {
  constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Integer>::max());
  if (static_cast<std::uint64_t>(count) > most)
    refuse(call, "there are ", count, " ", things, ", but the type of ", output_name, " ends at ", most);
}

/// The same cells as unsigned integers, so that both signs share their kernels.
template <class View>
auto unsigned_grid_of(View const& view, Wrap wrap = Wrap::none) {
  using Value = std::conditional_t<sizeof(ValueOf<View>) == 1, std::uint8_t, ValueOf<View>>;
  using Unsigned = std::make_unsigned_t<Value>;
  using Element = std::conditional_t<std::is_const_v<typename View::value_type>, Unsigned const, Unsigned>;
  auto const grid = grid_of(view);
  return Grid<Element>{
      reinterpret_cast<Element*>(grid.data), grid.row_stride, grid.column_stride, grid.rows, grid.columns, wrap};
}

template <bool IsInner, class Directions>
KOKKOS_FORCEINLINE_FUNCTION std::uint8_t count_donors(Around<IsInner> const& cell, Directions const& directions) {
  std::uint8_t count = 0;
  unroll<8>([&](auto k) { count += cell(directions, -row_step(k), -column_step(k), no_data) == k(); });
  return count;
}

/// Whether `direction` leads to a cell that is not `no_data` in `targets`.
template <bool IsInner, class Direction, class Targets>
KOKKOS_FORCEINLINE_FUNCTION bool leads_on(Around<IsInner> const& cell, Direction direction, Targets const& targets) {
  std::uint8_t found = 0;
  unroll<8>([&](auto k) {
    bool const has_data = cell(targets, row_step(k), column_step(k), no_data) != no_data;
    found |= static_cast<std::uint8_t>((direction == k()) & has_data);
  });
  return found != 0;
}

/// A grid's values as a source of `combine_downstream`.
template <class Value>
struct GivenValues {
  Grid<Value const> values;

  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    each_in_window<Columns>(crew, values, tile.top, tile.left, tile.rows, put);
  }
};

/// Both operations along one grid of directions. `scratch` is the Workspace, or an Arena of `upstream_bytes` or
/// `downstream_bytes` from a layer that has arrays of its own.
template <class Exec, class Direction, class Scratch>
struct Flow {
  static constexpr Mode mode = natural_mode<Exec>;

  char const* call;
  Exec const& exec;
  Grid<Direction const> directions;
  Scratch& scratch;

  template <class Value, class Combine>
  void upstream(Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results,
                Value blank) const {
    Frame const frame = Frame::suiting(results);
    detail::carry_upstream<mode>(call, exec, frame, frame(directions), frame(values), operation, frame(results), blank,
                                 scratch);
  }

  template <class Store = StoreTotals, class Value, class Combine>
  void downstream(Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results,
                  Value blank) const {
    Frame const frame = Frame::suiting(results);
    detail::combine_downstream<mode, Value, Store>(call, exec, frame, frame(directions),
                                                   GivenValues<Value>{frame(values)}, operation, frame(results), blank,
                                                   scratch);
  }
};

template <class Exec, class Direction, class Scratch>
Flow<Exec, Direction, Scratch> flow_along(char const* call, Exec const& exec, Grid<Direction const> const& directions,
                                          Scratch& scratch) {
  return {call, exec, directions, scratch};
}

/// The scratch that carrying a `Value` takes, for results laid out as `model` is.
template <class Value, class Exec, class Model>
std::size_t upstream_bytes(Exec const& exec, Grid<Model> const& model) {
  auto const grid = Frame::suiting(model)(model);
  using Sweep = UpstreamSweep<natural_mode<Exec>, std::int8_t, Value, Plus>;
  return measure_scratch([&](Arena& arena) { take_upstream_scratch<Sweep>(exec, arena, grid.shape(), Plus{}); });
}

}  // namespace thalweg::flow::detail
