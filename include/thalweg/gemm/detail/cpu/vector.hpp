#pragma once

// A matrix times a vector uses each element once, so it streams the matrix from where it lies, a few lines at a time.

#include "tile_kernel.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

template <class T>
struct VectorProduct {
  using R = Registers<T, PlusTimes>;
  using Real = typename R::Real;
  using Pack = typename R::Pack;
  static constexpr int lines = 8;

  static bool suits(Factor<T> const& a, Factor<T> const& x) {
    return a.row_stride == 1 || (a.col_stride == 1 && x.col_stride == 1);
  }

  THALWEG_NOINLINE static void multiply(Factor<T> const& a, Factor<T> const& x, Index rows, Index depth,
                                        Target<T> const& target) {
    constexpr Index most_rows = 16384 / sizeof(T);  // their sums stay in L1
    alignas(cache_line) Real sums[most_rows];
    for (Index first = 0; first < rows; first += most_rows) {
      Index const count = lesser(most_rows, rows - first);
      if (a.col_stride == 1 && x.col_stride == 1) {
        for (Index row = 0; row < count; row += lines)
          add_along_rows(a.from(0, first + row, 0), x, count - row, depth, sums + row);
      } else {
        for (Index row = 0; row < count; row += R::lanes) R::store(sums + row, Pack{});
        Index k = 0;
        for (; k + lines <= depth; k += lines) add_columns<lines>(a.from(0, first, k), x.from(0, 0, k), count, sums);
        for (; k < depth; ++k) add_columns<1>(a.from(0, first, k), x.from(0, 0, k), count, sums);
      }
      T* const to = target.data + first;
      THALWEG_UNROLL(1)
      for (Index row = 0; row < count; ++row) {
        THALWEG_DETAIL_SCALAR;  // so that a row's rounding does not depend on its place
        to[row] = blend<PlusTimes>(target.alpha, static_cast<T>(sums[row]), target.beta, to + row);
      }
    }
  }

 private:
  /// Calls `use(first, load)` for each pack of a line, where `load(line)` gives it.
  template <class Use>
  [[gnu::always_inline]] static void each_pack(Index length, Use const& use) {
    Index i = 0;
    for (; i + R::lanes <= length; i += R::lanes)
      use(i, [i](T const* line) { return R::load(reinterpret_cast<Real const*>(line) + i); });
    if (i == length) return;
    typename R::FirstLanes const last(static_cast<int>(length - i));
    use(i, [&](T const* line) { return last.load(reinterpret_cast<Real const*>(line) + i); });
  }

  template <int Count>
  [[gnu::always_inline]] static void add_columns(Factor<T> const& a, Factor<T> const& x, Index rows, Real* sums) {
    Pack factors[Count];
    unroll<Count>([&](auto k) { factors[k] = R::broadcast(static_cast<Real>(*x.at(0, 0, k))); });
    each_pack(rows, [&](Index row, auto const& load) {
      Pack sum = R::load(sums + row);
      THALWEG_UNROLL_FULL
      for (int k = 0; k < Count; ++k) sum += load(a.at(0, 0, k)) * factors[k];
      R::store(sums + row, sum);
    });
  }

  /// Rows past the edge repeat the last.
  static void add_along_rows(Factor<T> const& a, Factor<T> const& x, Index rows, Index depth, Real* sums) {
    Pack partial[lines] = {};
    each_pack(depth, [&](Index /*k*/, auto const& load) {
      Pack const terms = load(x.data);
      THALWEG_UNROLL_FULL
      for (int row = 0; row < lines; ++row) partial[row] += load(a.at(0, lesser<Index>(row, rows - 1), 0)) * terms;
    });
    THALWEG_UNROLL_FULL
    for (int row = 0; row < lines; ++row) sums[row] = total_of<R::lanes>(partial[row]);
  }

  template <int Lanes>
  [[gnu::always_inline]] static Real total_of(simd::Pack<Real, Lanes> pack) {
    if constexpr (Lanes == 2) {
      return pack[0] + pack[1];
    } else {
      auto const* const halves = reinterpret_cast<Real const*>(&pack);
      return total_of<Lanes / 2>(simd::load<Real, Lanes / 2>(halves) + simd::load<Real, Lanes / 2>(halves + Lanes / 2));
    }
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
