#pragma once

// What the products refuse.

#include <string>
#include <type_traits>

#include "../../core/concepts.hpp"
#include "../../core/detail/errors.hpp"
#include "../../core/detail/overlap.hpp"
#include "views.hpp"

namespace thalweg::detail::matmul {

/// Fails to compile, in words, unless such Views can be multiplied. Callers skip the rest, so that no error follows.
template <class A, class B, class C, class Semiring>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool require_operands() {
  static_assert(std::is_reference_v<typename C::reference_type>,
                "thalweg: C is not updated atomically, so it must not be an atomic View");
  static_assert(!std::is_const_v<typename C::value_type>, "thalweg: an output View must not have const elements");
  return require_elements<ValueOf<A>, ValueOf<B>, ValueOf<C>, Semiring>();
}

template <class A, class B, class C, class Semiring>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool require_matrices() {
  static_assert(rank_of<C> == 2 || rank_of<C> == 3, "thalweg: C must have rank 2, or rank 3 for a batch");
  static_assert((rank_of<A> == 2 || rank_of<A> == rank_of<C>) && (rank_of<B> == 2 || rank_of<B> == rank_of<C>),
                "thalweg: A and B must each have rank 2 or the rank of C");
  return require_operands<A, B, C, Semiring>();
}

[[noreturn, gnu::noinline]] inline void refuse_mode(char const* call, char const* name, GemmMode mode) {
  refuse(call, "the mode of ", name, " is \"", std::string(mode.letter == '\0' ? 0 : 1, mode.letter),
         R"(", which is none of "N", "T" and "C")");
}

[[noreturn, gnu::noinline]] inline void refuse_extents(char const* call, GemmMode mode_a, GemmMode mode_b,
                                                       PrintedShape const& a, PrintedShape const& b,
                                                       PrintedShape const& c) {
  refuse(call, "the extents do not conform: A is ", a, mode_a.transposes() ? " before it is transposed" : "",
         c.rank == 1 ? ", x is " : ", B is ", b, mode_b.transposes() ? " before it is transposed" : "",
         c.rank == 1 ? ", y is " : ", C is ", c,
         c.rank == 3 ? "; the batch comes first, as in (batch, row, col), also in a Fortran array" : "");
}

template <class T, class A, class B, class C>
[[gnu::always_inline]] inline void require_arguments(char const* call, GemmMode mode_a, GemmMode mode_b,
                                                     GemmScalar<T> alpha, A const& a, B const& b, GemmScalar<T> beta,
                                                     C const& c) {
  if (!mode_a.is_known()) refuse_mode(call, "A", mode_a);
  if (!mode_b.is_known()) refuse_mode(call, "B", mode_b);
  if (!alpha.fits || !beta.fits)
    refuse(call, alpha.fits ? "beta" : "alpha", " is no value of the matrices' integer type");
  if (!conform(mode_a, mode_b, a, b, c)) refuse_extents(call, mode_a, mode_b, shape_of(a), shape_of(b), shape_of(c));
  char const* const result = rank_of<C> == 1 ? "y" : "C";
  require_own_elements(call, result, c);
  if (share_elements(c, a)) refuse(call, result, " (", shape_of(c), ") shares elements with A (", shape_of(a), ")");
  if (share_elements(c, b)) {
    refuse(call, result, " (", shape_of(c), ") shares elements with ", rank_of<C> == 1 ? "x (" : "B (", shape_of(b),
           ")");
  }
}

/// The same inside a kernel, where only the plainest overlap is cheap to find.
template <class T, class A, class B, class C>
KOKKOS_FORCEINLINE_FUNCTION void abort_unless_fit(GemmMode mode_a, GemmMode mode_b, GemmScalar<T> alpha, A const& a,
                                                  B const& b, GemmScalar<T> beta, C const& c) {
  if (!mode_a.is_known() || !mode_b.is_known()) Kokkos::abort("thalweg::gemm: a mode is none of N, T and C");
  if (!alpha.fits || !beta.fits)
    Kokkos::abort("thalweg::gemm: alpha or beta is no value of the matrices' integer type");
  if (!conform(mode_a, mode_b, a, b, c)) Kokkos::abort("thalweg::gemm: the extents of A, B and C do not conform");
  void const* const result = c.data();
  if ((result == a.data() || result == b.data()) && c.size() > 0 && cols_of(a, mode_a) > 0)
    Kokkos::abort("thalweg::gemm: C shares elements with A or B");
}

}  // namespace thalweg::detail::matmul
