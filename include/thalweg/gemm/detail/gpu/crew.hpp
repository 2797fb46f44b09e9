#pragma once

#include "../../../core/detail/kokkos.hpp"

namespace thalweg::detail::matmul::gpu {

/// Where a team's shared memory is. A host's level 0 holds only 32 KiB.
template <class Exec>
inline constexpr int scratch_level = runs_on_host<Exec> ? 1 : 0;

/// The `Threads` threads of a team, each with a `State`. On a GPU they are real. On a host, one thread plays them all
/// in turn, so that a kernel written as phases between barriers runs there unchanged.
template <class State, int Threads, class Member>
class Crew {
 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Crew(Member const& member) : member_(member) {}

  /// Calls `phase(state, thread)` for each thread.
  template <class Phase>
  KOKKOS_FORCEINLINE_FUNCTION void each(Phase const& phase) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    phase(states_[0], static_cast<int>(static_cast<unsigned>(member_.team_rank()) % Threads));
#else
    for (int thread = 0; thread < Threads; ++thread) phase(states_[thread], thread);
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
#ifdef THALWEG_DETAIL_ON_DEVICE
    __syncthreads();  // team_barrier() tests the block's shape first, and that branch splits the hot loop
#endif
  }

 private:
  Member const& member_;
#ifdef THALWEG_DETAIL_ON_DEVICE
  State states_[1];
#else
  State states_[Threads];
#endif
};

}  // namespace thalweg::detail::matmul::gpu
