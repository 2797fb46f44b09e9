#pragma once

// What one element of C becomes. The functor, the fixed-size product and the tuned kernels all share it.

#include "elements.hpp"

namespace thalweg::detail::matmul {

template <class Semiring, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T zero_of() {
  return Semiring::template zero<T>();
}

template <class Semiring, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T one_of() {
  return Semiring::template one<T>();
}

template <class Semiring, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_zero(T value) {
  return value == zero_of<Semiring, T>();
}

template <class Semiring, class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T multiply_add(T a, T b, T sum) {
  return Semiring::add(sum, Semiring::multiply(a, b));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T conjugate_if([[maybe_unused]] bool wanted, T value) {
  if constexpr (is_complex<T>) {
    return wanted ? Kokkos::conj(value) : value;
  } else {
    return value;
  }
}

/// alpha sum + beta old. Where beta is zero, `old` is not read.
template <class Semiring, class T, class Stored>
KOKKOS_FORCEINLINE_FUNCTION constexpr T blend(T alpha, T sum, T beta, Stored const* old) {
  T const scaled = Semiring::multiply(alpha, sum);
  return is_zero<Semiring>(beta) ? scaled : multiply_add<Semiring>(beta, read_as<T>(old), scaled);
}

}  // namespace thalweg::detail::matmul
