#pragma once

#include <utility>

#include "../core/concepts.hpp"
#include "../core/workspace.hpp"
#include "detail/dispatch.hpp"
#include "mode.hpp"
#include "options.hpp"

namespace thalweg {

/// C = alpha op(A) op(B) + beta C, where each mode says what op is. Views of rank 3 are batches, indexed
/// (batch, row, col). Sums are taken in the widest of the three element types, and at least in 32 bits.
///
/// Where beta is zero C is not read, and where alpha is zero A and B are not. An unknown mode, extents that do not
/// conform, or a C that shares elements with A or B throws std::invalid_argument before anything is written.
/// The work may still be running on `exec` when the call returns.
template <ExecutionSpace Exec, AnyView A, AnyView B, AnyView C, class Semiring = PlusTimes, class Epilogue = NoEpilogue,
          class Floats = TrueFloat, AnyWorkspace Scratch = Workspace<Exec>>
void gemm(Exec const& exec, GemmMode mode_a, GemmMode mode_b, GemmScalarFor<A, B, C, Semiring> alpha, A const& a,
          B const& b, GemmScalarFor<A, B, C, Semiring> beta, C const& c,
          GemmOptions<Semiring, Epilogue, Floats> const& options = {}, Scratch&& workspace = {}) {
  if constexpr (detail::matmul::require_matrices<A, B, C, Semiring>()) {
    detail::matmul::check_and_multiply(exec, mode_a, mode_b, alpha, a, b, beta, c, options,
                                       std::forward<Scratch>(workspace));
  }
}

/// C = alpha A B + beta C.
template <ExecutionSpace Exec, AnyView A, AnyView B, AnyView C, class Semiring = PlusTimes, class Epilogue = NoEpilogue,
          class Floats = TrueFloat, AnyWorkspace Scratch = Workspace<Exec>>
void gemm(Exec const& exec, GemmScalarFor<A, B, C, Semiring> alpha, A const& a, B const& b,
          GemmScalarFor<A, B, C, Semiring> beta, C const& c,
          GemmOptions<Semiring, Epilogue, Floats> const& options = {}, Scratch&& workspace = {}) {
  gemm(exec, 'N', 'N', alpha, a, b, beta, c, options, std::forward<Scratch>(workspace));
}

/// On the default instance of C's execution space, as in Kokkos Kernels.
template <AnyView A, AnyView B, AnyView C, class Semiring = PlusTimes, class Epilogue = NoEpilogue,
          class Floats = TrueFloat, AnyWorkspace Scratch = Workspace<typename C::execution_space>>
void gemm(GemmMode mode_a, GemmMode mode_b, GemmScalarFor<A, B, C, Semiring> alpha, A const& a, B const& b,
          GemmScalarFor<A, B, C, Semiring> beta, C const& c,
          GemmOptions<Semiring, Epilogue, Floats> const& options = {}, Scratch&& workspace = {}) {
  gemm(typename C::execution_space(), mode_a, mode_b, alpha, a, b, beta, c, options, std::forward<Scratch>(workspace));
}

/// y = alpha op(A) x + beta y, by the rules of `gemm`. An epilogue takes (value, row).
template <ExecutionSpace Exec, ViewOfRank<2> A, ViewOfRank<1> X, ViewOfRank<1> Y, class Semiring = PlusTimes,
          class Epilogue = NoEpilogue, class Floats = TrueFloat, AnyWorkspace Scratch = Workspace<Exec>>
void gemv(Exec const& exec, GemmMode mode, GemmScalarFor<A, X, Y, Semiring> alpha, A const& a, X const& x,
          GemmScalarFor<A, X, Y, Semiring> beta, Y const& y,
          GemmOptions<Semiring, Epilogue, Floats> const& options = {}, Scratch&& workspace = {}) {
  if constexpr (detail::matmul::require_operands<A, X, Y, Semiring>())
    detail::matmul::check_and_multiply(exec, mode, 'N', alpha, a, x, beta, y, options,
                                       std::forward<Scratch>(workspace));
}

/// On the default instance of A's execution space, as in Kokkos Kernels.
template <ViewOfRank<2> A, ViewOfRank<1> X, ViewOfRank<1> Y, class Semiring = PlusTimes, class Epilogue = NoEpilogue,
          class Floats = TrueFloat, AnyWorkspace Scratch = Workspace<typename A::execution_space>>
void gemv(GemmMode mode, GemmScalarFor<A, X, Y, Semiring> alpha, A const& a, X const& x,
          GemmScalarFor<A, X, Y, Semiring> beta, Y const& y,
          GemmOptions<Semiring, Epilogue, Floats> const& options = {}, Scratch&& workspace = {}) {
  gemv(typename A::execution_space(), mode, alpha, a, x, beta, y, options, std::forward<Scratch>(workspace));
}

}  // namespace thalweg
