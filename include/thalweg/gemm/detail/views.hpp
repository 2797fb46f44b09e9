#pragma once

// From the caller's Views to a Product. A View of rank 1 is a column, and one of rank 2 stands for the same matrix
// throughout a batch.

#include <type_traits>

#include "../../core/concepts.hpp"
#include "../mode.hpp"
#include "product.hpp"

namespace thalweg::detail::matmul {

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Index batches_of(View const& view) {
  return rank_of<View> == 3 ? static_cast<Index>(view.extent(0)) : 1;
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Index rows_of(View const& view, GemmMode mode = {}) {
  constexpr int first = rank_of<View> == 3 ? 1 : 0;
  return static_cast<Index>(mode.transposes() ? view.extent(first + 1) : view.extent(first));
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Index cols_of(View const& view, GemmMode mode = {}) {
  if constexpr (rank_of<View> == 1) {
    return 1;
  } else {
    return rows_of(view, mode.transposes() ? 'N' : 'T');
  }
}

template <class T, class View>
KOKKOS_FORCEINLINE_FUNCTION Strided<T> strided(View const& view, bool transposed = false) {
  constexpr int first = rank_of<View> == 3 ? 1 : 0;
  Strided<T> matrices{view.data(), 0, static_cast<Index>(stride_of(view, first)), 0};
  if constexpr (rank_of<View> == 3) matrices.batch_stride = static_cast<Index>(stride_of(view, 0));
  if constexpr (rank_of<View> > 1) matrices.col_stride = static_cast<Index>(stride_of(view, first + 1));
  return transposed ? matrices.transposed() : matrices;
}

template <class A, class B, class C>
KOKKOS_FORCEINLINE_FUNCTION bool conform(GemmMode mode_a, GemmMode mode_b, A const& a, B const& b, C const& c) {
  return (rank_of<A> < 3 || batches_of(a) == batches_of(c)) && (rank_of<B> < 3 || batches_of(b) == batches_of(c)) &&
         rows_of(a, mode_a) == rows_of(c) && cols_of(b, mode_b) == cols_of(c) &&
         cols_of(a, mode_a) == rows_of(b, mode_b);
}

/// Lets the epilogue of a single matrix or vector be called as that of a batch.
template <class Epilogue, int Rank>
struct WithoutBatch {
  Epilogue epilogue;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(T value, Index /*batch*/, Index row, [[maybe_unused]] Index col) const {
    if constexpr (Rank == 1) {
      return call_users(epilogue, value, row);
    } else {
      return call_users(epilogue, value, row, col);
    }
  }
};

/// The kernels work down the columns of C. Where its rows are the contiguous lines, they get C^T = B^T A^T. Factors of
/// two types would need each kernel twice for that, so there the layout's type decides, and not the strides.
template <class Layout, class Work>
KOKKOS_FORCEINLINE_FUNCTION auto down_the_columns(Work const& product) {
  if constexpr (std::is_same_v<Work, decltype(product.transposed())>) {
    auto const& c = product.output.c;
    bool const is_right = product.cols == 1 || (product.rows > 1 && c.row_stride <= c.col_stride);
    return is_right ? product : product.transposed();
  } else if constexpr (std::is_same_v<Layout, Kokkos::LayoutRight>) {
    return product.transposed();
  } else {
    return product;
  }
}

/// Where alpha is zero the product has no terms, so that A and B are not read.
template <class Semiring, class T, class A, class B, class C, class Epilogue>
KOKKOS_FORCEINLINE_FUNCTION auto as_product(GemmMode mode_a, GemmMode mode_b, T alpha, A const& a, B const& b, T beta,
                                            C const& c, Epilogue const& epilogue) {
  using ForBatch = std::conditional_t<rank_of<C> == 3 || std::is_same_v<Epilogue, NoEpilogue>, Epilogue,
                                      WithoutBatch<Epilogue, rank_of<C>>>;
  Index const depth = is_zero<Semiring>(alpha) ? 0 : cols_of(a, mode_a);
  if (depth == 0) alpha = zero_of<Semiring, T>();  // an empty sum stays zero under an infinite alpha
  return Product<T, Semiring, ForBatch, ValueOf<A>, ValueOf<B>, ValueOf<C>>{
      {batches_of(c), rows_of(c), cols_of(c), depth},
      {strided<ValueOf<A> const>(a, mode_a.transposes()), mode_a.conjugates()},
      {strided<ValueOf<B> const>(b, !mode_b.transposes()), mode_b.conjugates()},
      {strided<ValueOf<C>>(c), alpha, beta, {epilogue}}};
}

/// The same, turned for the kernels.
template <class Semiring, class T, class A, class B, class C, class Epilogue>
KOKKOS_FORCEINLINE_FUNCTION auto make_product(GemmMode mode_a, GemmMode mode_b, T alpha, A const& a, B const& b, T beta,
                                              C const& c, Epilogue const& epilogue) {
  using Layout = std::conditional_t<rank_of<C> == 1, Kokkos::LayoutLeft, typename C::array_layout>;
  return down_the_columns<Layout>(as_product<Semiring>(mode_a, mode_b, alpha, a, b, beta, c, epilogue));
}

}  // namespace thalweg::detail::matmul
