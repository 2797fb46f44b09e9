#pragma once

// Copies of blocks of A and B, in the order in which the tile kernel reads them.

#include <cstring>
#include <utility>

#include "../../../core/detail/arithmetic.hpp"
#include "../../../core/detail/prefetch.hpp"
#include "../../../unroll.hpp"
#include "registers.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// Alternates the lanes of the lower (`Half` = 0) or upper halves of two packs.
template <int Half, class Pack, int... Lane>
[[gnu::always_inline]] inline Pack interleave(Pack even, Pack odd, std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int lanes = sizeof...(Lane);
#if defined(__clang__)
  return __builtin_shufflevector(even, odd, (Lane % 2 * lanes + Half * lanes / 2 + Lane / 2)...);
#else
  return __builtin_shuffle(even, odd, decltype(even < odd){(Lane % 2 * lanes + Half * lanes / 2 + Lane / 2)...});
#endif
}

/// Transposes a square in registers.
template <int Side, class T>
[[gnu::always_inline]] inline void transpose_square(T const* from, Index from_stride, T* to, Index to_stride) {
  constexpr auto lanes = std::make_integer_sequence<int, Side>{};
  simd::Pack<T, Side> lines[Side];
  THALWEG_UNROLL_FULL
  for (int i = 0; i < Side; ++i) lines[i] = simd::load<T, Side>(from + i * from_stride);
  THALWEG_UNROLL_FULL
  for (int round = 1; round < Side; round *= 2) {
    simd::Pack<T, Side> mixed[Side];
    THALWEG_UNROLL_FULL
    for (int i = 0; i < Side / 2; ++i) {
      mixed[2 * i] = interleave<0>(lines[i], lines[i + Side / 2], lanes);
      mixed[2 * i + 1] = interleave<1>(lines[i], lines[i + Side / 2], lanes);
    }
    THALWEG_UNROLL_FULL
    for (int i = 0; i < Side; ++i) lines[i] = mixed[i];
  }
  THALWEG_UNROLL_FULL
  for (int i = 0; i < Side; ++i) simd::store(to + i * to_stride, lines[i]);
}

template <class T, class Semiring>
struct Packer {
  using R = Registers<T, Semiring>;

  /// Packs panels of `Width` rows, one after another: element (row, k) of a panel goes to k * Width + row.
  /// Elements are converted on the way, but not conjugated.
  template <Index Width, Index Grain, class Source>
  THALWEG_NOINLINE static void pack_panels(Source const& factor, Index rows, Index depth, T* to) {
    Index done = 0;
    if (factor.row_stride == 1) {
      done = rows / Width * Width;
      copy_panels<Width>(factor, done, depth, to);
    }
    for (; done < rows; done += Grain) {
      Index const count = lesser(Grain, rows - done);
      pack_grain<Width, Grain>(factor.from(0, done, 0), count, depth, to + done / Width * Width * depth + done % Width);
    }
  }

 private:
  /// Reads a few columns at a time from end to end, as the hardware's prefetchers like it.
  template <Index Width, class Source>
  static void copy_panels(Source const& factor, Index rows, Index depth, T* to) {
    constexpr Index streams = 8;
    Index const step = factor.col_stride;
    for (Index first = 0; first < depth; first += streams) {
      Index const count = lesser(streams, depth - first);
      for (Index row = 0; row < rows; row += Width) {
        auto const* const from = factor.at(0, row, first);
        T* const panel = to + row * depth + first * Width;
        for (Index k = 0; k < count; ++k) {
          prefetch<Soon::read_from_second_cache>(from + (k + streams) * step, Width * Index{sizeof(*from)});
          if constexpr (Source::converts) {
            for (Index i = 0; i < Width; ++i) panel[k * Width + i] = read_as<T>(from + k * step + i);
          } else {
            std::memcpy(static_cast<void*>(panel + k * Width), from + k * step, sizeof(T) * Width);
          }
        }
      }
    }
  }

  template <Index Width, Index Grain, class Source>
  static void pack_grain(Source const factor, Index rows, Index depth, T* to) {
    Index k = 0;
    if constexpr (fits_packs<T> && sizeof(T) >= 4 && !Source::converts) {
      constexpr int side = lesser<int>(Grain, R::lanes);
      if (rows == Grain && factor.col_stride == 1) {
        for (; k + side <= depth; k += side) {
          for (Index row = 0; row < Grain; ++row) prefetch<Soon::read_from_second_cache>(factor.at(0, row + Grain, k));
          for (Index row = 0; row < Grain; row += side) {
            transpose_square<side>(factor.at(0, row, k), factor.row_stride, to + k * Width + row, Width);
          }
        }
      }
    }
    for (Index row = 0; row < rows; ++row) {
      auto const* const from = factor.at(0, row, 0);
      THALWEG_DETAIL_ROLLED
      for (Index line = k; line < depth; ++line) to[line * Width + row] = read_as<T>(from + line * factor.col_stride);
    }
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
