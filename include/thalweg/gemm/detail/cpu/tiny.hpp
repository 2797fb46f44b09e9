#pragma once

// Batches of matrices that would leave most of a register tile empty.

#include <cstring>

#include "../../../core/detail/prefetch.hpp"
#include "../../../unroll.hpp"
#include "registers.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

inline constexpr int tiny_side = 8;

template <class Work>
THALWEG_NOINLINE void multiply_plainly(Work const& product) {
  for (Index batch = 0; batch < product.batches; ++batch) {
    for (Index col = 0; col < product.cols; ++col) {
      for (Index row = 0; row < product.rows; ++row) product.multiply_element(batch, row, col);
    }
  }
}

/// For `Lanes` to 2 `Lanes` rows and up to `tiny_side` terms, or with a `Side` for squares of just that size. All of A
/// stays in registers. A column is two packs, one from its top and one up to its bottom, which may overlap: so no lane
/// is masked, and nothing outside is touched.
template <int Lanes, int Side = 0, class Work>
THALWEG_NOINLINE void multiply_tiny(Work const& given) {
  using T = typename Work::Value;
  using Real = typename Registers<T, PlusTimes>::Real;
  using Pack = simd::Pack<Real, Lanes>;
  Work const product = given;  // NOLINT(performance-unnecessary-copy-initialization): no store can change it
  auto const& output = product.output;
  auto const alpha = static_cast<Real>(output.alpha);
  auto const beta = static_cast<Real>(output.beta);
  Index const rows = Side > 0 ? Side : product.rows, cols = Side > 0 ? Side : product.cols;
  Index const depth = Side > 0 ? Side : product.depth;
  Index const lower = rows - Lanes;
  Pack top[tiny_side] = {}, bottom[tiny_side] = {};
  // A pack may be wider than a register, and g++ warns if such a one is passed by value.
  auto const copy = [](void* to, void const* from) { std::memcpy(to, from, sizeof(Pack)); };

  for (Index batch = 0; batch < product.batches; ++batch) {
    THALWEG_UNROLL_FULL
    for (int k = 0; k < tiny_side; ++k) {
      if (k >= depth) break;
      auto const* const column = product.a.at(batch, 0, k);
      if (!Work::FactorA::converts && product.a.row_stride == 1) {
        copy(top + k, column);
        copy(bottom + k, column + lower);
      } else {
        THALWEG_UNROLL_FULL
        for (int i = 0; i < Lanes; ++i) {
          top[k][i] = static_cast<Real>(product.a.read(column + i * product.a.row_stride));
          bottom[k][i] = static_cast<Real>(product.a.read(column + (lower + i) * product.a.row_stride));
        }
      }
    }
    for (Index col = 0; col < cols; ++col) {
      Pack upper_sum = {}, lower_sum = {};
      auto const* const terms = product.b.at(batch, col, 0);
      THALWEG_UNROLL_FULL
      for (int k = 0; k < tiny_side; ++k) {
        if (k >= depth) break;
        auto const factor = static_cast<Real>(product.b.read(terms + k * product.b.col_stride));
        upper_sum += top[k] * factor;
        lower_sum += bottom[k] * factor;
      }
      if (Work::Out::is_plain && output.c.row_stride == 1) {
        auto* const to = reinterpret_cast<Real*>(output.c.at(batch, 0, col));
        upper_sum *= alpha;
        lower_sum *= alpha;
        if (beta != 0) {
          Pack upper_old, lower_old;
          copy(&upper_old, to);
          copy(&lower_old, to + lower);
          upper_sum += beta * upper_old;
          lower_sum += beta * lower_old;
        }
        copy(to, &upper_sum);
        copy(to + lower, &lower_sum);
      } else {
        Real sums[2 * Lanes];
        copy(sums, &upper_sum);
        copy(sums + lower, &lower_sum);
        THALWEG_DETAIL_ROLLED
        for (Index row = 0; row < rows; ++row) output.store(static_cast<T>(sums[row]), batch, row, col);
      }
    }
  }
}

/// For up to `tiny_side` rows and terms.
template <class Work>
[[gnu::always_inline]] inline void multiply_tiny(Work const& product) {
  using R = Registers<typename Work::Value, typename Work::Semiring>;
  if constexpr (!R::blends_packs) {  // NOLINT(bugprone-branch-clone)
    multiply_plainly(product);
  } else if (product.rows == 2 && product.cols == 2 && product.depth == 2) {
    multiply_tiny<2, 2>(product);
  } else if (product.rows == 3 && product.cols == 3 && product.depth == 3) {
    multiply_tiny<2, 3>(product);
  } else if (product.rows >= 4) {
    multiply_tiny<4>(product);
  } else if (product.rows >= 2) {
    multiply_tiny<2>(product);
  } else {
    multiply_plainly(product);
  }
}

/// Where neighbouring elements belong to neighbouring matrices, each lane takes a matrix. A factor may also be the same
/// for all of them.
template <class Work>
struct Interleaved {
  using T = typename Work::Value;
  using R = Registers<T, typename Work::Semiring>;
  using Real = typename R::Real;
  using Pack = typename R::Pack;
  static constexpr bool is_possible = fits_packs<T> && !Work::FactorA::converts && !Work::FactorB::converts;
  static constexpr int packs = 4;
  static constexpr Index run = Index{packs} * R::lanes;

  static bool suits(Work const& product) {
    auto const is_even = [](Index stride) { return stride == 0 || stride == 1; };
    return is_possible && product.output.c.batch_stride == 1 && product.batches >= run &&
           is_even(product.a.batch_stride) && is_even(product.b.batch_stride);
  }

  THALWEG_NOINLINE static void multiply(Work const& given) {
    Work const product = given;  // NOLINT(performance-unnecessary-copy-initialization): no store can change it
    Index batch = 0;
    if constexpr (is_possible) {
      for (; batch + run <= product.batches; batch += run) {
        for (Index col = 0; col < product.cols; ++col) {
          for (Index row = 0; row < product.rows; ++row) multiply_run(product, batch, row, col);
        }
      }
    }
    multiply_plainly(product.part({batch, product.batches}, {0, product.rows}, {0, product.cols}));
  }

 private:
  /// There are more streams than the hardware follows, so the first to read one asks for its next run.
  [[gnu::always_inline]] static void load(Pack (&values)[packs], T const* elements, Index batch_stride, bool is_first) {
    auto const* const from = reinterpret_cast<Real const*>(elements);
    if (is_first) prefetch<Soon::read_from_second_cache>(from + run, run * Index{sizeof(T)});
    THALWEG_UNROLL_FULL
    for (int i = 0; i < packs; ++i) values[i] = batch_stride == 0 ? R::broadcast(*from) : R::load(from + i * R::lanes);
  }

  [[gnu::always_inline]] static void multiply_run(Work const& product, Index batch, Index row, Index col) {
    Pack sums[packs], from_a[packs], from_b[packs];
    THALWEG_UNROLL_FULL
    for (Pack& sum : sums) sum = R::broadcast(zero_of<typename Work::Semiring, Real>());
    for (Index k = 0; k < product.depth; ++k) {
      load(from_a, product.a.at(batch, row, k), product.a.batch_stride, col == 0);
      load(from_b, product.b.at(batch, col, k), product.b.batch_stride, row == 0);
      THALWEG_UNROLL_FULL
      for (int i = 0; i < packs; ++i) sums[i] = R::multiply_add(from_a[i], from_b[i], sums[i]);
    }
    Real lanes[run];
    THALWEG_UNROLL_FULL
    for (int i = 0; i < packs; ++i) R::store(lanes + i * R::lanes, sums[i]);
    auto const& output = product.output;
    auto* const to = output.c.at(batch, row, col);
    prefetch<Soon::written>(to + run, run * Index{sizeof(*to)});
    THALWEG_DETAIL_ROLLED
    for (Index i = 0; i < run; ++i) write(to + i, output.finish(static_cast<T>(lanes[i]), to + i, batch + i, row, col));
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
