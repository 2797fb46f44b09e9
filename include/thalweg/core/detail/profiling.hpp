#pragma once

#include "kokkos.hpp"

namespace thalweg::detail {

/// A Kokkos Tools region that lasts as long as this object.
class ProfilingRegion {
 public:
  [[gnu::noinline]] explicit ProfilingRegion(char const* name) { Kokkos::Profiling::pushRegion(name); }
  ProfilingRegion(ProfilingRegion const&) = delete;
  ProfilingRegion& operator=(ProfilingRegion const&) = delete;
  ~ProfilingRegion() { Kokkos::Profiling::popRegion(); }
};

}  // namespace thalweg::detail
