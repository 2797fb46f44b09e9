#pragma once

#include <atomic>
#include <string>

#include "../../../core/detail/profiling.hpp"
#include "../../../core/workspace.hpp"
#include "worker.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// A thread's share of a batch of small matrices.
template <class Work>
struct SmallShares {
  Work product;
  Small kernel;
  Index share;

  void operator()(Index worker) const {
    Span const batches{worker * share, lesser((worker + 1) * share, product.batches)};
    multiply_small(kernel, product.part(batches, {0, product.rows}, {0, product.cols}));
  }
};

inline constexpr char const* blocks_label = "thalweg::gemm::blocks";

/// Waking a thread pool takes longer than a small product, so a lone worker is the calling thread. It still takes its
/// turn on `exec`.
template <class Exec, class Job>
[[gnu::always_inline]] inline void run_here(Exec const& exec, Job const& job) {
  static std::string const label = blocks_label;
  if constexpr (!launches_return_done<Exec>) fence(exec, blocks_label);
  as_kernel(exec, label, job);
}

/// Returns when they have ended.
template <class Exec, class Kernel>
void run_workers(Exec const& exec, Index workers, Kernel const& kernel) {
  if (workers == 1) return run_here(exec, [&] { kernel(0); });
  launch_flat(exec, blocks_label, workers, kernel);
  if constexpr (!launches_return_done<Exec>) fence(exec, blocks_label);
}

template <class Exec, class Work, class Space>
void multiply(Exec const& exec, Work const& product, Workspace<Space>& workspace) {
  if (Small const kernel = small_kernel_for(product); kernel != Small::no) {
    if (product.batches == 1 || product.batches * work_of_one(product) < least_work)
      return run_here(exec, [&] { multiply_small(kernel, product); });
    Index const share = round_up(ceil_div(product.batches, exec.concurrency()), handful_of(product));
    return run_workers(exec, ceil_div(product.batches, share), SmallShares<Work>{product, kernel, share});
  }

  Plan const plan = make_plan(product, exec.concurrency());
  std::size_t const bytes = measure_scratch([&](Arena& arena) { Worker<Work>::lay_out(arena, plan); });
  bool const on_stack = bytes <= Worker<Work>::stack_bytes;
  std::atomic<Index> turns = plan.workers;
  Worker<Work> worker{product, plan, {{}, 0, 1}, nullptr, bytes, &turns};
  if (!on_stack || plan.slices > 1) {
    carve(exec, workspace, [&](Arena& arena) {
      worker.partial_sums = take_partial_sums<typename Work::Value>(arena, product, plan.slices);
      if (!on_stack) worker.scratch = arena.take<unsigned char>(static_cast<std::size_t>(plan.workers) * bytes);
    });
  }
  run_workers(exec, plan.workers, worker);
  if (plan.slices > 1) store_totals(exec, product, worker.partial_sums);
}

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
