#pragma once

// Launches crews over tiles. It also brings in the plainer launches and copies that stand between such kernels.

#include <cstddef>
#include <cstdint>

#include "../../core/workspace.hpp"
#include "host_copies.hpp"
#include "launch_range.hpp"
#include "tile_sizes.hpp"
#include "window.hpp"

namespace thalweg::detail {

/// Working memory for each host thread. A GPU team uses shared memory instead.
struct Slabs {
  unsigned char* first = nullptr;
  std::size_t bytes = 0;
  int count = 0;

  /// Room for the `Local` of any of these kernels, on as many threads as `items` can occupy.
  template <class... Kernels, class Exec>
  static Slabs take(Exec const& exec, Arena& arena, std::int64_t items) {
    if constexpr (runs_on_host<Exec>) {
      std::size_t largest = 0;
      ((largest = greater(largest, sizeof(typename Kernels::Local))), ...);
      largest = round_up(largest, Arena::alignment);
      auto const threads = static_cast<int>(lesser<std::int64_t>(exec.concurrency(), items));
      return {arena.take<unsigned char>(largest * static_cast<std::size_t>(threads)), largest, threads};
    } else {
      return {};
    }
  }
};

template <class Kernel>
struct SoloWorker {
  Kernel kernel;
  Slabs slabs;
  std::int64_t items;
  std::int64_t batch;
  std::int64_t* next_item;

  [[gnu::flatten, gnu::noinline]] void operator()(std::int64_t worker) const {
    Kernel const own = kernel;  // byte stores cannot alias a local copy
    auto& local =
        *reinterpret_cast<typename Kernel::Local*>(slabs.first + static_cast<std::size_t>(worker) * slabs.bytes);
    for (std::int64_t first = 0; (first = Atomics::add(next_item, batch)) < items;) {
      for (std::int64_t item = first; item < lesser(first + batch, items); ++item) own(Solo{}, local, item);
    }
  }
};

/// CUDA's kernels declare their `Local`, whose address is then known. HIP's take it from Kokkos: without optimisation,
/// its compiler would give each kernel the `__shared__` arrays of all the others too, far past 64 KiB.
#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool declares_local = true;
#else
inline constexpr bool declares_local = false;
#endif

template <class Kernel, int Threads>
struct TeamWorker {
  using Local = typename Kernel::Local;
  Kernel kernel;

  template <class Member>
  KOKKOS_FUNCTION void operator()(Member const& member) const {
#ifdef __CUDA_ARCH__
    __shared__ __attribute__((aligned(shared_alignment))) unsigned char memory[sizeof(Local)];
#else
    void* const memory = team_memory(member, sizeof(Local));
#endif
    kernel(Team<Member, Threads>{{}, member}, *reinterpret_cast<Local*>(memory), member.league_rank());
  }
};

/// About as many crews of a kernel as can run together.
template <Mode M, class Kernel, class Exec>
std::int64_t crews_at_once(Exec const& exec) {
  return M == Mode::solo ? exec.concurrency() : ceil_div(exec.concurrency(), 2 * Kernel::threads);
}

/// Calls `kernel(crew, local, item)` for each item. A Kernel names its working memory, `Local`, which starts
/// uninitialised, and the `threads` of a GPU team.
template <Mode M, class Exec, class Kernel>
void launch_crews(Exec const& exec, char const* label, std::int64_t items, Slabs const& slabs, Kernel const& kernel) {
  if (items == 0) return;
  if constexpr (M == Mode::solo) {
    alignas(64) std::int64_t next_item[8] = {};  // a cache line of its own
    // Neighbouring tiles share cache lines and pages, so a thread takes several in a row.
    std::int64_t const batch = lesser<std::int64_t>(1 + items / (32 * slabs.count), 16);
    launch(exec, label, lesser<std::int64_t>(slabs.count, items),
           SoloWorker<Kernel>{kernel, slabs, items, batch, next_item});
  } else {
    constexpr int threads =
        runs_on_host<Exec> ? 3 : Kernel::threads;  // few host threads, so that a test's barriers are quick
    constexpr int teams = 1024 / Kernel::threads;
    launch_teams<threads, teams, sizeof(typename Kernel::Local), declares_local>(exec, label, static_cast<int>(items),
                                                                                 TeamWorker<Kernel, threads>{kernel});
  }
}

}  // namespace thalweg::detail
