#pragma once

// Instances beside the default one. Kokkos 3.4 has none on the host.

#include <Kokkos_Core.hpp>
#include <chrono>
#include <future>
#include <type_traits>

namespace thalweg::test {

template <class Exec>
Exec new_instance() {
#if KOKKOS_VERSION < 50000
  return Exec();
#else
#ifdef KOKKOS_ENABLE_OPENMP
  // partition_space returns the default instance unless parallel regions may nest, and cannot divide one thread.
  if constexpr (std::is_same_v<Exec, Kokkos::OpenMP>) {
    return Exec(Exec().concurrency());
  } else
#endif
  {
    return Kokkos::Experimental::partition_space(Exec(), 1)[0];
  }
#endif
}

/// Does `work` while a kernel occupies the host instance `busy`. A launch or a fence there, and so a global fence too,
/// would wait for that kernel, which gives up after `patience`. Returns whether the work ended first.
template <class Exec, class Work>
bool gets_by(Exec const& busy, std::chrono::milliseconds patience, Work const& work) {
  std::promise<void> started;
  std::promise<void> done;
  auto outcome = std::async(std::launch::async, [&] {
    bool ended_first = false;
    Kokkos::parallel_for("occupy", Kokkos::RangePolicy<Exec>(busy, 0, 1), [&](int /*only*/) {
      started.set_value();
      ended_first = done.get_future().wait_for(patience) == std::future_status::ready;
    });
    busy.fence();
    return ended_first;
  });
  started.get_future().wait();
  work();
  done.set_value();
  return outcome.get();
}

}  // namespace thalweg::test
