#pragma once

// What the options make of a grid of heights: which cells are missing, and which are outlets.

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "../../core/detail/floating_point.hpp"
#include "../../raster/detail/grid.hpp"
#include "../../unroll.hpp"
#include "../options.hpp"

namespace thalweg::flow::detail {

template <class Height>
struct Nodata {
  Height value{};
  bool given = false;

  static Nodata from(std::optional<long double> const& wanted) {
    using Limits = std::numeric_limits<Height>;
    if constexpr (std::is_floating_point_v<Height>) {
      // To round a value that is too large would raise an exception.
      long double const first_infinite = std::ldexp(1 - Limits::epsilon() / 4.0L, lesser(Limits::max_exponent, 1024));
      bool const overflows = sizeof(Height) <= 8 && wanted && std::isgreaterequal(std::abs(*wanted), first_infinite);
      long double const infinite = std::copysign(HUGE_VALL, wanted.value_or(0));
      return {static_cast<Height>(overflows ? infinite : wanted.value_or(NAN)), true};
    } else {
      bool const fits = wanted && !std::isnan(*wanted) && *wanted >= static_cast<long double>(Limits::min()) &&
                        *wanted <= static_cast<long double>(Limits::max()) && *wanted == std::trunc(*wanted);
      return {fits ? static_cast<Height>(*wanted) : Height{}, fits};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool marks(Height height) const {
    require_ieee_arithmetic<Height>();
    if constexpr (std::is_floating_point_v<Height>) {
      return is_nan(height) | (height == value);
    } else {
      return given & (height == value);
    }
  }
};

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

/// Bits that describe a cell in a tile. A valid cell is an outlet if it is `marked`, or beside an `opening`.
namespace trait {
inline constexpr std::uint8_t valid = 1;
inline constexpr std::uint8_t opening = 2;
inline constexpr std::uint8_t marked = 4;
}  // namespace trait

struct OutletRule {
  Grid<std::uint8_t const> mask;  // no data: no mask
  std::uint8_t off_grid = 0;      // the traits of cells beyond the grid
  std::uint8_t missing = 0;       // and of nodata cells
  Grid<std::uint8_t const> sinks{};

  template <class Space>
  static OutletRule from(Options<Space> const& options, Frame frame) {
    auto const in_frame = [&](auto const& given) {
      auto grid = MaskAccess::marks(given);
      grid.wrap = options.wrap;
      return frame(grid);
    };
    std::uint8_t const off_grid = options.outlets ? 0 : trait::opening;
    return {in_frame(options.outlets), off_grid, options.nodata_is_wall ? std::uint8_t{0} : off_grid,
            in_frame(options.sinks)};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_marks() const { return mask.data != nullptr || sinks.data != nullptr; }
  KOKKOS_FORCEINLINE_FUNCTION bool marks(int row, int column) const {
    return (mask.data != nullptr && mask(row, column) != 0) || (sinks.data != nullptr && sinks(row, column) != 0);
  }

  /// Calls `body(mask)` for each of the two that is given.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_mask(Body const& body) const {
    unroll<1>(mask.data != nullptr ? 0 : 1, sinks.data != nullptr ? 2 : 1,
              [&](int which) { body(Grid<std::uint8_t const>(which == 0 ? mask : sinks)); });
  }

  /// `traits` points at the cell, in an array whose rows are `pitch` apart.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_outlet(std::uint8_t const* traits, int pitch) {
    std::uint8_t const around = traits[-pitch - 1] | traits[-pitch] | traits[-pitch + 1] | traits[-1] | traits[1] |
                                traits[pitch - 1] | traits[pitch] | traits[pitch + 1];
    return static_cast<std::uint8_t>((around & trait::opening) | (*traits & trait::marked)) != 0;
  }
};

}  // namespace thalweg::flow::detail
