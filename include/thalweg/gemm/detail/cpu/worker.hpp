#pragma once

#include <atomic>
#include <memory>

#include "../../../core/detail/blocks.hpp"
#include "../../../core/workspace.hpp"
#include "../partial_sums.hpp"
#include "plan.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// Takes tasks until none is left.
template <class Work>
struct Worker {
  using T = typename Work::Value;
  using Semiring = typename Work::Semiring;
  using Block = BlockProduct<T, Semiring>;

  /// Scratch memory up to this size lies on the thread's stack, so small products need no workspace.
  static constexpr std::size_t stack_bytes = std::size_t{64} * 1024;

  Work product;
  Plan plan;
  PartialSums<T> partial_sums;
  unsigned char* scratch;  // null for the stack
  std::size_t scratch_bytes;
  std::atomic<Index>* turns;  // counts the handfuls of tasks that have been taken

  struct Scratch {
    Block block;
    T* staging;
  };

  static Scratch lay_out(Arena& arena, Plan const& plan) {
    return {{plan.blocking, arena.take<T>(Block::size_of_a(plan.blocking)),
             arena.take<T>(Block::size_of_b(plan.blocking, plan.task_cols))},
            arena.take<T>(plan.staged ? plan.task_rows * plan.task_cols : 0)};
  }

  THALWEG_NOINLINE void operator()(Index worker) const {
    unsigned char stack[stack_bytes];
    Arena arena(scratch == nullptr ? stack : scratch + static_cast<std::size_t>(worker) * scratch_bytes, scratch_bytes);
    Scratch const own = lay_out(arena, plan);
    Index const handful = greater<Index>(plan.tasks / (16 * plan.workers), 1);
    for (Index turn = worker; turn * handful < plan.tasks; turn = turns->fetch_add(1, std::memory_order_relaxed)) {
      for (Index task = turn * handful; task < lesser((turn + 1) * handful, plan.tasks); ++task) run(task, own);
    }
  }

  void run(Index task, Scratch const& own) const {
    Index const row = take_digit(task, plan.tasks_down) * plan.task_rows;
    Index const col = take_digit(task, plan.tasks_across) * plan.task_cols;
    Index const slice = take_digit(task, plan.slices);
    multiply(task, row, col, lesser(plan.task_rows, product.rows - row), lesser(plan.task_cols, product.cols - col),
             slice, own);
  }

  /// One block of a block policy or a team, which have no workspace.
  THALWEG_NOINLINE void multiply(Span batches, Span rows, Span cols) const {
    if (product.depth == 0) return multiply_plainly(product.part(batches, rows, cols));
    if (batches.size() == 0 || rows.size() == 0 || cols.size() == 0) return;
    if (Small const kernel = small_kernel_for(product); kernel != Small::no)
      return multiply_small(kernel, product.part(batches, rows, cols));
    multiply_in_blocks(batches.first, rows, cols);
  }

 private:
  THALWEG_NOINLINE void multiply_in_blocks(Index batch, Span rows, Span cols) const {
    unsigned char stack[stack_bytes];
    auto const heap =
        scratch_bytes > stack_bytes ? std::make_unique_for_overwrite<unsigned char[]>(scratch_bytes) : nullptr;
    Arena arena(heap ? heap.get() : stack, scratch_bytes);
    multiply(batch, rows.first, cols.first, rows.size(), cols.size(), 0, lay_out(arena, plan));
  }

  void multiply(Index batch, Index row, Index col, Index rows, Index cols, Index slice, Scratch const& own) const {
    auto const& output = product.output;
    Index const k = slice * plan.slice_depth;
    Target<T> target{own.staging,         rows, one_of<Semiring, T>(), zero_of<Semiring, T>(), product.a.conjugated,
                     product.b.conjugated};
    if (plan.slices > 1) {
      target.data = partial_sums.of(slice).at(batch, row, col);
      target.col_stride = product.rows;
    } else if constexpr (Work::Out::is_plain) {
      if (!plan.staged) {
        target.data = output.c.at(batch, row, col);
        target.col_stride = output.c.col_stride;
        target.alpha = output.alpha;
        target.beta = output.beta;
      }
    }
    own.block(product.a.from(batch, row, k), product.b.from(batch, col, k), rows, cols,
              lesser(plan.slice_depth, product.depth - k), target);
    if (plan.staged) store_staged(output, own.staging, batch, row, col, rows, cols);
  }

  /// `own_output` is a copy, which the compiler knows that no store can change.
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  static void store_staged(typename Work::Out const own_output, T const* sums, Index batch, Index row, Index col,
                           Index rows, Index cols) {
    for (Index j = 0; j < cols; ++j) {
      for (Index i = 0; i < rows; ++i) own_output.store(sums[j * rows + i], batch, row + i, col + j);
    }
  }
};

template <class Work>
Worker<Work> block_worker(Work const& product) {
  Plan const plan = make_block_plan(product);
  return {
      product, plan, {{}, 0, 1}, nullptr, measure_scratch([&](Arena& arena) { Worker<Work>::lay_out(arena, plan); }),
      nullptr};
}

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
