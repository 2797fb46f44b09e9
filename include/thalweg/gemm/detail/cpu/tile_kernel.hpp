#pragma once

#include "../../../core/detail/arithmetic.hpp"
#include "../../../core/detail/prefetch.hpp"
#include "../../../unroll.hpp"
#include "registers.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// Up to one register tile's rows of A, or its columns of B, packed or where the caller keeps them.
template <class T>
struct Panel {
  T const* data;
  Index stride, k_stride;
};

/// Where a block of sums goes: data(row, col) = alpha sum + beta data(row, col). Rows are contiguous.
template <class T>
struct Target {
  T* data;
  Index col_stride;
  T alpha, beta;
  bool conjugate_a, conjugate_b;
};

/// Elements that will be needed after some tiles.
template <class T>
struct Upcoming {
  T const* next;
  Index share;

  [[gnu::always_inline]] void fetch_share() {
    prefetch<Soon::read_from_second_cache>(next, share * Index{sizeof(T)});
    next += share;
  }
};

/// The innermost loop, for every layout, edge and size.
template <class T, class Semiring>
struct TileKernel : Registers<T, Semiring> {
  using R = Registers<T, Semiring>;
  using Real = typename R::Real;
  using Pack = typename R::Pack;

  Panel<T> a, b;  // the rows of `a` are contiguous
  Index depth, rows, cols;
  T* to;

  /// Updates one tile of `rows` x `cols` elements from `to` on. Nothing is read beyond those rows of `a` and columns of
  /// `b`.
  void update(Target<T> const& target) const { choose_packs<false>(target); }

  /// The same for any number of columns, where all is in the cache.
  [[gnu::always_inline]] void update_row(Target<T> const& target) const { choose_packs<true>(target); }

  /// The same for a whole tile from packed panels.
  void update_whole(Target<T> const& target) const { multiply<R::packs, R::width, Form::whole>(target, 0); }

  void prefetch_target(Target<T> const& target) const {
    for (Index col = 0; col < cols; ++col) {
      prefetch<Soon::written>(to + col * target.col_stride, rows * Index{sizeof(T)});
      prefetch<Soon::written>(to + col * target.col_stride + rows - 1);
    }
  }

 private:
  enum class Form {
    whole,     // one tile, whose sizes and strides are constants
    repeated,  // as many tiles side by side as fit
    ragged     // one tile, of the columns that are left
  };

  template <bool Repeats>
  [[gnu::always_inline]] void choose_packs(Target<T> const& target) const {
    if (rows <= R::pack_rows) return choose_form<1, Repeats>(target);
    if (rows <= R::tile_rows - R::pack_rows) return choose_form<R::packs - 1, Repeats>(target);
    choose_form<R::packs, Repeats>(target);
  }

  template <int Packs, bool Repeats>
  [[gnu::always_inline]] void choose_form(Target<T> const& target) const {
    Index left = cols;
    if constexpr (Repeats) {
      left = static_cast<Index>(static_cast<std::size_t>(cols) % R::tile_cols);
      if (cols > left) multiply<Packs, R::width, Form::repeated>(target, 0);
      if (left == 0) return;
    }
    if constexpr (R::blends_packs && R::width > 4) {
      if (left <= R::width / 2) return multiply<Packs, R::width / 2, Form::ragged>(target, cols - left);
    }
    if constexpr (R::blends_packs && R::width > 4 && Packs == 1) {
      if (left <= 6) return multiply<Packs, 6, Form::ragged>(target, cols - left);
    }
    multiply<Packs, R::width, Form::ragged>(target, cols - left);
  }

  /// From column `col` on.
  template <int Packs, int Width, Form Kind>
  THALWEG_NOINLINE void multiply(Target<T> const& target, Index col) const {
    constexpr bool whole = Kind == Form::whole;
    constexpr Index steps_ahead = 8;  // covers the latency of L2
    Index const a_step = (whole ? R::tile_rows : a.k_stride) * R::parts;
    Index const b_step = (whole ? R::tile_cols : b.k_stride) * R::parts;
    Index const inside = Kind == Form::ragged ? cols - col : R::tile_cols;
    typename R::FirstLanes const last(static_cast<int>(rows) * R::parts - (Packs - 1) * R::lanes);
    Index b_place[Width];  // columns past the edge repeat the last, so the loop needs no test
    THALWEG_UNROLL_FULL
    for (int j = 0; j < Width; ++j)
      b_place[j] = whole ? j : lesser<Index>(j / R::parts, inside - 1) * b.stride * R::parts + j % R::parts;

    do {
      auto const* from_a = reinterpret_cast<Real const*>(a.data);
      auto const* from_b = reinterpret_cast<Real const*>(b.data + col * b.stride);
      Pack sums[Width][Packs];
      THALWEG_UNROLL_FULL
      for (int i = 0; i < Width * Packs; ++i) sums[i / Packs][i % Packs] = R::broadcast(zero_of<Semiring, Real>());
      Index terms = depth;
      do {
        Pack column[Packs];
        THALWEG_UNROLL_FULL
        for (int i = 0; i < Packs; ++i) {
          Real const* const from = from_a + i * R::lanes;
          column[i] = whole || i < Packs - 1 ? R::load(from) : last.load(from);
          if constexpr (fits_packs<Real>) simd::keep_in_register(column[i]);
          if constexpr (is_complex<Real>) column[i] = conjugate_if(target.conjugate_a, column[i]);
          if (Kind != Form::repeated && Packs == R::packs && i * int{sizeof(Pack)} % cache_line == 0)
            prefetch(from + steps_ahead * a_step);
        }
        THALWEG_UNROLL_FULL
        for (int j = 0; j < Width; ++j) {
          Pack const factor = R::broadcast(conjugate_if(target.conjugate_b, from_b[b_place[j]]));
          THALWEG_UNROLL_FULL
          for (int i = 0; i < Packs; ++i) sums[j][i] = R::multiply_add(column[i], factor, sums[j][i]);
        }
        from_a += a_step;
        from_b += b_step;
      } while (--terms > 0);
      store<whole>(sums, last, target, to + col * target.col_stride, inside);
      col += R::tile_cols;
    } while (Kind == Form::repeated && col + R::tile_cols <= cols);
  }

  /// So many columns are `inside` C.
  template <bool Whole, int Width, int Packs>
  [[gnu::always_inline]] void store(Pack (&sums)[Width][Packs], typename R::FirstLanes const& last,
                                    Target<T> const& target, T* first, Index inside) const {
    if constexpr (R::blends_packs) {
      store_packs<Whole>(sums, last, target, reinterpret_cast<Real*>(first), inside);
    } else {
      alignas(cache_line) Sums spilled;
      THALWEG_UNROLL_FULL
      for (int i = 0; i < Width * Packs; ++i)
        R::store(&spilled[i / Packs][i % Packs * R::lanes], sums[i / Packs][i % Packs]);
      store_elements(spilled, target, first, inside);
    }
  }

  template <bool Whole, int Width, int Packs>
  [[gnu::always_inline]] static void store_packs(Pack (&sums)[Width][Packs], typename R::FirstLanes const& last,
                                                 Target<T> const& target, Real* first, Index inside) {
    auto const alpha = static_cast<Real>(target.alpha);
    auto const beta = static_cast<Real>(target.beta);
    Index const stride = target.col_stride;
    // All loads come first: one that follows a masked store to the same bytes would wait for it.
    if (alpha != 1) {
      THALWEG_UNROLL_FULL
      for (int i = 0; i < Width * Packs; ++i) sums[i / Packs][i % Packs] *= alpha;
    }
    if (beta != 0) {
      Real const* column = first;
      THALWEG_UNROLL_FULL
      for (int j = 0; j < Width; ++j, column = next_column(column, stride)) {
        if (j >= inside) break;
        THALWEG_UNROLL_FULL
        for (int i = 0; i < Packs; ++i) {
          Real const* const from = column + i * R::lanes;
          sums[j][i] += beta * (Whole || i < Packs - 1 ? R::load(from) : last.load(from));
        }
      }
    }
    THALWEG_UNROLL_FULL
    for (int j = 0; j < Width; ++j, first = next_column(first, stride)) {
      if (j >= inside) break;
      THALWEG_UNROLL_FULL
      for (int i = 0; i < Packs; ++i) {
        Real* const place = first + i * R::lanes;
        Whole || i < Packs - 1 ? R::store(place, sums[j][i]) : last.store(place, sums[j][i]);
      }
    }
  }

  /// Keeps g++ from working out every address beforehand, for which it has no registers.
  template <class Element>
  [[gnu::always_inline]] static Element* next_column(Element* column, Index stride) {
    column += stride;
    asm("" : "+r"(column));
    return column;
  }

  using Sums = Real[R::width][R::packs * R::lanes];

  THALWEG_NOINLINE void store_elements(Sums const& sums, Target<T> const& target, T* first, Index inside) const {
    T const alpha = target.alpha;
    T const beta = target.beta;
    for (Index col = 0; col < inside; ++col) {
      T* const elements = first + col * target.col_stride;
      for (Index row = 0; row < rows; ++row)
        elements[row] = blend<Semiring>(alpha, sum_at(sums, row, col, target), beta, elements + row);
    }
  }

  /// Complex numbers that were multiplied by parts are conjugated here.
  static T sum_at(Sums const& sums, Index row, Index col, Target<T> const& target) {
    if constexpr (R::parts == 1) {
      return sums[col][row];
    } else {
      Real const* const by_real = &sums[2 * col][2 * row];
      Real const* const by_imaginary = &sums[2 * col + 1][2 * row];
      Real const a_sign = target.conjugate_a ? -1 : 1;
      Real const b_sign = target.conjugate_b ? -1 : 1;
      return {by_real[0] - a_sign * b_sign * by_imaginary[1], a_sign * by_real[1] + b_sign * by_imaginary[0]};
    }
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
