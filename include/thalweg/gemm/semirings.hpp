#pragma once

// A semiring names the two operations of a matrix product. Both must be associative and commutative, since
// kernels reorder terms and swap factors. zero() is the identity of `add` and absorbs under `multiply`; one() is the
// identity of `multiply`.

#include <concepts>
#include <limits>
#include <type_traits>

#include "../core/detail/kokkos.hpp"

namespace thalweg {
namespace detail::matmul {

template <class T>
inline constexpr T infinity =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();

/// The type in which arithmetic on T wraps round instead of overflowing.
template <class T>
struct Wrapping : std::type_identity<T> {};
template <std::signed_integral T>
struct Wrapping<T> : std::make_unsigned<decltype(+T())> {};

}  // namespace detail::matmul

/// Ordinary arithmetic. Integers wrap round.
struct PlusTimes {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T zero() {
    return T(0);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T one() {
    return T(1);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T add(T a, T b) {
    using Wrapping = typename detail::matmul::Wrapping<T>::type;
    return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T multiply(T a, T b) {
    using Wrapping = typename detail::matmul::Wrapping<T>::type;
    return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
  }
};

/// Lengths of paths: a product's element is the least A(i, k) + B(k, j). zero() means "no path". It is infinity,
/// or an integer type's largest value, which then stays as it is under addition.
struct MinPlus {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T zero() {
    return detail::matmul::infinity<T>;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T one() {
    return T(0);
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T add(T a, T b) {
    return b < a ? b : a;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static constexpr T multiply(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      return a == zero<T>() || b == zero<T>() ? zero<T>() : static_cast<T>(a + b);
    } else {
      return a + b;
    }
  }
};

}  // namespace thalweg
