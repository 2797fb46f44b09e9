#pragma once

// What packs have no operator for, each beside a portable form. These are the compilers' built-ins, since
// <immintrin.h> takes longer to compile than all of Thalweg's headers.

#include <cmath>
#include <type_traits>

#include "kokkos.hpp"
#include "pragmas.hpp"
#include "simd.hpp"

#if defined(__FMA__) && defined(__AVX2__) && !defined(THALWEG_DETAIL_ON_DEVICE)
#define THALWEG_DETAIL_X86
#endif
#if defined(__clang__) && __clang_major__ >= 18 && !defined(__NVCC__)
#define THALWEG_DETAIL_ELEMENTWISE
#endif

namespace thalweg::detail::simd::inline THALWEG_DETAIL_REGISTERS {

/// Whether `fused` is an instruction.
#if defined(__FMA__) || defined(__aarch64__)
inline constexpr bool fuses = true;
#else
inline constexpr bool fuses = false;
#endif

/// a b + c, rounded once.
template <class Real, class Reals>
[[gnu::always_inline]] inline Reals fused(Reals a, Reals b, Reals c) {
#if defined(THALWEG_DETAIL_ELEMENTWISE)
  return __builtin_elementwise_fma(a, b, c);
#elif defined(THALWEG_DETAIL_X86) && defined(__AVX512F__)
  constexpr int present_rounding = 4;
  if constexpr (std::is_same_v<Real, float>) {
    return __builtin_ia32_vfmaddps512_mask(a, b, c, -1, present_rounding);
  } else {
    return __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xFF, present_rounding);
  }
#elif defined(THALWEG_DETAIL_X86)
  if constexpr (std::is_same_v<Real, float>) {
    return __builtin_ia32_vfmaddps256(a, b, c);
  } else {
    return __builtin_ia32_vfmaddpd256(a, b, c);
  }
#else
  for (int lane = 0; lane < lanes<Real>; ++lane) c[lane] = std::fma(a[lane], b[lane], c[lane]);
  return c;
#endif
}

template <class Integers, class Integer>
[[gnu::always_inline]] inline bool any_lane_above(Integers pack, Integer limit) {
#if defined(THALWEG_DETAIL_X86) && defined(__AVX512F__)
  constexpr int above = 6;
  using Lane = std::conditional_t<sizeof(Integer) == 4, int, long long>;
  auto const given = __builtin_bit_cast(Pack<Lane>, pack);
  if constexpr (sizeof(Integer) == 4) {
    return __builtin_ia32_cmpd512_mask(given, broadcast<Lane>(limit), above, 0xFFFF) != 0;
  } else {
    return __builtin_ia32_cmpq512_mask(given, broadcast<Lane>(limit), above, 0xFF) != 0;
  }
#elif defined(THALWEG_DETAIL_X86)
  return __builtin_ia32_pmovmskb256(__builtin_bit_cast(Pack<char>, pack > limit)) != 0;
#else
  Integers const above = pack > limit;
  Integer any = 0;
  for (int lane = 0; lane < lanes<Integer>; ++lane) any |= above[lane];
  return any != 0;
#endif
}

/// Bit i is set if lane i of a comparison is true. It has four lanes, or eight of 32 bits.
template <class Comparison>
[[gnu::always_inline]] inline unsigned true_lanes(Comparison const& lanes) {
#ifdef THALWEG_DETAIL_X86
  if constexpr (sizeof(lanes[0]) == 8) {
    return static_cast<unsigned>(__builtin_ia32_movmskpd256(__builtin_bit_cast(Pack<double, 4>, lanes)));
  } else if constexpr (sizeof(lanes) == 32) {
    return static_cast<unsigned>(__builtin_ia32_movmskps256(__builtin_bit_cast(Pack<float, 8>, lanes)));
  } else {
    return static_cast<unsigned>(__builtin_ia32_movmskps(__builtin_bit_cast(Pack<float, 4>, lanes)));
  }
#else
  unsigned bits = 0;
  for (unsigned i = 0; i < sizeof(lanes) / sizeof(lanes[0]); ++i) bits |= static_cast<unsigned>(lanes[i]) & 1U << i;
  return bits;
#endif
}

/// Each lane as a `To`. g++ takes five shuffles to narrow four 64-bit lanes, where two do.
template <class To, class Integers>
[[gnu::always_inline]] inline auto convert(Integers pack) {
  constexpr int count = sizeof(pack) / sizeof(pack[0]);
#ifdef THALWEG_DETAIL_X86
  if constexpr (sizeof(pack) == 32 && count == 4 && sizeof(To) < 8) {
    auto const parts = __builtin_bit_cast(Pack<To, 32 / sizeof(To)>, pack);
    constexpr int step = 8 / sizeof(To);
    return __builtin_shufflevector(parts, parts, 0, step, 2 * step, 3 * step);
  } else
#endif
  {
    return __builtin_convertvector(pack, Pack<To, count>);
  }
}

/// A pack that stays in its register: g++ would repeat the load for each use, though it may span two cache lines.
template <class T>
[[gnu::always_inline]] inline Pack<T> load_once(T const* from) {
  auto pack = load(from);
#if defined(THALWEG_DETAIL_X86) && defined(__AVX512F__) && !defined(__NVCC__)
  asm("" : "+v"(pack));
#endif
  return pack;
}

/// Loads and stores of a pack's first lanes, which touch no memory beyond those. The other lanes are loaded as zero.
template <class T>
class FirstLanes {
 public:
  [[gnu::always_inline]] explicit FirstLanes(int count) : count_(count) {}

  [[nodiscard, gnu::always_inline]] Pack<T> load(T const* from) const {
#if defined(THALWEG_DETAIL_X86) && defined(__AVX512F__)
    auto const* const reals = reinterpret_cast<Real const*>(from);
    if constexpr (sizeof(T) == 4) return as<T>(__builtin_ia32_loadups512_mask(reals, Pack<Real>{}, mask()));
    if constexpr (sizeof(T) == 8) return as<T>(__builtin_ia32_loadupd512_mask(reals, Pack<Real>{}, mask()));
#elif defined(THALWEG_DETAIL_X86)
    auto const* const reals = reinterpret_cast<Pack<Real> const*>(from);
    if constexpr (sizeof(T) == 4) return as<T>(__builtin_ia32_maskloadps256(reals, mask()));
    if constexpr (sizeof(T) == 8) return as<T>(__builtin_ia32_maskloadpd256(reals, mask()));
#endif
    if (count_ == lanes<T>) return simd::load(from);
    Pack<T> pack = {};
    THALWEG_DETAIL_UNROLL_FULL
    for (int lane = 0; lane < lanes<T> - 1; ++lane) {
      if (lane < count_) pack[lane] = from[lane];
    }
    return pack;
  }

  [[gnu::always_inline]] void store(T* to, Pack<T> pack) const {
#if defined(THALWEG_DETAIL_X86) && defined(__AVX512F__)
    auto* const reals = reinterpret_cast<Real*>(to);
    if constexpr (sizeof(T) == 4) return __builtin_ia32_storeups512_mask(reals, as<Real>(pack), mask());
    if constexpr (sizeof(T) == 8) return __builtin_ia32_storeupd512_mask(reals, as<Real>(pack), mask());
#endif
    if (count_ == lanes<T>) return simd::store(to, pack);
#if defined(THALWEG_DETAIL_X86) && !defined(__AVX512F__)
    auto* const reals = reinterpret_cast<Pack<Real>*>(to);
    if constexpr (sizeof(T) == 4) return __builtin_ia32_maskstoreps256(reals, mask(), as<Real>(pack));
    if constexpr (sizeof(T) == 8) return __builtin_ia32_maskstorepd256(reals, mask(), as<Real>(pack));
#endif
    THALWEG_DETAIL_UNROLL_FULL
    for (int lane = 0; lane < lanes<T> - 1; ++lane) {
      if (lane < count_) to[lane] = pack[lane];
    }
  }

 private:
  using Real = std::conditional_t<sizeof(T) == 4, float, double>;

  template <class To, class From>
  [[gnu::always_inline]] static Pack<To> as(From pack) {
    return __builtin_bit_cast(Pack<To>, pack);
  }

  [[nodiscard, gnu::always_inline]] auto mask() const {
    if constexpr (has_masks) {
      return static_cast<std::conditional_t<sizeof(T) == 4, unsigned short, unsigned char>>((1U << count_) - 1);
    } else if constexpr (sizeof(T) == 4) {
      return Pack<int, 8>{0, 1, 2, 3, 4, 5, 6, 7} < count_;
    } else {
      return __builtin_bit_cast(Pack<long long, 4>, Pack<int, 8>{0, 0, 1, 1, 2, 2, 3, 3} < count_);
    }
  }

  int count_;
};

/// In place. Compilers do not vectorise std::sqrt, since it may set errno.
template <class Real>
void take_square_roots(Real* values, int count) {
  int i = 0;
#ifdef THALWEG_DETAIL_X86
  constexpr int width = 32 / sizeof(Real);
  for (; i + width <= count; i += width) {
    auto const pack = load<Real, width>(values + i);
#ifdef THALWEG_DETAIL_ELEMENTWISE
    store(values + i, __builtin_elementwise_sqrt(pack));
#else
    if constexpr (std::is_same_v<Real, float>) {
      store(values + i, __builtin_ia32_sqrtps256(pack));
    } else {
      store(values + i, __builtin_ia32_sqrtpd256(pack));
    }
#endif
  }
#endif
  THALWEG_DETAIL_ROLLED
  for (; i < count; ++i) values[i] = std::sqrt(values[i]);
}

/// For a pack that is used several times. Tuned for Zen, g++ would otherwise load it again for each use.
template <class AnyPack>
[[gnu::always_inline]] inline void keep_in_register([[maybe_unused]] AnyPack& pack) {
#if defined(__AVX__) && !defined(__clang__) && !defined(THALWEG_DETAIL_ON_DEVICE)
  asm("" : "+v"(pack));
#endif
}

}  // namespace thalweg::detail::simd::inline THALWEG_DETAIL_REGISTERS

#undef THALWEG_DETAIL_X86
#undef THALWEG_DETAIL_ELEMENTWISE
