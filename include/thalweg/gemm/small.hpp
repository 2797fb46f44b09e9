#pragma once

#include <cstddef>
#include <type_traits>

#include "../core/concepts.hpp"
#include "../unroll.hpp"
#include "detail/element_rule.hpp"
#include "mode.hpp"
#include "options.hpp"

namespace thalweg {
namespace detail::matmul {

template <class Matrix>
KOKKOS_FORCEINLINE_FUNCTION constexpr decltype(auto) element(Matrix& matrix, int row, int col) {
  if constexpr (std::is_array_v<Matrix>) {
    return matrix[row][col];
  } else if constexpr (AnyView<std::remove_const_t<Matrix>>) {
    return matrix(wide(row), wide(col));
  } else {
    return matrix(row, col);
  }
}

/// What a type tells of an extent, or 0. A View's data type has its fixed extents last, as in `double*[3]`.
template <class Matrix, unsigned Axis>
inline constexpr std::size_t fixed_extent = std::extent_v<Matrix, Axis>;
template <AnyView View, unsigned Axis>
  requires(Axis + std::rank_v<typename View::data_type> >= 2)
inline constexpr std::size_t fixed_extent<View, Axis> =
    std::extent_v<typename View::data_type, Axis + std::rank_v<typename View::data_type> - 2>;

template <class Matrix, int Rows, int Cols>
inline constexpr bool may_have_shape = (fixed_extent<Matrix, 0> == 0 || fixed_extent<Matrix, 0> == Rows) &&
                                       (fixed_extent<Matrix, 1> == 0 || fixed_extent<Matrix, 1> == Cols);

/// A matrix that is Rows x Cols under its mode.
template <class Matrix, int Rows, int Cols>
struct SmallFactor {
  static constexpr bool may_be_straight = may_have_shape<Matrix, Rows, Cols>;
  static constexpr bool may_be_transposed = may_have_shape<Matrix, Cols, Rows>;

  Matrix const& matrix;
  GemmMode mode;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr bool fits() const {
    return mode.is_known() && (mode.transposes() ? may_be_transposed : may_be_straight);
  }

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr T read(int row, int col) const {
    bool const transposed = may_be_transposed && (!may_be_straight || mode.transposes());
    auto const& stored = element(matrix, transposed ? col : row, transposed ? row : col);
    return conjugate_if(mode.conjugates(), read_as<T>(&stored));
  }
};

}  // namespace detail::matmul

/// The element type of a matrix that `small_gemm` takes.
template <class Matrix>
using ElementOf = std::remove_cvref_t<decltype(detail::matmul::element(std::declval<Matrix&>(), 0, 0))>;

namespace detail::matmul {

template <class A, class B, class C, class Semiring>
using SmallScalar = GemmScalar<SumOf<ElementOf<A const>, ElementOf<B const>, ElementOf<C>, Semiring>>;

}  // namespace detail::matmul

/// C = alpha op(A) op(B) + beta C, where op(A) is M x K and op(B) is K x N, by the calling thread alone and in
/// registers: for use inside a kernel. A matrix is a C array, or anything indexed as `matrix(row, col)`, such as a
/// View. All of A and B is read before C is written, so C may be either of them.
template <int M, int N, int K, class A, class B, class C, class Semiring = PlusTimes, class Epilogue = NoEpilogue>
KOKKOS_FORCEINLINE_FUNCTION constexpr void small_gemm(GemmMode mode_a, GemmMode mode_b,
                                                      detail::matmul::SmallScalar<A, B, C, Semiring> alpha, A const& a,
                                                      B const& b, detail::matmul::SmallScalar<A, B, C, Semiring> beta,
                                                      C&& c, GemmOptions<Semiring, Epilogue> const& options = {}) {
  namespace matmul = detail::matmul;
  using Left = matmul::SmallFactor<A, M, K>;
  using Right = matmul::SmallFactor<B, K, N>;
  static_assert(M > 0 && N > 0 && K > 0, "thalweg: the extents of small_gemm must be positive");
  static_assert((Left::may_be_straight || Left::may_be_transposed) &&
                    (Right::may_be_straight || Right::may_be_transposed) &&
                    matmul::may_have_shape<std::remove_cvref_t<C>, M, N>,
                "thalweg: small_gemm<M, N, K> takes A as M x K, B as K x N and C as M x N, under their modes");
  if constexpr (matmul::require_elements<ElementOf<A const>, ElementOf<B const>, ElementOf<C>, Semiring>()) {
    using T = decltype(alpha.value);
    Left const left{a, mode_a};
    Right const right{b, mode_b};
    if (!left.fits() || !right.fits())
      Kokkos::abort("thalweg::small_gemm: a mode is unknown, or does not fit its matrix");
    if (!alpha.fits || !beta.fits)
      Kokkos::abort("thalweg::small_gemm: alpha or beta is no value of the matrices' type");

    T sums[M * N];
    THALWEG_UNROLL_FULL
    for (int place = 0; place < M * N; ++place) sums[place] = matmul::zero_of<Semiring, T>();
    if (!matmul::is_zero<Semiring>(alpha.value)) {
      THALWEG_UNROLL_FULL
      for (int k = 0; k < K; ++k) {
        THALWEG_UNROLL_FULL
        for (int place = 0; place < M * N; ++place) {
          sums[place] = matmul::multiply_add<Semiring>(left.template read<T>(place / N, k),
                                                       right.template read<T>(k, place % N), sums[place]);
        }
      }
    }
    THALWEG_UNROLL_FULL
    for (int place = 0; place < M * N; ++place) {
      auto* const result = &matmul::element(c, place / N, place % N);
      T const value = matmul::blend<Semiring>(alpha.value, sums[place], beta.value, result);
      matmul::write(result, static_cast<T>(options.epilogue(value, place / N, place % N)));
    }
  }
}

/// C = alpha A B + beta C.
template <int M, int N, int K, class A, class B, class C, class Semiring = PlusTimes, class Epilogue = NoEpilogue>
KOKKOS_FORCEINLINE_FUNCTION constexpr void small_gemm(detail::matmul::SmallScalar<A, B, C, Semiring> alpha, A const& a,
                                                      B const& b, detail::matmul::SmallScalar<A, B, C, Semiring> beta,
                                                      C&& c, GemmOptions<Semiring, Epilogue> const& options = {}) {
  constexpr bool factors_fit = detail::matmul::may_have_shape<A, M, K> && detail::matmul::may_have_shape<B, K, N>;
  static_assert(factors_fit, "thalweg: small_gemm<M, N, K> takes A as M x K, B as K x N and C as M x N");
  if constexpr (factors_fit) small_gemm<M, N, K>('N', 'N', alpha, a, b, beta, c, options);
}

}  // namespace thalweg
