#pragma once

// What the layers share: their checks, and the two operations on whole grids in the caller's rows and columns.

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../../core/detail/profiling.hpp"
#include "../accumulate.hpp"
#include "cells.hpp"
#include "row_sizes.hpp"
#include "terrain.hpp"
#include "upstream.hpp"

namespace thalweg::flow::detail {

template <class View>
concept IntegerRaster = Raster<View> && std::integral<ValueOf<View>>;

template <class View>
concept FloatingRaster = Raster<View> && std::floating_point<ValueOf<View>>;

template <class View>
concept MaskRaster = ViewOfRank<View, 2> && std::integral<ValueOf<View>> && sizeof(ValueOf<View>) == 1;

template <class Integer>
void require_room(char const* call, std::uint64_t count, char const* things, char const* output_name) {
  constexpr auto most = static_cast<std::uint64_t>(std::numeric_limits<Integer>::max());
  if (count > most)
    refuse(call, "there are ", count, " ", things, ", but the type of ", output_name, " ends at ", most);
}

/// The same cells as unsigned integers, so that both signs share their kernels.
template <class View>
auto unsigned_grid_of(View const& view) {
  using Value = std::conditional_t<sizeof(ValueOf<View>) == 1, std::uint8_t, ValueOf<View>>;
  using Unsigned = std::make_unsigned_t<Value>;
  using Element = std::conditional_t<std::is_const_v<typename View::value_type>, Unsigned const, Unsigned>;
  auto const grid = grid_of(view);
  return Grid<Element>{reinterpret_cast<Element*>(grid.data), grid.row_stride, grid.column_stride, grid.rows,
                       grid.columns};
}

/// Heights as `Real`, with NaN for nodata.
template <class Height, class Real>
struct Surface {
  Grid<Height const> heights;
  Nodata<Height> nodata;

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int row, int column) const {
    Height const height = heights(row, column);
    return nodata.marks(height) ? not_a_number<Real> : static_cast<Real>(height);
  }
};

/// A grid's values as a source of `combine_downstream`.
template <class Value>
struct GivenValues {
  Grid<Value const> values;

  template <int Columns, class Crew, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Crew const& crew, Tile const& tile, Put const& put) const {
    each_in_window<Columns>(crew, values, tile.top, tile.left, tile.rows, put);
  }
};

/// Both operations along one grid of directions. They use the start of the workspace, so a layer that has scratch
/// of its own takes that after `upstream_bytes` or `downstream_bytes`.
template <class Exec, class Direction, class Scratch>
struct Flow {
  static constexpr Mode mode = natural_mode<Exec>;

  char const* call;
  Exec const& exec;
  Grid<Direction const> directions;
  Workspace<Scratch>& workspace;

  template <class Value, class Combine>
  void upstream(Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results,
                Value blank) const {
    Frame const frame = Frame::suiting(results);
    detail::carry_upstream<mode>(call, exec, frame, frame(directions), frame(values), operation, frame(results), blank,
                                 workspace);
  }

  template <class Store = StoreTotals, class Value, class Combine>
  void downstream(Grid<Value const> const& values, Combine const& operation, Grid<Value> const& results,
                  Value blank) const {
    Frame const frame = Frame::suiting(results);
    detail::combine_downstream<mode, Value, Store>(call, exec, frame, frame(directions),
                                                   GivenValues<Value>{frame(values)}, operation, frame(results), blank,
                                                   workspace);
  }
};

template <class Exec, class Direction, class Scratch>
Flow<Exec, Direction, Scratch> flow_along(char const* call, Exec const& exec, Grid<Direction const> const& directions,
                                          Workspace<Scratch>& workspace) {
  return {call, exec, directions, workspace};
}

/// The scratch that carrying a `Value` takes, for results laid out as `model` is.
template <class Value, class Exec, class Model>
std::size_t upstream_bytes(Exec const& exec, Grid<Model> const& model) {
  auto const grid = Frame::suiting(model)(model);
  using Pass = UpstreamPass<natural_mode<Exec>, std::int8_t, Value, Plus>;
  return measure_scratch(
      [&](Arena& arena) { take_upstream_scratch<Pass>(exec, arena, grid.rows, grid.columns, Plus{}); });
}

template <class Value, class Store = StoreTotals, class Exec, class Model>
std::size_t downstream_bytes(Exec const& exec, Grid<Model> const& model) {
  auto const grid = Frame::suiting(model)(model);
  using Pass = DownstreamPass<natural_mode<Exec>, std::int8_t, Value, Plus, Ones, Store>;
  return measure_scratch(
      [&](Arena& arena) { take_downstream_scratch<Pass>(exec, arena, grid.rows, grid.columns, Plus{}); });
}

}  // namespace thalweg::flow::detail
