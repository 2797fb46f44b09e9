#pragma once

#include <limits>

#include "kokkos.hpp"

namespace thalweg::detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class Real>
inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

/// One comparison, which vectorises, for any arithmetic type.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

/// For a count >= 0 and a step > 0.
template <class T, class Step>
KOKKOS_FORCEINLINE_FUNCTION constexpr T ceil_div(T count, Step step) {
  return (count + static_cast<T>(step) - 1) / static_cast<T>(step);
}

template <class T, class Step>
KOKKOS_FORCEINLINE_FUNCTION constexpr T round_up(T count, Step step) {
  return ceil_div(count, step) * static_cast<T>(step);
}

}  // namespace thalweg::detail
