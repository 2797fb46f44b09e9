#pragma once

#include <cstdint>
#include <string>

#include "kokkos.hpp"

namespace thalweg::detail {

/// A Kokkos Tools region that lasts as long as this object.
class ProfilingRegion {
 public:
  [[gnu::noinline]] explicit ProfilingRegion(char const* name) { Kokkos::Profiling::pushRegion(name); }
  explicit ProfilingRegion(std::string const& name) { Kokkos::Profiling::pushRegion(name); }
  ProfilingRegion(ProfilingRegion const&) = delete;
  ProfilingRegion& operator=(ProfilingRegion const&) = delete;
  ~ProfilingRegion() { Kokkos::Profiling::popRegion(); }
};

/// Calls `launch()`, which goes round Kokkos, so that Kokkos Tools still see a kernel on `exec`.
template <class Exec, class Launch>
[[gnu::always_inline]] inline void as_kernel(Exec const& exec, std::string const& label, Launch const& launch) {
  std::uint64_t kernel = 0;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &kernel);
  launch();
  Kokkos::Tools::endParallelFor(kernel);
}

}  // namespace thalweg::detail
