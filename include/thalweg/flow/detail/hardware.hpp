#pragma once

// The flow module's seam: everything that names an instruction or a GPU built-in, each beside a portable form.

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../../core/detail/kokkos.hpp"
#include "../../unroll.hpp"

namespace thalweg::flow::detail {

/// a b + c, rounded once.
KOKKOS_FORCEINLINE_FUNCTION float fused(float a, float b, float c) { return fmaf(a, b, c); }
KOKKOS_FORCEINLINE_FUNCTION double fused(double a, double b, double c) { return fma(a, b, c); }

/// Eight aligned bytes as one word, the first lowest.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t load_eight(std::uint8_t const* bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  memcpy(&word, __builtin_assume_aligned(bytes, 8), 8);
  return word;
}

KOKKOS_FORCEINLINE_FUNCTION void store_eight(std::uint8_t* bytes, std::uint64_t word) {
  memcpy(__builtin_assume_aligned(bytes, 8), &word, 8);
}

/// Atomic updates of 32-bit and 64-bit integers that return the old value. On a GPU the built-ins know shared memory
/// from global, which Kokkos's generic atomics test at run time.
struct Atomics {
#ifdef THALWEG_DETAIL_ON_DEVICE
  template <class T>
  using Native = std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, int, unsigned>,
                                    std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>;
#endif

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T add(T* sum, T term) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    using Word = Native<std::make_unsigned_t<T>>;
    return static_cast<T>(atomicAdd(reinterpret_cast<Word*>(sum), static_cast<Word>(term)));
#else
    return __atomic_fetch_add(sum, term, __ATOMIC_RELAXED);
#endif
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void set_bits(T* word, T bits) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    // Shared memory has only a 32-bit instruction for this; a wider one would be a loop that retries.
    for (unsigned half = 0; half < sizeof(T) / 4; ++half) {
      auto const part = static_cast<unsigned>(bits >> (32 * half));
      if (part != 0) atomicOr(reinterpret_cast<unsigned*>(word) + half, part);
    }
#else
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T lower(T* least, T candidate) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(atomicMin(reinterpret_cast<Native<T>*>(least), static_cast<Native<T>>(candidate)));
    } else {
      return Kokkos::atomic_fetch_min(least, candidate);
    }
#else
    if constexpr (std::is_integral_v<T>) {
      T old = peek(least);
      while (candidate < old &&
             !__atomic_compare_exchange_n(least, &old, candidate, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
      return old;
    } else {
      return Kokkos::atomic_fetch_min(least, candidate);
    }
#endif
  }

  /// For memory that other threads update meanwhile, where either value will do.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T peek(T const* place) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    return *static_cast<T const volatile*>(place);
#else
    return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void post(T* place, T value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    *static_cast<T volatile*>(place) = value;
#else
    __atomic_store_n(place, value, __ATOMIC_RELAXED);
#endif
  }

  /// A post that many threads make: all but the first leave the cache line shared.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void announce(T* place, T value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    if (*place != value) *place = value;
#else
    if (peek(place) != value) post(place, value);
#endif
  }
};

/// A team barrier that also tells whether any thread's `vote` is true.
template <class Member>
KOKKOS_FORCEINLINE_FUNCTION bool barrier_any([[maybe_unused]] Member const& member, bool vote) {
#ifdef THALWEG_DETAIL_ON_DEVICE
  return __syncthreads_or(vote) != 0;
#else
  int votes = vote;
  member.team_barrier();
  member.team_reduce(Kokkos::Sum<int, Kokkos::HostSpace>(votes));
  return votes != 0;
#endif
}

/// HIP takes a team's `Local` from Kokkos's scratch memory. Without optimisation, its compiler would give each kernel
/// the `__shared__` arrays of all the others too, far past 64 KiB.
#ifdef KOKKOS_ENABLE_HIP
inline constexpr bool local_is_scratch = true;
#else
inline constexpr bool local_is_scratch = false;
#endif
inline constexpr int local_alignment = 16;

/// The team's `Local`: shared memory on a GPU, and `slab` on the host.
template <class Local, class Member>
KOKKOS_FORCEINLINE_FUNCTION Local& team_local([[maybe_unused]] Member const& member, [[maybe_unused]] void* slab) {
#if defined(__HIP_DEVICE_COMPILE__)
  return *static_cast<Local*>(member.team_shmem().get_shmem_aligned(sizeof(Local), local_alignment));
#elif defined(THALWEG_DETAIL_ON_DEVICE)
  __shared__ __attribute__((aligned(local_alignment))) unsigned char bytes[sizeof(Local)];  // at a known address
  return *reinterpret_cast<Local*>(bytes);
#else
  return *static_cast<Local*>(slab);
#endif
}

/// The lowest bit of each of eight bytes, as eight bits.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t gather_bits(std::uint64_t bytes) {
  return (bytes & 0x0101010101010101U) * 0x0102040810204080U >> 56U;
}

/// The reverse, for the lowest eight bits.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  return ((bits & 0x7FU) * 0x0002040810204081U & 0x0101010101010101U) | (bits & 0x80U) << 49U;
}

}  // namespace thalweg::flow::detail
