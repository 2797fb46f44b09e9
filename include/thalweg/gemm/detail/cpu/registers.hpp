#pragma once

// The CPU's tuning table, and a semiring's arithmetic on SIMD packs.

#include <concepts>
#include <type_traits>

#include "../../../core/detail/simd_instructions.hpp"
#include "../../../unroll.hpp"
#include "../product.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

template <class T>
inline constexpr bool fits_packs = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

/// A complex product is a real one of twice the rows and twice the columns, with parts interleaved as in memory.
template <class T, class Semiring>
struct RealOf {
  using Type = T;
};
template <class Real>
struct RealOf<Kokkos::complex<Real>, PlusTimes> {
  using Type = Real;
};
template <std::signed_integral T>
struct RealOf<T, PlusTimes> {
  using Type = std::make_unsigned_t<T>;  // wraps round
};

/// What does not fit a pack stands for a pack of one lane.
template <class Real, bool = fits_packs<Real>>
struct PackOf {
  using Type = Real;
  struct FirstLanes {
    explicit FirstLanes(int /*count*/) {}
    Real load(Real const* from) const { return *from; }
  };
};
template <class Real>
struct PackOf<Real, true> {
  using Type = simd::Pack<Real>;
  using FirstLanes = simd::FirstLanes<Real>;
};

template <class T, class Semiring>
struct Registers {
  using Real = typename RealOf<T, Semiring>::Type;
  using Pack = typename PackOf<Real>::Type;
  using FirstLanes = typename PackOf<Real>::FirstLanes;
  static constexpr int parts = sizeof(T) > sizeof(Real) ? 2 : 1;
  /// Whether alpha and beta are applied to whole packs.
  static constexpr bool blends_packs = fits_packs<T> && std::is_same_v<Semiring, PlusTimes>;
  static constexpr int lanes = fits_packs<Real> ? simd::lanes<Real> : 1;

  // The register tile is `packs` x `width` packs of sums. Beside it stand `packs` of A and one of B. SSE2 also needs
  // room for a product, and on NEON g++ loads all of B's row first, so these two take a smaller tile.
  static constexpr int packs = simd::register_bytes == 16 ? 2 : 3;
  static constexpr int width = simd::register_count / 4;
  static constexpr Index pack_rows = lanes > parts ? lanes / parts : 1;
  static constexpr Index tile_rows = packs * lanes / parts;
  static constexpr Index tile_cols = width / parts;

  // A block of A stays in L2 and is multiplied by a block of B that stays in L3.
  static constexpr Index block_depth = sizeof(T) > 8 ? 128 : (sizeof(T) > 4 ? 256 : 512);
  static constexpr Index block_bytes = (simd::register_bytes == 64 ? 512 : 192) * 1024;
  static constexpr Index block_cols = 1024;

  [[gnu::always_inline]] static Pack load(Real const* from) {
    if constexpr (fits_packs<Real>) {
      return simd::load(from);
    } else {
      return *from;
    }
  }

  [[gnu::always_inline]] static void store(Real* to, Pack pack) {
    if constexpr (fits_packs<Real>) {
      simd::store(to, pack);
    } else {
      *to = pack;
    }
  }

  [[gnu::always_inline]] static Pack broadcast(Real value) {
    if constexpr (fits_packs<Real>) {
      return simd::broadcast(value);
    } else {
      return value;
    }
  }

  [[gnu::always_inline]] static Pack multiply_add(Pack a, Pack b, Pack sum) {
    if constexpr (!fits_packs<Real>) {
      return matmul::multiply_add<Semiring>(a, b, sum);
    } else if constexpr (std::is_same_v<Semiring, PlusTimes>) {
      return sum + a * b;
    } else if constexpr (std::is_same_v<Semiring, MinPlus> && std::is_floating_point_v<Real>) {
      Pack const length = a + b;
      return length < sum ? length : sum;
    } else if constexpr (std::is_same_v<Semiring, MinPlus>) {
      Pack const no_path = broadcast(zero_of<MinPlus, Real>());
      auto const is_path = (a != no_path) & (b != no_path);
      Pack const length = is_path ? (is_path ? a : Pack{}) + b : no_path;  // no lane may overflow
      return length < sum ? length : sum;
    } else {
      return lane_by_lane(a, b, sum);
    }
  }

 private:
  /// A user's semiring knows only scalars. Compilers turn this loop back into vector instructions.
  [[gnu::always_inline]] static Pack lane_by_lane(Pack a, Pack b, Pack sum) {
    Real as[lanes], bs[lanes], sums[lanes];
    simd::store(as, a);
    simd::store(bs, b);
    simd::store(sums, sum);
#ifndef __clang__
    THALWEG_UNROLL(1)  // g++ vectorises it as a loop, clang once it is unrolled
#endif
    for (int lane = 0; lane < lanes; ++lane) {
      sums[lane] = matmul::multiply_add<Semiring>(as[lane], bs[lane], sums[lane]);
    }
    return simd::load(sums);
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
