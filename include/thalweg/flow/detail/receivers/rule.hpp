#pragma once

// The receiver rule: plainly, and in the form that tuned kernels use to get the same bits without dividing.

#include <cmath>
#include <limits>
#include <type_traits>

#include "../../../raster/detail/launch.hpp"
#include "../terrain.hpp"

namespace thalweg::flow::detail {

/// Whether SlopeOf holds each height and each drop between integers exactly, and packs and GPUs have that type.
template <class Height>
inline constexpr bool has_tuned_rule = sizeof(Height) <= 4 || std::is_same_v<Height, double>;

template <class Real>
struct Distance {
  Real length;
  Real inverse;
};

/// The distances from a cell to its neighbours.
template <class Real>
struct alignas(lesser<std::size_t>(16, 2 * sizeof(Real))) Spacing {
  Distance<Real> x;
  Distance<Real> y;
  Distance<Real> diagonal;

  static Spacing of(char const* call, CellSize size) {
    auto const distance = [&](double exact) {
      auto const length = static_cast<Real>(exact);
      if (!(length > 0 && std::isfinite(length))) {
        refuse(call, "the cell size ", size.dx, " x ", size.dy, " is beyond the range of the heights' type");
      }
      return Distance<Real>{length, 1 / length};
    };
    return {distance(size.dx), distance(size.dy), distance(std::hypot(size.dx, size.dy))};
  }

  KOKKOS_FORCEINLINE_FUNCTION Distance<Real> toward(int direction) const {
    return direction % 2 == 1 ? diagonal : direction % 4 == 0 ? x : y;
  }
};

/// Everything that the rule needs.
template <class Height>
struct Descent {
  using Real = SlopeOf<Height>;

  Grid<Height const> heights;
  Nodata<Height> nodata;
  Spacing<Real> spacing{};
  Spacing<Real> const* row_spacings = nullptr;  ///< if not null, replaces `spacing`
  // Between heights that are 0, or whose magnitude is in this range, no step of quick_quotient leaves Real's range.
  Real least_safe = 0;
  Real most_safe = 0;

  KOKKOS_FORCEINLINE_FUNCTION Spacing<Real> spacing_of(int row) const {
    return row_spacings != nullptr ? row_spacings[row] : spacing;
  }

  /// The plain rule, which defines the result.
  KOKKOS_FORCEINLINE_FUNCTION Receiver<Real> receiver(int row, int column) const {
    Height const own = heights(row, column);
    if (nodata.marks(own)) return {no_data, not_a_number<Real>};
    Spacing<Real> const distances = spacing_of(row);
    int best = no_flow;
    Real steepest = -1;
    unroll<8>([&](auto direction) {
      int r = row + row_step(direction);
      int c = column + column_step(direction);
      if (!heights.wrap_onto(r, c)) return;
      Height const other = heights(r, c);
      if (nodata.marks(other) || !(other < own)) return;
      Real const slope = drop(own, other) / distances.toward(direction).length;
      if (slope > steepest) {
        steepest = slope;
        best = direction;
      }
    });
    return {best, greater(steepest, Real{0})};
  }

  /// A height as tuned kernels hold it: nodata becomes NaN, which no comparison chooses.
  KOKKOS_FORCEINLINE_FUNCTION Real widen(Height height) const {
    require_ieee_arithmetic<Height>();
    bool const missing = (std::is_floating_point_v<Height> || nodata.given) & (height == nodata.value);
    return missing ? not_a_number<Real> : static_cast<Real>(height);
  }

  /// Whether a widened height calls for the plain rule.
  KOKKOS_FORCEINLINE_FUNCTION bool is_extreme(Real height) const {
    if constexpr (std::is_integral_v<Height>) {
      return false;
    } else {
      Real const size = std::fabs(height);
      return (size > most_safe) | ((size < least_safe) & (size != 0));
    }
  }

  /// Whether ordinary heights are safe; only absurd cell sizes prevent it.
  [[nodiscard]] KOKKOS_FUNCTION bool is_tunable() const { return least_safe <= 1 && most_safe >= Real{0x1p32}; }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static Real drop(Height from, Height to) {
    if constexpr (std::is_floating_point_v<Height>) {
      return from - to;
    } else {
      return static_cast<Real>(static_cast<std::uint64_t>(from) - static_cast<std::uint64_t>(to));
    }
  }
};

/// drop / length, correctly rounded, given inverse = 1 / length, correctly rounded: a fused multiply-add finds
/// the estimate's remainder, and a second corrects it (Markstein's division step).
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real quick_quotient(Real drop, Distance<Real> distance) {
  Real const estimate = drop * distance.inverse;
  return fused(fused(-estimate, distance.length, drop), distance.inverse, estimate);
}

/// The rule on the cell at (r, c) of a window of widened heights, none of them extreme.
template <bool Transposed, class Real, int Rows, int Columns>
KOKKOS_FORCEINLINE_FUNCTION Receiver<Real> receiver_in(Real const (&window)[Rows][Columns], int r, int c,
                                                       Spacing<Real> const& spacing) {
  Real const own = window[r][c];
  Receiver<Real> best{is_nan(own) ? no_data : no_flow, 0};
  // Floats would wait for the unit that compares and selects. So each new best adds 2^k, and the sum's exponent tells.
  static_assert(no_flow == -1 && no_data == -2);
  [[maybe_unused]] float marks = is_nan(own) ? 0x1p-2F : 0x1p-1F;
  unroll<8>([&](auto k) {
    constexpr Frame frame{Transposed};
    Real const other = window[r + frame.down(k)][c + frame.across(k)];
    // Taken from the earlier cell to the later, the slope between two cells is one expression, computed once.
    bool const forward = frame.offset(k, Columns) > 0;
    Real const onward = quick_quotient(forward ? own - other : other - own, spacing.toward(k));
    Real const slope = forward ? onward : -onward;
    if constexpr (std::is_same_v<Real, float>) {
      marks = fused(slope > best.slope ? 1.F : 0.F, static_cast<float>(1 << k), marks);
      best.slope = std::fmax(best.slope, slope);
    } else if (slope > best.slope) {
      best = {k, slope};
    }
  });
  if constexpr (std::is_same_v<Real, float>) best.direction = (__builtin_bit_cast(int, marks) >> 23) - 127;
  return {best.direction, is_nan(own) ? own : best.slope};
}

/// `row_spacings` is room, reachable from `exec`, for the options' row cell sizes.
template <class Exec, class Height, class Space>
Descent<Height> make_descent(char const* call, Exec const& exec, Grid<Height const> const& heights,
                             Options<Space> const& options, Spacing<SlopeOf<Height>>* row_spacings) {
  using Real = SlopeOf<Height>;
  using Limits = std::numeric_limits<Real>;
  QuietArithmetic const quiet;
  Descent<Height> descent{heights, Nodata<Height>::from(options.nodata)};

  Real shortest = 1;
  Real longest = 1;
  auto const spacing_of = [&](CellSize size) {
    auto const spacing = Spacing<Real>::of(call, size);
    shortest = lesser(shortest, lesser(spacing.x.length, spacing.y.length));
    longest = greater(longest, spacing.diagonal.length);
    return spacing;
  };
  if (options.row_cell_sizes.empty()) {
    descent.spacing = spacing_of(options.cell_size);
  } else {
    auto const& sizes = options.row_cell_sizes;
    upload_table(exec, row_spacings, sizes.size(), [&](std::size_t row) { return spacing_of(sizes[row]); });
    descent.row_spacings = row_spacings;
  }
  // A drop can be 2^-digits of a height, and a remainder needs as many digits again.
  descent.least_safe = std::ldexp(Limits::min(), 2 * Limits::digits + 4) * longest;
  descent.most_safe = Limits::max() / 8 * shortest;
  return descent;
}

}  // namespace thalweg::flow::detail
