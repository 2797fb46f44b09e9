#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "../../flow/detail/checks.hpp"
#include "../options.hpp"

namespace thalweg::landscape::detail {

/// The values that a quantity may take: the finite ones, or those of them that are not negative.
template <class Real>
struct Range {
  static constexpr Real most = std::numeric_limits<Real>::max();
  bool may_be_negative;
  Real scale = 1;  ///< the quantity is a given value times this

  KOKKOS_FUNCTION bool holds(Real value) const {
    return value * scale <= most && value * scale >= (may_be_negative ? -most : 0);
  }

  template <class... Place>
  void require(char const* name, Real value, Place const&... place) const {
    if (holds(value)) return;
    refuse(model_call, name, " is ", value * scale, place..., "; it must be finite",
           may_be_negative ? "" : " and not negative");
  }
};

template <class Real>
struct IsOutOfRange {
  CellValues<Real> values;
  Range<Real> range;
  Grid<Real const> heights;

  KOKKOS_FUNCTION bool operator()(int row, int column) const {
    return !is_nan(heights(row, column)) && !range.holds(values(row, column));
  }
};

template <class T, class Heights>
void require_shape_of(char const* name, Grid<T> const& grid, Heights const& heights) {
  if (grid.rows != heights.extent_int(0) || grid.columns != heights.extent_int(1)) {
    refuse(model_call, name, " is ", grid.rows, " x ", grid.columns, ", heights is ", shape_of(heights));
  }
}

/// A View may hold anything where the heights are missing.
template <class Real, class Exec>
void require_within(Exec const& exec, char const* name, CellValues<Real> const& values, Range<Real> range,
                    Field<Real, Exec> const& heights) {
  if (!values.varies) return range.require(name, values.number);
  require_shape_of(name, values.grid, heights);
  auto const grid = input_grid_of(heights);
  if (auto const cell = first_cell(exec, "thalweg::landscape::check", grid, IsOutOfRange<Real>{values, range, grid})) {
    range.require(name, read_back(exec, &values.grid(cell->row, cell->column)), " at row ", cell->row, ", column ",
                  cell->column);
  }
}

/// A host code may change these two between steps.
template <class Real, class Exec>
void require_rain_and_deposition(Exec const& exec, Field<Real, Exec> const& heights,
                                 Options<Real, Exec> const& options) {
  require_within(exec, "deposition", OptionAccess::values(options.deposition), Range<Real>{false}, heights);
  require_within(exec, "rain", OptionAccess::values(options.rain), Range<Real>{false}, heights);
}

/// Refuses options and heights with which no step can be taken. Returns the options that concern the grid.
template <class Real, class Exec>
flow::Options<Exec> checked_grid_options(Exec const& exec, Field<Real, Exec> const& heights,
                                         Options<Real, Exec> const& options) {
  Range<Real> const finite{true};
  Range<Real> const not_negative{false};
  finite.require("m", static_cast<Real>(options.m));
  if (auto const n = static_cast<Real>(options.n); !(n > 0 && std::isfinite(n))) {
    refuse(model_call, "n is ", n, "; it must be finite and above 0");
  }
  not_negative.require("dt", static_cast<Real>(options.dt));

  auto const uplift = OptionAccess::values(options.uplift);
  require_within<Real>(exec, "the height", {0, true, input_grid_of(heights)}, finite, heights);
  require_within(exec, "k", OptionAccess::values(options.k), not_negative, heights);
  require_within(exec, "uplift", uplift, finite, heights);
  require_within(exec, "uplift times dt", uplift, {true, static_cast<Real>(options.dt)}, heights);
  require_within(exec, "diffusivity", OptionAccess::values(options.diffusivity), not_negative, heights);
  require_rain_and_deposition(exec, heights, options);

  if (options.fixed) require_shape_of("fixed", MaskAccess::marks(options.fixed), heights);
  flow::Options<Exec> grid{.cell_size = options.cell_size,
                           .row_cell_sizes = OptionAccess::sizes(options.row_cell_sizes),
                           .nodata_is_wall = options.nodata_is_wall,
                           .outlets = options.fixed,
                           .wrap = options.wrap};
  flow::detail::require_valid_options<Exec>(model_call, "heights", heights, grid);
  return grid;
}

}  // namespace thalweg::landscape::detail
