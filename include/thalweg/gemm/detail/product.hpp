#pragma once

// A product as the tuned kernels see it: pointers and strides, so that one kernel serves every layout and mode.

#include <climits>
#include <cstddef>
#include <type_traits>

#include "../../core/detail/blocks.hpp"
#include "../options.hpp"
#include "element_rule.hpp"

namespace thalweg::detail::matmul {

using Index = std::ptrdiff_t;

/// Removes the lowest digit, in base `count`, from a flat index and returns it.
KOKKOS_FORCEINLINE_FUNCTION Index take_digit(Index& flat, Index count) {
  if (count == 1) return 0;
  Index const digit = flat % count;
  flat /= count;
  return digit;
}

/// A batch of matrices. Strides count elements.
template <class T>
struct Strided {
  T* data;
  Index batch_stride, row_stride, col_stride;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* at(Index batch, Index row, Index col) const {
    return data + batch * batch_stride + row * row_stride + col * col_stride;
  }
  /// The part that starts at this element.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Strided from(Index batch, Index row, Index col) const {
    return {at(batch, row, col), batch_stride, row_stride, col_stride};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Strided transposed() const {
    return {data, batch_stride, col_stride, row_stride};
  }
};

/// A, or the transpose of B: in both, the columns run along k. It holds Elements, and they are read as T.
template <class T, class Element = T>
struct Factor : Strided<Element const> {
  using Stored = Element;
  static constexpr bool converts = !std::is_same_v<T, Element>;

  bool conjugated;

  KOKKOS_FORCEINLINE_FUNCTION T read(Element const* element) const {
    return conjugate_if(Complex<Element> && conjugated, read_as<T>(element));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factor from(Index batch, Index row, Index k) const {
    return {Strided<Element const>::from(batch, row, k), conjugated};
  }
};

struct Shape {
  Index batches, rows, cols, depth;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_empty() const { return batches == 0 || rows == 0 || cols == 0; }
};

/// Turns finished sums into elements of C. The epilogue takes (value, batch, row, col).
template <class T, class Ring, class Epilogue, class Element = T>
struct Output {
  using Stored = Element;
  static constexpr bool has_epilogue = !std::is_same_v<Epilogue, NoEpilogue>;
  /// Whether kernels may blend sums into C by themselves.
  static constexpr bool is_plain = !has_epilogue && std::is_same_v<T, Element>;

  Strided<Element> c;
  T alpha, beta;
  Epilogue epilogue;
  // Where `c` lies in the caller's C.
  bool transposed = false;
  Index first_batch = 0, first_row = 0, first_col = 0;

  template <class Old>
  KOKKOS_FORCEINLINE_FUNCTION T finish(T sum, Old const* old, Index batch, Index row, Index col) const {
    row += first_row;
    col += first_col;
    return static_cast<T>(call_users(epilogue, blend<Ring>(alpha, sum, beta, old), first_batch + batch,
                                     transposed ? col : row, transposed ? row : col));
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(T sum, Index batch, Index row, Index col) const {
    Element* const element = c.at(batch, row, col);
    write(element, finish(sum, element, batch, row, col));
  }
};

/// For each (batch, row, col), `output` gets the sum over k < depth of a(batch, row, k) b(batch, col, k), taken in T.
template <class T, class Ring, class Epilogue = NoEpilogue, class A = T, class B = T, class C = T>
struct Product : Shape {
  using Value = T;
  using Semiring = Ring;
  using FactorA = Factor<T, A>;
  using FactorB = Factor<T, B>;
  using Out = Output<T, Ring, Epilogue, C>;

  FactorA a;
  FactorB b;
  Out output;

  /// The same work as C^T = B^T A^T.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Product<T, Ring, Epilogue, B, A, C> transposed() const {
    return {{batches, cols, rows, depth},
            b,
            a,
            {output.c.transposed(), output.alpha, output.beta, output.epilogue, !output.transposed, output.first_batch,
             output.first_col, output.first_row}};
  }

  /// The work for one block of C.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Product part(Span of_batches, Span of_rows, Span of_cols) const {
    Index const batch = of_batches.first, row = of_rows.first, col = of_cols.first;
    return {{of_batches.size(), of_rows.size(), of_cols.size(), depth},
            a.from(batch, row, 0),
            b.from(batch, col, 0),
            {output.c.from(batch, row, col), output.alpha, output.beta, output.epilogue, output.transposed,
             output.first_batch + batch, output.first_row + row, output.first_col + col}};
  }

  /// Whether the batch is the fastest axis of C, as in a LayoutLeft View.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_interleaved() const {
    return batches > 1 && output.c.batch_stride < output.c.row_stride && output.c.batch_stride <= output.c.col_stride;
  }

  /// The plain loop for one element of C.
  KOKKOS_FORCEINLINE_FUNCTION void multiply_element(Index batch, Index row, Index col) const {
    T sum = zero_of<Ring, T>();
    A const* from_a = a.at(batch, row, 0);
    B const* from_b = b.at(batch, col, 0);
    for (Index left = depth; left > 0; left -= INT_MAX) {  // nvcc keeps four times as many loads in flight with an int
      for (auto terms = static_cast<int>(lesser<Index>(left, INT_MAX)); terms > 0; --terms) {
        sum = multiply_add<Ring>(a.read(from_a), b.read(from_b), sum);
        from_a += a.col_stride;
        from_b += b.col_stride;
      }
    }
    output.store(sum, batch, row, col);
  }
};

}  // namespace thalweg::detail::matmul
