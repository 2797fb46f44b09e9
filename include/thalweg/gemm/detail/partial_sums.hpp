#pragma once

// Where C is too small to occupy the machine, k is cut into slices that are summed apart. The slices' sums are then
// added in an order that depends on their number alone, so results repeat exactly.

#include "../../core/detail/arithmetic.hpp"
#include "../../core/workspace.hpp"
#include "product.hpp"

namespace thalweg::detail::matmul {

/// For each slice, a dense batch of column-major matrices.
template <class T>
struct PartialSums {
  Strided<T> first;
  Index elements, slices;

  KOKKOS_FORCEINLINE_FUNCTION Strided<T> of(Index slice) const {
    return {first.data + slice * elements, first.batch_stride, 1, first.col_stride};
  }

  /// The sum of one element over slices `start`, `start + step`, and so on.
  template <class Semiring>
  KOKKOS_FORCEINLINE_FUNCTION T total(Index element, Index start, Index step) const {
    T sum = zero_of<Semiring, T>();
    for (Index slice = start; slice < slices; slice += step) {
      sum = Semiring::add(sum, first.data[slice * elements + element]);
    }
    return sum;
  }
};

/// With fewer than two slices there is nothing to hold, and `arena` gives no memory.
template <class T>
PartialSums<T> take_partial_sums(Arena& arena, Shape const& product, Index slices) {
  Index const matrix = product.rows * product.cols;
  Index const elements = product.batches * matrix;
  return {{slices > 1 ? arena.take<T>(slices * elements) : nullptr, matrix, 1, product.rows}, elements, slices};
}

/// Adds all slices into the first `kept`.
template <class T, class Semiring>
struct FoldSlices {
  PartialSums<T> sums;
  Index kept;

  KOKKOS_FUNCTION void operator()(Index place) const {
    sums.first.data[place] = sums.template total<Semiring>(place % sums.elements, place / sums.elements, kept);
  }
};

template <class Work>
struct StoreTotals {
  static constexpr Index host_run = 256;  // rows that share one division on a CPU

  PartialSums<typename Work::Value> sums;
  typename Work::Out output;
  Index rows, cols, run;

  KOKKOS_FUNCTION void operator()(Index item) const {
    Index const runs = ceil_div(rows, run);
    Index const line = item / runs;
    Index const batch = line / cols;
    Index const first = (item - line * runs) * run;
    for (Index row = first; row < lesser(rows, first + run); ++row) {
      output.store(sums.template total<typename Work::Semiring>(line * rows + row, 0, 1), batch, row,
                   line - batch * cols);
    }
  }
};

/// Stores the sum of the slices in C. With no slices that sum is zero.
template <class Exec, class Work, class T>
void store_totals(Exec const& exec, Work const& product, PartialSums<T> sums) {
  if constexpr (!runs_on_host<Exec>) {
    constexpr Index longest_chain = 64;  // of loads by one GPU thread
    while (sums.slices > longest_chain) {
      Index const kept = ceil_div(sums.slices, longest_chain / 2);
      launch_flat(exec, "thalweg::gemm::fold_slices", kept * sums.elements,
                  FoldSlices<T, typename Work::Semiring>{sums, kept});
      sums.slices = kept;
    }
  }
  Index const run = runs_on_host<Exec> ? StoreTotals<Work>::host_run : 1;
  launch_flat(exec, "thalweg::gemm::store_totals", product.batches * product.cols * ceil_div(product.rows, run),
              StoreTotals<Work>{sums, product.output, product.rows, product.cols, run});
}

}  // namespace thalweg::detail::matmul
