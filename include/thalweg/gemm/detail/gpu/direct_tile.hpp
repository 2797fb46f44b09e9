#pragma once

// One thread's square of C, computed straight from A and B where they lie. The caches do the sharing.

#include <cstdint>

#include "../../../unroll.hpp"
#include "../product.hpp"
#include "tiles.hpp"

namespace thalweg::detail::matmul::gpu {

/// As many of `Length` neighbouring elements as one instruction moves.
template <class T, int Length>
using RunWithin = Run<T, std::is_arithmetic_v<T> || Half<T> ? lesser<int>(Length, 16 / sizeof(T)) : 1>;

/// Whether lines from `first` on, `stride` elements apart, all begin as a Part must.
template <class Part, class T>
KOKKOS_FORCEINLINE_FUNCTION bool are_aligned(T const* first, Index stride) {
  constexpr auto length = static_cast<unsigned>(sizeof(Part) / sizeof(T));
  return length > 1 && static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first)) % sizeof(Part) == 0 &&
         static_cast<unsigned>(stride) % length == 0;
}

/// Reads `Side` rows of a factor, `Step` terms at a time, in runs along whichever axis has them.
template <class T, class Source, class Semiring, int Side, int Step>
class StripReader {
  using Stored = typename Source::Stored;
  using Down = RunWithin<Stored, Side>;
  using Along = RunWithin<Stored, Step>;

 public:
  /// Only so many `rows` lie inside the factor.
  KOKKOS_FORCEINLINE_FUNCTION StripReader(Source const& factor, int rows)
      : factor_(factor),
        rows_(rows),
        in_runs_(rows >= Side && (factor.row_stride == 1
                                      ? are_aligned<Down>(factor.data, factor.col_stride)
                                      : factor.col_stride == 1 && are_aligned<Along>(factor.data, factor.row_stride))) {
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_runs() const { return in_runs_; }

  KOKKOS_FORCEINLINE_FUNCTION void read_runs(T (&values)[Step][Side]) const {
    if (factor_.row_stride == 1) {
      read_lines<Down, Step, Side>(factor_.col_stride, [&](int k, int row, T value) { values[k][row] = value; });
    } else {
      read_lines<Along, Side, Step>(factor_.row_stride, [&](int row, int k, T value) { values[k][row] = value; });
    }
  }

  /// Rows past the edge repeat the last.
  KOKKOS_FORCEINLINE_FUNCTION void read_each(T (&values)[Step][Side]) const {
    unroll<Step * Side>([&](auto e) {
      constexpr int k = decltype(e)::value / Side, row = decltype(e)::value % Side;
      values[k][row] = factor_.read(factor_.at(0, lesser(row, rows_ - 1), k));
    });
  }

  /// What lies outside the factor is zero.
  KOKKOS_FORCEINLINE_FUNCTION void read_last(T (&values)[Step][Side], int terms) const {
    unroll<Step * Side>([&](auto e) {
      constexpr int k = decltype(e)::value / Side, row = decltype(e)::value % Side;
      values[k][row] = k < terms && row < rows_ ? factor_.read(factor_.at(0, row, k)) : zero_of<Semiring, T>();
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void advance(Index terms) { factor_.data += terms * factor_.col_stride; }

 private:
  template <class Part, int Lines, int Length, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void read_lines(Index stride, Put const& put) const {
    constexpr int run = sizeof(Part) / sizeof(Stored);
    if constexpr (run > 1) {
      unroll<Lines * Length / run>([&](auto e) {
        constexpr int line = decltype(e)::value * run / Length, first = decltype(e)::value * run % Length;
        Part const part = *reinterpret_cast<Part const*>(factor_.data + line * stride + first);
        unroll<run>([&](auto i) { put(line, first + i.value, read_as<T>(&part.at[i.value])); });
      });
    }
  }

  Source factor_;
  int rows_;
  bool in_runs_;
};

/// The sums of `Side` x `Side` elements of C, of which some may lie outside it.
template <class Work, int Side>
class DirectTile {
  using T = typename Work::Value;
  using Semiring = typename Work::Semiring;

 public:
  static constexpr int step = Side * sizeof(T) > 16 ? 2 : 4;

  KOKKOS_FORCEINLINE_FUNCTION DirectTile(Work const& product, Index batch, Index row, Index col)
      : product_(product),
        batch_(batch),
        row_(row),
        col_(col),
        rows_(static_cast<int>(lesser<Index>(product.rows - row, Side))),
        cols_(static_cast<int>(lesser<Index>(product.cols - col, Side))) {
    unroll<Side * Side>([&](auto e) { sums_[e.value / Side][e.value % Side] = zero_of<Semiring, T>(); });
  }

  /// Adds the terms of one slice. Slices take steps in turn, so that neighbouring ones read neighbouring elements.
  KOKKOS_FORCEINLINE_FUNCTION void accumulate(Index slice = 0, Index slices = 1) {
    StripReader<T, typename Work::FactorA, Semiring, Side, step> a(product_.a.from(batch_, row_, slice * step), rows_);
    StripReader<T, typename Work::FactorB, Semiring, Side, step> b(product_.b.from(batch_, col_, slice * step), cols_);
    Index left = product_.depth - slice * step;
    T from_a[step][Side], from_b[step][Side];
    auto const add_and_advance = [&] {
      unroll<step * Side * Side>([&](auto e) {
        constexpr int k = decltype(e)::value / (Side * Side), j = decltype(e)::value / Side % Side;
        T& sum = sums_[j][e.value % Side];
        sum = multiply_add<Semiring>(from_a[k][e.value % Side], from_b[k][j], sum);
      });
      a.advance(slices * step);
      b.advance(slices * step);
      left -= slices * step;
    };
    if (a.has_runs() && b.has_runs()) {
      THALWEG_UNROLL(2)
      while (left >= step) {
        a.read_runs(from_a);
        b.read_runs(from_b);
        add_and_advance();
      }
    }
    THALWEG_UNROLL(1)
    while (left >= step) {
      a.read_each(from_a);
      b.read_each(from_b);
      add_and_advance();
    }
    if (left > 0) {
      a.read_last(from_a, static_cast<int>(left));
      b.read_last(from_b, static_cast<int>(left));
      add_and_advance();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store() const {
    auto const& output = product_.output;
    auto const to = output.c.from(batch_, row_, col_);
    using Part = RunWithin<T, Side>;
    if constexpr (Work::Out::is_plain && sizeof(Part) > sizeof(T)) {
      if (rows_ == Side && cols_ == Side && to.row_stride == 1 && are_aligned<Part>(to.data, to.col_stride)) {
        constexpr int run = sizeof(Part) / sizeof(T);
        return unroll<Side * Side / run>([&](auto e) {
          constexpr int j = decltype(e)::value * run / Side, first = decltype(e)::value * run % Side;
          Part& stored = *reinterpret_cast<Part*>(to.data + j * to.col_stride + first);
          Part part{};
          if (!is_zero<Semiring>(output.beta)) part = stored;
          unroll<run>([&](auto i) {
            part.at[i.value] = blend<Semiring>(output.alpha, sums_[j][first + i.value], output.beta, &part.at[i.value]);
          });
          stored = part;
        });
      }
    }
    each([&](T sum, int i, int j) {
      write(to.at(0, i, j), output.finish(sum, to.at(0, i, j), batch_, row_ + i, col_ + j));
    });
  }

  /// Stores the sums as they are, in matrices of C's shape.
  KOKKOS_FORCEINLINE_FUNCTION void store_in(Strided<T> const& matrices) const {
    each([&](T sum, int i, int j) { *matrices.at(batch_, row_ + i, col_ + j) = sum; });
  }

 private:
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void each(Use const& use) const {
    unroll<Side * Side>([&](auto e) {
      constexpr int j = decltype(e)::value / Side, i = decltype(e)::value % Side;
      if (i < rows_ && j < cols_) use(sums_[j][i], i, j);
    });
  }

  Work const& product_;
  Index batch_, row_, col_;
  int rows_, cols_;
  T sums_[Side][Side];
};

}  // namespace thalweg::detail::matmul::gpu
