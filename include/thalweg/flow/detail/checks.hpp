#pragma once

// The checks of a flow call's arguments.

#include <cmath>
#include <cstddef>
#include <utility>

#include "../../core/detail/floating_point.hpp"
#include "../../core/detail/overlap.hpp"
#include "../options.hpp"

namespace thalweg::flow::detail {

inline void require_usable(char const* call, CellSize size) {
  if (!(size.dx > 0 && size.dy > 0 && std::isfinite(size.dx) && std::isfinite(size.dy))) {
    refuse(call, "a cell size is ", size.dx, " x ", size.dy, "; it must be positive and finite");
  }
}

inline void require_not_negative(char const* call, char const* name, double value) {
  if (!std::isgreaterequal(value, 0.0)) refuse(call, name, " is ", value, "; it must be at least 0");
}

/// Refuses a grid past the limits, and options that do not suit it.
template <class Exec, class View, class Space>
void require_valid_options(char const* call, char const* name, View const& grid, Options<Space> const& options) {
  static_assert(Kokkos::SpaceAccessibility<Exec, typename Space::memory_space>::accessible,
                "thalweg: these Options are for another space; use flow::Options<YourExecutionSpace>");
  require_ieee_arithmetic<Exec>();
  require_within_limits(call, grid.extent(0), grid.extent(1));
  if (options.wrap > Wrap::both) refuse(call, "no Wrap has the number ", static_cast<int>(options.wrap));
  if (options.wrap != Wrap::none && greater(grid.extent(0), grid.extent(1)) > max_wrapping_side) {
    refuse(call, name, " is ", shape_of(grid), "; a grid that wraps has at most ", max_wrapping_side, " a side");
  }
  if (options.row_cell_sizes.empty()) {
    require_usable(call, options.cell_size);
  } else if (options.row_cell_sizes.size() != grid.extent(0)) {
    refuse(call, "there are ", options.row_cell_sizes.size(), " row cell sizes, ", name, " is ", shape_of(grid));
  }
  for (CellSize const size : options.row_cell_sizes) require_usable(call, size);

  for (auto const& [mask_name, given] : {std::pair("outlets", &options.outlets), {"sinks", &options.sinks}}) {
    auto const mask = MaskAccess::marks(*given);
    if (*given && (mask.rows != wide(grid.extent(0)) || mask.columns != wide(grid.extent(1)))) {
      refuse(call, mask_name, " is ", mask.rows, " x ", mask.columns, ", ", name, " is ", shape_of(grid));
    }
  }
}

/// The checks of a call that makes `output` from `input`.
template <class Exec, class Input, class Output, class Space>
void require_valid_call(char const* call, char const* input_name, Input const& input, char const* output_name,
                        Output const& output, Options<Space> const& options) {
  require_reachable<Exec, Input, Output>();
  require_writable<Output>();
  require_same_shape(call, output_name, output, input_name, input);
  require_own_elements(call, output_name, output);
  require_valid_options<Exec>(call, input_name, input, options);
  for (auto const& [mask_name, given] : {std::pair("outlets", &options.outlets), {"sinks", &options.sinks}}) {
    auto const mask = MaskAccess::marks(*given);
    Footprint const marks{
        const_cast<unsigned char*>(mask.data), 1, 2, {mask.rows, mask.columns}, {mask.row_stride, mask.column_stride}};
    if (*given && overlap(marks, footprint_of(output))) refuse(call, output_name, " and ", mask_name, " share memory");
  }
}

/// Refuses an output that shares a byte with an input.
template <class Input, class Output>
void require_distinct(char const* call, char const* input_name, Input const& input, char const* output_name,
                      Output const& output) {
  if (overlap(footprint_of(input), footprint_of(output))) {
    refuse(call, output_name, " and ", input_name, " share memory");
  }
}

/// As `require_distinct`, for a call that can work in place.
template <class Input, class Output>
void require_distinct_or_identical(char const* call, char const* input_name, Input const& input,
                                   char const* output_name, Output const& output) {
  if (!coincide(footprint_of(input), footprint_of(output)))
    require_distinct(call, input_name, input, output_name, output);
}

/// The checks of a call that makes `output` from `input`, and cannot work in place.
template <class Exec, class Input, class Output, class Space>
void require_valid_apart(char const* call, char const* input_name, Input const& input, char const* output_name,
                         Output const& output, Options<Space> const& options) {
  require_valid_call<Exec>(call, input_name, input, output_name, output, options);
  require_distinct(call, input_name, input, output_name, output);
}

}  // namespace thalweg::flow::detail
