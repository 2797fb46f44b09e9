#pragma once

// What a GPU's team may ask for. The checks hold for a host's teams too, so that a build without a GPU notices.

#include "arithmetic.hpp"

namespace thalweg::detail {

/// The shared memory of one multiprocessor. It follows Kokkos's configuration, as the host's compiler must know it.
#if defined(KOKKOS_ARCH_HOPPER) || defined(KOKKOS_ARCH_BLACKWELL100)
inline constexpr int multiprocessor_shared_bytes = 228 * 1024;
#elif defined(KOKKOS_ARCH_AMPERE80) || defined(KOKKOS_ARCH_AMPERE87)
inline constexpr int multiprocessor_shared_bytes = 164 * 1024;
#elif defined(KOKKOS_ARCH_VOLTA) || defined(KOKKOS_ARCH_AMPERE) || defined(KOKKOS_ARCH_ADA89) || \
    defined(KOKKOS_ARCH_BLACKWELL)
inline constexpr int multiprocessor_shared_bytes = 96 * 1024;
#else
inline constexpr int multiprocessor_shared_bytes = 64 * 1024;
#endif

/// A team's shared memory with Kokkos's own share, which is 8 bytes a thread and a little more.
constexpr int team_bytes(int threads, int own_bytes) { return own_bytes + 8 * threads + 256; }

constexpr int teams_that_fit(int wanted, int threads, int own_bytes, int room = multiprocessor_shared_bytes) {
  return lesser(wanted, room / team_bytes(threads, own_bytes));
}

template <int Threads, int Teams, int SharedBytes>
struct CheckedOccupancy {
  static_assert(team_bytes(Threads, SharedBytes) <= 48 * 1024, "a team has 48 KiB of shared memory on every GPU");
  static_assert(Threads % 64 == 0, "a team is whole wavefronts of 64 lanes, and so whole warps of 32");
  static_assert(Threads * Teams <= 1024, "some multiprocessors hold only 1,024 threads");

#ifdef KOKKOS_ENABLE_HIP
  using Bounds = Kokkos::LaunchBounds<Threads, 1>;  // HIP reads the second number as wavefronts, and warns if it fails
#else
  using Bounds = Kokkos::LaunchBounds<Threads, teams_that_fit(Teams, Threads, SharedBytes)>;
#endif
};

/// Launch bounds that ask for registers so few that `Teams` share a multiprocessor, or as many as its shared memory
/// holds: Kokkos refuses to launch a kernel that asks for more.
template <int Threads, int Teams, int SharedBytes = 0>
using Occupancy = typename CheckedOccupancy<Threads, Teams, SharedBytes>::Bounds;

}  // namespace thalweg::detail
