#pragma once

// The equations of a backward Euler step of diffusion along a line, and their elimination. No weight is found by
// subtraction, so the solution stays accurate however stiff they are, and level ground stays exactly level.

#include <cstdint>

#include "cells.hpp"

namespace thalweg::landscape::detail {

/// A cell's new height x is given by (1 + before + after) x = height + before x_before + after x_after.
template <class Real>
struct Equation {
  static constexpr auto stiffest = static_cast<Real>(1e30);  // as good as infinite, and sums of it are finite
  Real height;
  Real before;
  Real after;
};

/// The point that share of the way from one height to another. With no share, the other may be NaN.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real toward(Real from, Real to, Real share) {
  return from + share * ((share > 0 ? to : from) - from);
}

/// A cell's new height as a weighted mean of three: `mean`, that before the line's start, and the next cell's.
template <class Real>
struct Blend {
  Real mean = 0;
  Real own = 1;
  Real start = 0;
  Real next = 0;

  /// The next cell's blend.
  KOKKOS_FORCEINLINE_FUNCTION Blend onward(Equation<Real> const& equation) const {
    Real const behind = equation.before * own;
    Real const share = reciprocal(1 + behind + equation.before * start + equation.after);
    return {toward(equation.height, mean, lesser(behind * reciprocal(1 + behind), Real{1})), (1 + behind) * share,
            equation.before * start * share, lesser(equation.after * share, Real{1})};
  }
};

/// A stretch of a line, reduced to what its neighbours need: its last cell's blend, and its first cell's height as a
/// weighted mean of `first_mean`, that before the stretch, and the last cell's.
template <class Real>
struct Stretch {
  Blend<Real> last;
  Real first_mean, first_own, first_last;

  /// `equation(i)` is that of its cell i.
  template <class Equations>
  KOKKOS_FORCEINLINE_FUNCTION static Stretch of(int length, Equations const& equation) {
    Stretch stretch{Blend<Real>{0, 0, 1, 0}.onward(equation(0)), 0, 0, 1};
    Real const origin = stretch.last.mean;
    for (int i = 1; i < length; ++i) {
      Real const weight = stretch.first_last * stretch.last.own;
      if (weight > 0) stretch.first_mean += weight * (stretch.last.mean - origin);
      stretch.first_own += weight;
      stretch.first_last *= stretch.last.next;
      stretch.last = stretch.last.onward(equation(i));
    }
    stretch.first_mean = length > 1 ? origin + stretch.first_mean / stretch.first_own : 0;
    return stretch;
  }

  /// That of its last cell, between the last cells of the stretches on either side.
  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> equation(Stretch const& following) const {
    Real const ahead = last.next * following.first_own;
    Real const mass = last.own + ahead;
    constexpr Real stiffest = Equation<Real>::stiffest;
    return {toward(last.mean, following.first_mean, ahead / mass), lesser(last.start / mass, stiffest),
            lesser(last.next * following.first_last / mass, stiffest)};
  }
};

/// For one row: dt times the length of a cell's side, over its area and the distance across that side.
template <class Real>
struct Couplings {
  Real sideways;
  Real north;
  Real south;
};

/// The equations along a grid's rows, or its columns.
template <class Real>
struct CellEquations {
  Grid<Real const> heights;
  std::uint8_t const* fixed;
  CellValues<Real> diffusivity;
  Couplings<Real> const* couplings;
  bool along_rows;

  KOKKOS_FORCEINLINE_FUNCTION int lines() const { return along_rows ? heights.rows : heights.columns; }
  KOKKOS_FORCEINLINE_FUNCTION int length() const { return along_rows ? heights.columns : heights.rows; }
  KOKKOS_FORCEINLINE_FUNCTION bool wraps() const {
    return along_rows ? wraps_across(heights.wrap) : wraps_down(heights.wrap);
  }
  KOKKOS_FORCEINLINE_FUNCTION auto index(int line, int at) const {
#ifdef THALWEG_DETAIL_ON_DEVICE
    using Index = CellIndex;
#else
    using Index = std::int64_t;  // with which loops vectorise
#endif
    auto const columns = static_cast<Index>(heights.columns);
    return static_cast<Index>(line) * (along_rows ? columns : 1) + static_cast<Index>(at) * (along_rows ? 1 : columns);
  }

  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> operator()(int line, int at) const {
    bool const is_first = at == 0;
    bool const is_last = at == length() - 1;
    Equation<Real> equation =
        between(line, is_first ? length() - 1 : at - 1, at, is_last ? 0 : at + 1, diffusivity.varies);
    if (is_first && !wraps()) equation.before = 0;
    if (is_last && !wraps()) equation.after = 0;
    return equation;
  }

  /// The same for one diffusivity, away from a line's ends.
  KOKKOS_FORCEINLINE_FUNCTION bool is_plain(int first, int end) const {
    return !diffusivity.varies && first > 0 && end < length();
  }
  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> plain(int line, int at) const {
    return between(line, at - 1, at, at + 1, false);
  }

  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> between(int line, int before, int at, int after, bool varies) const {
    Real const height = heights.data[index(line, at)];
    bool const is_free = fixed[index(line, at)] == 0;
    bool const is_there = !is_nan(height);
    auto const coupling = [&](int other, Real geometry) {
      auto const given = [&](int place) {
        return diffusivity.grid(along_rows ? line : place, along_rows ? place : line);
      };
      Real const side = varies ? in_series(given(at), given(other)) : diffusivity.number;
      Real const open = lesser(geometry * side, Real{Equation<Real>::stiffest});
      bool const has_other = !is_nan(heights.data[index(line, other)]);
      return (is_free & is_there & has_other) != 0 ? open : 0;
    };
    Couplings<Real> const of_row = couplings[along_rows ? line : at];
    return {height, coupling(before, along_rows ? of_row.sideways : of_row.north),
            coupling(after, along_rows ? of_row.sideways : of_row.south)};
  }

 private:
  /// Half of each cell: the harmonic mean.
  KOKKOS_FORCEINLINE_FUNCTION static Real in_series(Real one, Real other) {
    Real const less = lesser(one, other);
    return less > 0 ? less * (2 / (1 + less / greater(one, other))) : 0;
  }
};

}  // namespace thalweg::landscape::detail
