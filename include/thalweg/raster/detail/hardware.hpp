#pragma once

// What names an instruction or a GPU's built-in, each beside a portable form.

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <thread>
#include <type_traits>

#include "../../core/detail/kokkos.hpp"
#include "../../unroll.hpp"

namespace thalweg::detail {

/// a b + c, rounded once.
KOKKOS_FORCEINLINE_FUNCTION float fused(float a, float b, float c) { return fmaf(a, b, c); }
KOKKOS_FORCEINLINE_FUNCTION double fused(double a, double b, double c) { return fma(a, b, c); }

/// 1 / x to a unit in the last place, for an x far from 0 and infinity. A GPU's own division tests for those.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real reciprocal(Real x) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, double>) {
    double guess = 0;  // right to 20 bits
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    double const error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
  }
#endif
  return 1 / x;
}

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

enum class Among { team, all };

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
    return std::atomic_ref(*sum).fetch_add(term, std::memory_order_relaxed);
#endif
  }

  /// Like `add`. It also hands what a thread has written to the threads that add to this sum later.
  template <Among Threads>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t add_and_hand_over(std::uint32_t* sum, std::uint32_t term) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    std::uint32_t old = 0;
    if constexpr (Threads == Among::team) {
      asm volatile("atom.acq_rel.cta.add.u32 %0, [%1], %2;" : "=r"(old) : "l"(sum), "r"(term) : "memory");
    } else {
      asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], %2;" : "=r"(old) : "l"(sum), "r"(term) : "memory");
    }
    return old;
#elif defined(THALWEG_DETAIL_ON_DEVICE)
    __threadfence();
    std::uint32_t const old = atomicAdd(sum, term);
    __threadfence();
    return old;
#else
    return std::atomic_ref(*sum).fetch_add(term, std::memory_order_acq_rel);
#endif
  }

  /// Reads such a sum, and takes over what has been handed over with it.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t take_over(std::uint32_t* sum) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    std::uint32_t value = 0;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(sum) : "memory");
    return value;
#elif defined(THALWEG_DETAIL_ON_DEVICE)
    return add_and_hand_over<Among::all>(sum, 0);
#else
    return std::atomic_ref(*sum).load(std::memory_order_acquire);
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t exchange(std::uint32_t* place, std::uint32_t value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    return atomicExch(place, value);
#else
    return std::atomic_ref(*place).exchange(value, std::memory_order_acq_rel);
#endif
  }

  /// False, and no change, unless it finds what is expected.
  KOKKOS_FORCEINLINE_FUNCTION static bool replace(std::uint32_t* place, std::uint32_t expected, std::uint32_t value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    return atomicCAS(place, expected, value) == expected;
#else
    return std::atomic_ref(*place).compare_exchange_strong(expected, value, std::memory_order_acq_rel);
#endif
  }

  /// For a loop that waits for another thread.
  KOKKOS_FORCEINLINE_FUNCTION static void pause() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    __nanosleep(200);
#elif !defined(THALWEG_DETAIL_ON_DEVICE)
    std::this_thread::yield();
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION static void set_bits(std::uint32_t* word, std::uint32_t bits) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    atomicOr(word, bits);
#else
    std::atomic_ref(*word).fetch_or(bits, std::memory_order_relaxed);
#endif
  }

  KOKKOS_FORCEINLINE_FUNCTION static void set_bit(std::uint64_t* word, int bit) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    // Shared memory has only a 32-bit instruction for this; a wider one would be a loop that retries.
    atomicOr(reinterpret_cast<unsigned*>(word) + (bit >> 5), 1U << (bit & 31));
#else
    std::atomic_ref(*word).fetch_or(std::uint64_t{1} << bit, std::memory_order_relaxed);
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
    if constexpr (sizeof(T) > 8) {
      return Kokkos::atomic_fetch_min(least, candidate);  // which needs no libatomic
    } else {
      T old = peek(least);
      while (candidate < old &&
             !std::atomic_ref(*least).compare_exchange_weak(old, candidate, std::memory_order_relaxed)) {
      }
      return old;
    }
#endif
  }

  /// For memory that other threads update meanwhile, where either value will do.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T peek(T const* place) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    return *static_cast<T const volatile*>(place);
#else
    return std::atomic_ref(*const_cast<T*>(place)).load(std::memory_order_relaxed);
#endif
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void post(T* place, T value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    *static_cast<T volatile*>(place) = value;
#else
    std::atomic_ref(*place).store(value, std::memory_order_relaxed);
#endif
  }

  /// Orders this thread's earlier and later accesses, as every thread sees them.
  KOKKOS_FORCEINLINE_FUNCTION static void publish() { Kokkos::memory_fence(); }

  /// Stores a value that many threads store. Only the first writes, so the cache line stays shared.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void announce(T* place, T value) {
#ifdef THALWEG_DETAIL_ON_DEVICE
    if (*place != value) *place = value;
#else
    if (peek(place) != value) post(place, value);
#endif
  }
};

/// The lowest bit of each of eight bytes, as eight bits.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t gather_bits(std::uint64_t bytes) {
  return (bytes & 0x0101010101010101U) * 0x0102040810204080U >> 56U;
}

/// The reverse, for the lowest eight bits.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  return ((bits & 0x7FU) * 0x0002040810204081U & 0x0101010101010101U) | (bits & 0x80U) << 49U;
}

}  // namespace thalweg::detail
