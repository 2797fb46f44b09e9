#pragma once

#include "kokkos.hpp"

namespace thalweg::detail {

/// A hint that `place` will soon be read. Inlined, as g++ deletes a call that only prefetches.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] void const* place) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(place)));
#elif !defined(THALWEG_DETAIL_ON_DEVICE)
  __builtin_prefetch(place);
#endif
}

/// The same for a stretch of memory, on a CPU only.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_bytes([[maybe_unused]] void const* first, [[maybe_unused]] int count) {
#ifndef THALWEG_DETAIL_ON_DEVICE
  for (int offset = 0; offset < count + 63; offset += 64) {
    __builtin_prefetch(static_cast<char const*>(first) + (offset < count ? offset : count - 1));
    asm volatile("");  // g++ deletes a loop that only prefetches
  }
#endif
}

}  // namespace thalweg::detail
