#pragma once

#include "worker.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// A share of the columns.
template <class Work>
THALWEG_NOINLINE void multiply_share(Index rank, Index threads, Work const& product) {
  if (Small const kernel = small_kernel_for(product); threads == 1 && kernel != Small::no && product.depth > 0)
    return multiply_small(kernel, product);
  Index const share = ceil_div(product.cols, threads);
  Span const cols{lesser(rank * share, product.cols), lesser((rank + 1) * share, product.cols)};
  auto const worker = block_worker(product);
  Plan const& plan = worker.plan;
  for (Index col = cols.first; col < cols.end; col += plan.task_cols) {
    for (Index row = 0; row < product.rows; row += plan.task_rows) {
      worker.multiply({0, 1}, {row, lesser(row + plan.task_rows, product.rows)},
                      {col, lesser(col + plan.task_cols, cols.end)});
    }
  }
}

/// One thread's part in a product by its team.
template <class Work>
[[gnu::always_inline]] inline void multiply_in_team(Index rank, Index threads, Work const& product) {
  if constexpr (works_in_place<Work>) {
    if (threads == 1 && is_one_row_of_tiles(product)) return RowOfTilesFor<Work>(product, 0, 0, product.rows)();
  }
  multiply_share(rank, threads, Work(product));  // only this copy need lie in memory
}

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
