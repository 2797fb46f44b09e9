#pragma once

// The types that a matrix may hold, the type in which a product of them is summed, and the way to and from it.

#include <complex>
#include <cstdint>
#include <type_traits>

#include "../../core/detail/kokkos.hpp"
#include "../semirings.hpp"

namespace thalweg::detail::matmul {

template <class T>
inline constexpr bool is_complex = false;
template <class Real>
inline constexpr bool is_complex<Kokkos::complex<Real>> = true;

/// Kernels handle these by their parts, since a GPU cannot call their members.
template <class T>
inline constexpr bool is_std_complex = false;
template <class Real>
inline constexpr bool is_std_complex<std::complex<Real>> = true;

template <class T>
concept Complex = is_complex<T> || is_std_complex<T>;

/// A real of 16 bits, such as Kokkos's half_t and bhalf_t or the compiler's _Float16.
template <class T>
concept Half = sizeof(T) == 2 && !std::is_integral_v<T> && !std::is_enum_v<T> && requires(T half, float single) {
  static_cast<float>(half);
  static_cast<T>(single);
};

template <class T>
concept Number = std::is_arithmetic_v<T> || Half<T> || Complex<T>;

template <class T>
struct ComputedPart : std::conditional<Half<T>, float, T> {};
template <Complex T>
struct ComputedPart<T> : std::type_identity<typename T::value_type> {};

/// The built-in type in which a T, or each of its two parts, is computed.
template <class T>
using PartOf = typename ComputedPart<T>::type;

template <class A, class B, class C, class Semiring>
constexpr auto choose_sum() {
  constexpr bool are_numbers = Number<A> && Number<B> && Number<C>;
  constexpr bool are_same = std::is_same_v<A, C> && std::is_same_v<B, C>;
  constexpr bool are_integers = std::is_integral_v<A> && std::is_integral_v<B> && std::is_integral_v<C>;
  constexpr bool any_integer = std::is_integral_v<A> || std::is_integral_v<B> || std::is_integral_v<C>;
  constexpr bool has_own_integers = any_integer && (!std::is_same_v<Semiring, PlusTimes> || std::is_same_v<C, bool>);
  if constexpr (!are_numbers || has_own_integers) {  // a conversion would change which integer is the semiring's zero
    return std::conditional<are_same, C, void>{};
  } else if constexpr (are_integers) {
    using Signed = std::conditional_t<sizeof(A) < 8 && sizeof(B) < 8, std::int32_t, std::int64_t>;
    using Wider = std::conditional_t<std::is_signed_v<C>, Signed, std::make_unsigned_t<Signed>>;
    return std::conditional<sizeof(C) >= sizeof(Wider), C, Wider>{};
  } else if constexpr (std::is_integral_v<C> || (!Complex<C> && (Complex<A> || Complex<B>))) {
    return std::type_identity<void>{};
  } else {
    using Real = std::common_type_t<PartOf<A>, PartOf<B>, PartOf<C>>;
    return std::conditional<Complex<C>, Kokkos::complex<Real>, Real>{};
  }
}

template <class A, class B, class C, class Semiring>
using ChosenSum = typename decltype(choose_sum<A, B, C, Semiring>())::type;

/// Fails to compile, in words, unless such matrices can be multiplied.
template <class A, class B, class C, class Semiring>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool require_elements() {
  constexpr bool are_numbers = Number<A> && Number<B> && Number<C>;
  constexpr bool have_sum = !std::is_void_v<ChosenSum<A, B, C, Semiring>>;
  constexpr bool have_plain_sum = !std::is_void_v<ChosenSum<A, B, C, PlusTimes>>;
  static_assert(are_numbers, "thalweg: the elements of a matrix must be integers, reals or complex numbers");
  static_assert(!are_numbers || have_plain_sum,
                "thalweg: C cannot hold this product: a complex factor needs a complex C, a real factor a real or "
                "complex C, and a C of bool needs factors of bool");
  static_assert(have_sum || !have_plain_sum,
                "thalweg: under a semiring other than PlusTimes, integer matrices must all have one element type");
  return are_numbers && have_sum;
}

template <class A, class B, class C, class Semiring>
inline constexpr bool have_sum = Number<A> && !std::is_void_v<ChosenSum<A, B, C, Semiring>>;

/// The widest of the three, with at least 32 bits. Where there is none it is a stand-in, so that `require_elements`
/// gives the only error.
template <class A, class B, class C, class Semiring>
using SumOf = std::conditional_t<have_sum<A, B, C, Semiring>, ChosenSum<A, B, C, Semiring>, Kokkos::complex<double>>;

/// The element as a T, which is a SumOf it.
template <class T, class Stored>
KOKKOS_FORCEINLINE_FUNCTION constexpr T read_as(Stored const* element) {
  using Part = PartOf<T>;
  if constexpr (std::is_same_v<T, Stored>) {
    return *element;
  } else if constexpr (Complex<Stored>) {
    auto const* const parts = reinterpret_cast<PartOf<Stored> const*>(element);
    return T(static_cast<Part>(parts[0]), static_cast<Part>(parts[1]));
  } else {
    return T(static_cast<Part>(static_cast<PartOf<Stored>>(*element)));  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <class T, class Stored>
KOKKOS_FORCEINLINE_FUNCTION constexpr void write(Stored* element, T value) {
  if constexpr (std::is_same_v<T, Stored>) {
    *element = value;
  } else if constexpr (Complex<Stored>) {
    auto* const parts = reinterpret_cast<PartOf<Stored>*>(element);
    parts[0] = static_cast<PartOf<Stored>>(value.real());
    parts[1] = static_cast<PartOf<Stored>>(value.imag());
  } else {
    *element = static_cast<Stored>(static_cast<PartOf<Stored>>(value));
  }
}

}  // namespace thalweg::detail::matmul
