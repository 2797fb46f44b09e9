#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../core/concepts.hpp"
#include "../core/epilogue.hpp"
#include "detail/elements.hpp"
#include "semirings.hpp"

namespace thalweg {

/// Alpha or beta for sums of type T, made from any number. For integers it notes whether the value has survived.
template <class T>
struct GemmScalar {
  T value{};
  bool fits = true;

  template <std::convertible_to<T> Given>
  KOKKOS_FUNCTION constexpr GemmScalar(Given given) {
    if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Given>) {
      constexpr auto limit = static_cast<Given>(std::uint64_t{1} << (std::numeric_limits<T>::digits - 1)) * 2;
      if (given >= (std::is_signed_v<T> ? -limit : 0) && given < limit) value = static_cast<T>(given);
    } else {
      value = static_cast<T>(given);
    }
    // Unsigned integers wrap round, so -1 is one of theirs.
    if constexpr (std::is_integral_v<T> && (std::is_signed_v<T> || std::is_floating_point_v<Given>))
      fits = static_cast<Given>(value) == given;
  }

  template <detail::matmul::Half Given>
    requires(!std::convertible_to<Given, T>)
  KOKKOS_FUNCTION constexpr GemmScalar(Given given) : GemmScalar(static_cast<float>(given)) {}

  template <class Real, class Imaginary>
  KOKKOS_FUNCTION constexpr GemmScalar(Real real, Imaginary imaginary) : value(real, imaginary) {}
  GemmScalar() = default;
};

/// Alpha or beta for a product of these Views.
template <class A, class B, class C, class Semiring = PlusTimes>
using GemmScalarFor = GemmScalar<detail::matmul::SumOf<ValueOf<A>, ValueOf<B>, ValueOf<C>, Semiring>>;

/// Floats are multiplied as floats.
struct TrueFloat {};

/// Where it is faster, each float is split into three bfloat16 that add up to it, and tensor cores multiply those. The
/// error stays within the bound of TrueFloat, but the bits differ.
struct SplitFloat {};

/// As in `GemmOptions{.semiring = MinPlus{}}`, `GemmOptions{.epilogue = add_bias}` or
/// `GemmOptions{.floats = SplitFloat{}}`.
template <class Semiring = PlusTimes, class Epilogue = NoEpilogue, class Floats = TrueFloat>
struct GemmOptions {
  Semiring semiring = {};
  /// `epilogue(value, row, col)`, or `epilogue(value, batch, row, col)` where C has rank 3, is called once for each
  /// element with alpha A B + beta C, and returns what to store. Until then that element of C keeps its old value.
  Epilogue epilogue = {};
  Floats floats = {};
};

}  // namespace thalweg
