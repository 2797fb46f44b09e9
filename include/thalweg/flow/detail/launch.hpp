#pragma once

// Launches crews over tiles. It also brings in the plainer launches and copies that stand between such kernels.

#include <cstddef>
#include <cstdint>

#include "../../core/detail/occupancy.hpp"
#include "../../core/workspace.hpp"
#include "host_copies.hpp"
#include "launch_range.hpp"
#include "window.hpp"

namespace thalweg::flow::detail {

/// How tiles are worked on. GPUs use teams; a host can too, which is how tests reach the GPU's algorithms.
enum class Mode { solo, team };

template <class Exec>
inline constexpr Mode natural_mode = runs_on_host<Exec> ? Mode::solo : Mode::team;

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
      return {arena.take<unsigned char>(largest * threads), largest, threads};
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
    auto& local = *reinterpret_cast<typename Kernel::Local*>(slabs.first + worker * slabs.bytes);
    for (std::int64_t first = 0; (first = Atomics::add(next_item, batch)) < items;) {
      for (std::int64_t item = first; item < lesser(first + batch, items); ++item) own(Solo{}, local, item);
    }
  }
};

template <class Kernel, class Member, bool OnHost>
struct TeamWorker {
  Kernel kernel;
  void* slab;
  std::int64_t items;

  KOKKOS_FUNCTION void operator()(Member const& member) const {
    Team<Member, OnHost ? 1 : Kernel::threads> const crew{{}, member};
    auto& local = team_local<typename Kernel::Local>(member, slab);
    if constexpr (OnHost) {
      for (std::int64_t item = 0; item < items; ++item) {
        kernel(crew, local, item);
        crew.sync();
      }
    } else {
      kernel(crew, local, member.league_rank());
    }
  }
};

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
    constexpr bool on_host = runs_on_host<Exec>;
    constexpr int teams = Kernel::threads > 64 ? 4 : 10;  // small teams mostly wait at barriers, so many take turns
    constexpr int local_bytes = sizeof(typename Kernel::Local) + local_alignment;
    using Policy = Kokkos::TeamPolicy<Exec, Occupancy<Kernel::threads, teams, local_bytes>>;
    auto policy = on_host ? Policy(exec, 1, exec.concurrency() == 2 ? 2 : 1)
                          : Policy(exec, static_cast<int>(items), Kernel::threads);
    if constexpr (local_is_scratch && !on_host) policy.set_scratch_size(0, Kokkos::PerTeam(local_bytes));
    Kokkos::parallel_for(label, policy,
                         TeamWorker<Kernel, typename Policy::member_type, on_host>{kernel, slabs.first, items});
  }
}

}  // namespace thalweg::flow::detail
