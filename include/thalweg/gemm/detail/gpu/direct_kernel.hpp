#pragma once

#include "../partial_sums.hpp"
#include "direct_tile.hpp"

namespace thalweg::detail::matmul::gpu {

/// For matrices too small or thin to fill a team's tile: each thread takes a DirectTile, over one slice of k.
/// Neighbouring threads take neighbours along whichever of batch, k and the rows is contiguous.
template <int Side, class Work>
struct DirectKernel {
  Work product;
  PartialSums<typename Work::Value> partial_sums;
  Index down, across;
  Index near_batches, near_slices;  // so many neighbouring threads differ in these alone

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const {
    Index batch = take_digit(thread, near_batches);
    Index slice = take_digit(thread, near_slices);
    Index const row = take_digit(thread, down) * Side;
    Index const col = take_digit(thread, across) * Side;
    if (partial_sums.slices > near_slices) slice += take_digit(thread, partial_sums.slices);
    batch += thread * near_batches;
    if (batch >= product.batches) return;

    DirectTile<Work, Side> tile(product, batch, row, col);
    tile.accumulate(slice, partial_sums.slices);
    if (partial_sums.slices > 1) {
      tile.store_in(partial_sums.of(slice));
    } else {
      tile.store();
    }
  }
};

/// The threads that one slice takes.
template <int Side>
Index direct_threads(Shape const& product) {
  return product.batches * ceil_div(product.rows, Side) * ceil_div(product.cols, Side);
}

template <int Side, class Exec, class Work, class T>
void launch_direct(Exec const& exec, Work const& product, PartialSums<T> const& partial_sums) {
  constexpr Index warp = 32;
  Index const near_batches = product.is_interleaved() ? lesser(warp, product.batches) : 1;
  bool const runs_along_k = product.rows < product.cols ? product.b.col_stride == 1 : product.a.col_stride == 1;
  Shape padded = product;
  padded.batches = round_up(product.batches, near_batches);
  launch_flat(
      exec, "thalweg::gemm::direct", partial_sums.slices * direct_threads<Side>(padded),
      DirectKernel<Side, Work>{product, partial_sums, ceil_div(product.rows, Side), ceil_div(product.cols, Side),
                               near_batches, runs_along_k ? partial_sums.slices : 1});
}

}  // namespace thalweg::detail::matmul::gpu
