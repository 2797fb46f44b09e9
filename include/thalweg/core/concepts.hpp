#pragma once

#include <type_traits>

#include "detail/kokkos.hpp"

namespace thalweg {

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space<T>::value;

/// What a kernel under a TeamPolicy is given.
template <class T>
concept TeamMember = requires(T const& member) {
  member.league_rank();
  member.team_barrier();
};

template <class T>
concept AnyView = Kokkos::is_view<T>::value;

template <class T, int Rank>
concept ViewOfRank = AnyView<T> && detail::rank_of<T> == Rank;

template <class View>
using ValueOf = typename View::non_const_value_type;

namespace detail {

/// Fails to compile, in words, unless kernels on `Exec` can use each View's memory.
template <class Exec, class... Views>
constexpr void require_reachable() {
  static_assert((Kokkos::SpaceAccessibility<Exec, typename Views::memory_space>::accessible && ...),
                "thalweg: the execution space cannot reach the memory of a View passed to this call");
}

template <class... Views>
constexpr void require_writable() {
  static_assert((!std::is_const_v<typename Views::value_type> && ...),
                "thalweg: an output View must not have const elements");
}

}  // namespace detail
}  // namespace thalweg
