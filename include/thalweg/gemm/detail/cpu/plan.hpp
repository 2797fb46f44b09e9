#pragma once

// How a product is shared among CPU threads. Each takes whole blocks of C and packs for itself, so none waits for
// another. Whatever decides the order of an element's terms depends on the product's shape and not on the threads.

#include <numeric>

#include "block.hpp"
#include "small.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

struct Plan {
  Index slices, slice_depth;
  Index task_rows, task_cols;
  Index tasks_down, tasks_across, tasks;
  Index workers;
  Blocking blocking;
  bool staged;  // whether a task sums in scratch memory and stores each element once
};

/// The size of the pieces, multiples of `grain`, when `length` is cut evenly into `pieces`.
inline Index piece_of(Index length, Index pieces, Index grain) { return round_up(ceil_div(length, pieces), grain); }

inline Index count_slices(Shape const& product) {
  constexpr Index most_slices = 64, most_partial_sums = Index{1} << 20, shortest_slice = 2048;
  Index const slices =
      lesser(product.depth / shortest_slice, most_partial_sums / (product.batches * product.rows * product.cols));
  return slices >= most_slices ? most_slices : (slices >= 16 ? slices / 16 * 16 : 1);
}

/// Cuts each matrix into a grid of blocks, a multiple of `pieces` in number, that takes the least time.
template <class R>
void choose_grid(Plan& plan, Index rows, Index cols, Index pieces) {
  constexpr Index pack_cost = 3 * R::lanes;  // in multiplications, for one element
  constexpr Index staged_side = 512;
  Index const most_rows = plan.staged ? staged_side : 4096;
  Index const most_cols = plan.staged ? staged_side : R::block_cols;
  double least = 0;
  for (Index down = 1; down <= pieces; ++down) {
    if (pieces % down != 0) continue;
    Index const across = pieces / down;
    Index const task_rows = piece_of(rows, down * ceil_div(rows, down * most_rows), R::pack_rows);
    Index const task_cols = piece_of(cols, across * ceil_div(cols, across * most_cols), R::tile_cols);
    Index const rounds = ceil_div(ceil_div(rows, task_rows) * ceil_div(cols, task_cols), pieces);
    double const cost =
        static_cast<double>(rounds) * static_cast<double>(task_rows * task_cols + pack_cost * (task_rows + task_cols));
    if (down == 1 || cost < least) {
      least = cost;
      plan.task_rows = lesser(task_rows, rows);
      plan.task_cols = lesser(task_cols, cols);
    }
  }
}

template <class Work>
bool needs_staging(Work const& product) {
  return !Work::Out::is_plain || (product.output.c.row_stride != 1 && product.rows > 1);
}

template <class Work>
Blocking blocking_for(Work const& product, Plan const& plan) {
  using T = typename Work::Value;
  using R = Registers<T, typename Work::Semiring>;
  Blocking blocking{};
  constexpr Index few = 128;  // a matrix of this side stays in cache as it is
  bool const is_small = greater(greater(product.rows, product.cols), product.depth) <= few;
  blocking.packs_a =
      Work::FactorA::converts || product.a.row_stride != 1 || (!is_small && plan.task_cols > R::tile_cols);
  blocking.packs_b = Work::FactorB::converts || (!is_small && plan.task_rows > 2 * R::tile_rows);
  blocking.is_vector = product.cols == 1;
  blocking.depth = lesser(plan.slice_depth, piece_of(plan.slice_depth, ceil_div(plan.slice_depth, R::block_depth), 16));
  Index const fitting = greater(R::block_bytes / Index{sizeof(T)} / R::block_depth, R::tile_rows);
  blocking.rows = is_small && blocking.packs_a
                      ? R::tile_rows
                      : piece_of(plan.task_rows, ceil_div(plan.task_rows, fitting), R::tile_rows);
  return blocking;
}

template <class Work>
Plan make_plan(Work const& product, Index threads) {
  using R = Registers<typename Work::Value, typename Work::Semiring>;
  Plan plan{};
  plan.slice_depth = ceil_div(product.depth, count_slices(product));
  plan.slices = ceil_div(product.depth, plan.slice_depth);
  plan.staged = needs_staging(product) && plan.slices == 1;

  double const work = static_cast<double>(product.batches * ceil_div(product.rows, R::pack_rows) *
                                          round_up(product.cols, R::tile_cols)) *
                      static_cast<double>(product.depth + 8);
  plan.workers = static_cast<Index>(lesser(1 + work / least_work, static_cast<double>(threads)));

  Index const matrices = product.batches * plan.slices;
  Index const pieces = matrices >= 4 * plan.workers ? 1 : plan.workers / std::gcd(plan.workers, matrices);
  choose_grid<R>(plan, product.rows, product.cols, pieces);
  plan.tasks_down = ceil_div(product.rows, plan.task_rows);
  plan.tasks_across = ceil_div(product.cols, plan.task_cols);
  plan.tasks = matrices * plan.tasks_down * plan.tasks_across;
  plan.workers = lesser(plan.workers, plan.tasks);

  plan.blocking = blocking_for(product, plan);
  return plan;
}

/// For a block policy, whose blocks cannot depend on the threads: squares, the largest of which there are enough.
template <class Work>
Plan make_block_plan(Work const& product) {
  constexpr Index enough_blocks = 48;
  Index side = 384;  // it and its halves are whole register tiles
  while (side > 48 && product.batches * ceil_div(product.rows, side) * ceil_div(product.cols, side) < enough_blocks)
    side /= 2;
  Plan plan{};
  plan.slices = 1;
  plan.slice_depth = greater<Index>(product.depth, 1);
  plan.task_rows = lesser(side, greater<Index>(product.rows, 1));
  plan.task_cols = lesser(side, greater<Index>(product.cols, 1));
  plan.staged = needs_staging(product);
  plan.blocking = blocking_for(product, plan);
  return plan;
}

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
