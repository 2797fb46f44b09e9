#pragma once

#include <string>

#include "../../core/detail/profiling.hpp"
#include "arguments.hpp"
#include "cpu/multiply.hpp"
#include "gpu/multiply.hpp"
#include "partial_sums.hpp"
#include "tensor/multiply.hpp"

namespace thalweg::detail::matmul {

template <class Floats, class Exec, class Work, class Space>
THALWEG_NOINLINE void dispatch(Exec const& exec, Work const& product, Workspace<Space>& workspace) {
  if (product.is_empty()) return;
  if (product.depth == 0) {
    store_totals(exec, product, PartialSums<typename Work::Value>{{}, 0, 0});
  } else if constexpr (runs_on_host<Exec>) {
    cpu::multiply(exec, product, workspace);
  } else if constexpr (tensor::takes<Work, Floats>) {
    tensor::multiply(exec, product, workspace);
  } else {
    gpu::multiply(exec, product, workspace);
  }
}

/// The whole of `gemm` and `gemv`.
template <class Exec, class T, class A, class B, class C, class Semiring, class Epilogue, class Floats, class Scratch>
[[gnu::always_inline]] inline void check_and_multiply(Exec const& exec, GemmMode mode_a, GemmMode mode_b,
                                                      GemmScalar<T> alpha, A const& a, B const& b, GemmScalar<T> beta,
                                                      C const& c,
                                                      GemmOptions<Semiring, Epilogue, Floats> const& options,
                                                      Scratch&& workspace) {
  require_reachable<Exec, A, B, C>();
  static std::string const name =
      rank_of<C> == 1 ? "thalweg::gemv" : "thalweg::gemm";  // a small product is quicker than a new one
  ProfilingRegion const region(name);
  require_arguments(rank_of<C> == 1 ? "gemv" : "gemm", mode_a, mode_b, alpha, a, b, beta, c);
  // Made anew for each use, the first can stay in registers.
  auto const product = [&]() __attribute__((always_inline)) {
    return make_product<Semiring>(mode_a, mode_b, alpha.value, a, b, beta.value, c, options.epilogue);
  };
  if constexpr (runs_on_host<Exec> && cpu::works_in_place<decltype(product())>) {
    if (auto const single = product(); cpu::is_one_row_of_tiles(single))
      return cpu::run_here(exec, cpu::RowOfTiles<T, Semiring>(single, 0, 0, single.rows));
  }
  dispatch<Floats>(exec, product(), workspace);
  if (!std::is_reference_v<Scratch> && workspace.bytes() > 0) fence(exec, "thalweg::gemm::release_scratch");
}

}  // namespace thalweg::detail::matmul
