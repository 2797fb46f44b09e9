#pragma once

#include "../core/concepts.hpp"
#include "detail/arguments.hpp"
#include "detail/blocks.hpp"
#include "mode.hpp"
#include "options.hpp"

namespace thalweg {

/// C = alpha op(A) op(B) + beta C as a functor. Under `policy(exec)` it runs the kernels of `gemm`. Under any other
/// policy, over (row, col) or for a C of rank 3 over (batch, row, col), it takes one element a call. The constructor
/// checks its arguments as `gemm` does.
template <AnyView A, AnyView B, AnyView C, class Semiring = PlusTimes, class Epilogue = NoEpilogue>
class Gemm {
  using Scalar = GemmScalarFor<A, B, C, Semiring>;
  using Options = GemmOptions<Semiring, Epilogue>;
  using Index = detail::matmul::Index;
  static constexpr int rank = detail::rank_of<C>;

 public:
  Gemm(GemmMode mode_a, GemmMode mode_b, Scalar alpha, A const& a, B const& b, Scalar beta, C const& c,
       GemmOptions<Semiring, Epilogue> const& options = {})
      : a_(a), b_(b), c_(c), blocks_(make_blocks(mode_a, mode_b, alpha, a, b, beta, c, options)) {}

  Gemm(Scalar alpha, A const& a, B const& b, Scalar beta, C const& c,
       GemmOptions<Semiring, Epilogue> const& options = {})
      : Gemm('N', 'N', alpha, a, b, beta, c, options) {}

  template <ExecutionSpace Exec>
  [[nodiscard]] auto policy(Exec const& exec) const {
    return policy(exec, {}, detail::end_of(c_));
  }

  /// For the elements of C from `begin` up to `end`. Throws std::invalid_argument unless they are a part of it.
  template <ExecutionSpace Exec>
  [[nodiscard]] auto policy(Exec const& exec, Corner<rank> const& begin, Corner<rank> const& end) const {
    detail::require_reachable<Exec, A, B, C>();
    detail::require_part_of("Gemm::policy", c_, begin, end);
    auto const along = [&](int axis) { return detail::Span{begin.index[axis], end.index[axis]}; };
    return blocks_.template policy<rank>(exec, rank == 3 ? along(0) : detail::Span{0, 1}, along(rank - 2),
                                         along(rank - 1));
  }

  KOKKOS_FUNCTION void operator()(Index row, Index col) const
    requires(rank == 2)
  {
    blocks_.multiply_element(0, row, col);
  }

  KOKKOS_FUNCTION void operator()(Index batch, Index row, Index col) const
    requires(rank == 3)
  {
    blocks_.multiply_element(batch, row, col);
  }

  void operator()(detail::CpuBlock tag, Index first, Index second, Index third = 0) const {
    blocks_(tag, first, second, third);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(detail::GpuBlock tag, Index first, Index second, Index third = 0) const {
    blocks_(tag, first, second, third);
  }

 private:
  static auto make_blocks(GemmMode mode_a, GemmMode mode_b, Scalar alpha, A const& a, B const& b, Scalar beta,
                          C const& c, Options const& options) {
    namespace matmul = detail::matmul;
    if constexpr (matmul::require_matrices<A, B, C, Semiring>()) {
      matmul::require_arguments("Gemm", mode_a, mode_b, alpha, a, b, beta, c);
      return matmul::ProductBlocks(
          matmul::make_product<Semiring>(mode_a, mode_b, alpha.value, a, b, beta.value, c, options.epilogue),
          typename C::execution_space().concurrency());
    } else {
      return nullptr;
    }
  }

  // These keep the memory alive.
  A a_;
  B b_;
  C c_;
  decltype(make_blocks({}, {}, {}, a_, b_, {}, c_, std::declval<Options>())) blocks_;
};

}  // namespace thalweg
