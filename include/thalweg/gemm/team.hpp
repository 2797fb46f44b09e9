#pragma once

#include "../core/concepts.hpp"
#include "../core/detail/teams.hpp"
#include "detail/arguments.hpp"
#include "detail/cpu/team.hpp"
#include "detail/gpu/team_product.hpp"
#include "mode.hpp"
#include "options.hpp"

namespace thalweg {

/// C = alpha op(A) op(B) + beta C by one team, inside a kernel, on Views in global or scratch memory. All of the team's
/// threads and vector lanes call it with the same arguments. It begins and ends with a team barrier.
///
/// C must share no element with A or B. What the call on an execution space throws for, this one aborts for.
template <TeamMember Member, ViewOfRank<2> A, ViewOfRank<2> B, ViewOfRank<2> C, class Semiring = PlusTimes,
          class Epilogue = NoEpilogue>
KOKKOS_FORCEINLINE_FUNCTION void gemm(Member const& member, GemmMode mode_a, GemmMode mode_b,
                                      GemmScalarFor<A, B, C, Semiring> alpha, A const& a, B const& b,
                                      GemmScalarFor<A, B, C, Semiring> beta, C const& c,
                                      GemmOptions<Semiring, Epilogue> const& options = {}) {
  namespace matmul = detail::matmul;
  if constexpr (matmul::require_operands<A, B, C, Semiring>()) {
    matmul::abort_unless_fit(mode_a, mode_b, alpha, a, b, beta, c);
    auto const product =
        matmul::as_product<Semiring>(mode_a, mode_b, alpha.value, a, b, beta.value, c, options.epilogue);
    detail::barrier(member);
#ifdef THALWEG_DETAIL_ON_DEVICE
    // The layout's type decides, so that the compiler knows the unit strides.
    if constexpr (std::is_same_v<typename C::array_layout, Kokkos::LayoutRight>) {
      matmul::gpu::multiply_in_team(product.transposed());
    } else {
      matmul::gpu::multiply_in_team(product);
    }
#else
    matmul::cpu::multiply_in_team(member.team_rank(), member.team_size(),
                                  matmul::down_the_columns<typename C::array_layout>(product));
#endif
    detail::barrier(member);
  }
}

/// C = alpha A B + beta C by one team.
template <TeamMember Member, ViewOfRank<2> A, ViewOfRank<2> B, ViewOfRank<2> C, class Semiring = PlusTimes,
          class Epilogue = NoEpilogue>
KOKKOS_FORCEINLINE_FUNCTION void gemm(Member const& member, GemmScalarFor<A, B, C, Semiring> alpha, A const& a,
                                      B const& b, GemmScalarFor<A, B, C, Semiring> beta, C const& c,
                                      GemmOptions<Semiring, Epilogue> const& options = {}) {
  gemm(member, 'N', 'N', alpha, a, b, beta, c, options);
}

}  // namespace thalweg
