#pragma once

// Arithmetic on doubles with no branch and no call, so that a loop around it vectorises. The functions are right to a
// few units in the last place.

#include <cstdint>
#include <numbers>

#include "../../unroll.hpp"

namespace thalweg::detail {

KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t bits_of(double real) {
  return __builtin_bit_cast(std::uint64_t, real);
}
KOKKOS_FORCEINLINE_FUNCTION constexpr double real_of(std::uint64_t bits) { return __builtin_bit_cast(double, bits); }

/// `condition ? a : b`. From that, g++ would move the arithmetic of a and b into branches, and leave it there.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t pick(bool condition, std::uint64_t a, std::uint64_t b) {
#ifdef THALWEG_DETAIL_ON_DEVICE
  return condition ? a : b;
#else
  std::uint64_t const mask = std::uint64_t{0} - static_cast<std::uint64_t>(condition);
  return (a & mask) | (b & ~mask);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION double pick(bool condition, double a, double b) {
  return real_of(pick(condition, bits_of(a), bits_of(b)));
}

/// The sum of `coefficient(i)` x^i for i below `Terms`, which is even. Its two halves do not wait for each other.
template <int Terms, class Coefficient>
KOKKOS_FORCEINLINE_FUNCTION double series(double x, Coefficient const& coefficient) {
  double even = coefficient(Terms - 2);
  double odd = coefficient(Terms - 1);
  unroll<Terms / 2 - 1>([&](auto pair) {
    even = even * (x * x) + coefficient(Terms - 4 - 2 * pair);
    odd = odd * (x * x) + coefficient(Terms - 3 - 2 * pair);
  });
  return odd * x + even;
}

KOKKOS_FORCEINLINE_FUNCTION constexpr double factorial(int n) {
  double product = 1;
  for (int factor = 2; factor <= n; ++factor) product *= factor;
  return product;
}

/// x^exponent, for x from 0 to 1 and an exponent of at least 0. It is exact at 1. Both x and the result are taken as at
/// least about 10^-300.
KOKKOS_FORCEINLINE_FUNCTION double power_of_fraction(double x, double exponent) {
  constexpr unsigned fraction_bits = 52;
  constexpr double whole = 0x1.8p52;  // a sum with this is rounded to a whole number, which its last bits hold
  constexpr std::uint64_t bias = 1024;

  // x = m 2^e with m within a factor of the root of 2 from 1, and ln m = 2 artanh t.
  std::uint64_t const bits = bits_of(pick(x > 1e-300, x, 1e-300));
  std::uint64_t const biased = (bits + ((bias << fraction_bits) - bits_of(1 / std::numbers::sqrt2))) >> fraction_bits;
  double const m = real_of(bits - ((biased - bias) << fraction_bits));
  double const e = real_of(biased + (bits_of(whole) - bias)) - whole;
  double const t = (m - 1) / (m + 1);
  double const log2 = e + t * series<10>(t * t, [](int i) { return 2 * std::numbers::log2e / (2 * i + 1); });

  double const y = pick(log2 * exponent > -1000, log2 * exponent, -1000.0);
  double const rounded = y + whole;
  double const near_one =
      series<14>((y - (rounded - whole)) * std::numbers::ln2, [](int i) { return 1 / factorial(i); });
  return real_of(bits_of(near_one) + (bits_of(rounded) << fraction_bits));
}

/// The angle with this tangent, which is not negative, in eighths of a turn. It is exact at 1.
KOKKOS_FORCEINLINE_FUNCTION double eighths_of_turn(double tangent) {
  bool const is_low = tangent < std::numbers::sqrt2 - 1;
  bool const is_high = tangent > std::numbers::sqrt2 + 1;
  double const nearest = pick(is_low, 0.0, pick(is_high, 2.0, 1.0));
  double const rest =
      pick(is_low, tangent, pick(is_high, -1.0, tangent - 1)) / pick(is_low, 1.0, pick(is_high, tangent, tangent + 1));
  return nearest + rest * series<20>(-rest * rest, [](int i) { return 4 / std::numbers::pi / (2 * i + 1); });
}

}  // namespace thalweg::detail
