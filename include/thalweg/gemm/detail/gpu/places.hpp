#pragma once

// Which tile of C a team takes, and how its sums get there.

#include "../../../unroll.hpp"
#include "../partial_sums.hpp"

namespace thalweg::detail::matmul::gpu {

/// An element of C, in the sums of one slice of k.
struct Place {
  Index slice, batch, row, col;
};

/// Consecutive numbers fill a band of tiles column by column, so that teams that run together share panels in L2.
struct TileOrder {
  unsigned down = 0, across = 0, batches = 0;

  TileOrder() = default;
  TileOrder(Shape const& shape, int tile_rows, int tile_cols)
      : down(static_cast<unsigned>(ceil_div(shape.rows, tile_rows))),
        across(static_cast<unsigned>(ceil_div(shape.cols, tile_cols))),
        batches(static_cast<unsigned>(shape.batches)) {}

  /// In one slice.
  [[nodiscard]] Index count() const { return Index{down} * across * batches; }

  template <int Rows, int Cols, int BandRows = 1536>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place_of(unsigned number) const {
    constexpr unsigned band = BandRows / Rows;
    unsigned const matrix = number / (down * across);
    unsigned const tile = number % (down * across);
    unsigned const top = tile / across / band * band;
    unsigned const height = lesser(band, down - top);
    unsigned const in_band = tile - top * across;
    return {matrix / batches, matrix % batches, Index{top + in_band % height} * Rows, Index{in_band / height} * Cols};
  }
};

/// Finishes and stores those of the sums that lie inside C. The i-th is `offset_of(i)` columns to the right of `first`.
template <class Work, class T, int Count, class OffsetOf>
KOKKOS_FORCEINLINE_FUNCTION void store_along_row(Work const& product, PartialSums<T> const& partial_sums,
                                                 T (&sums)[Count], Place const& first, OffsetOf const& offset_of) {
  if (first.row >= product.rows) return;
  constexpr Index widest_tile = 1024;
  auto const cols = static_cast<int>(lesser(product.cols - first.col, widest_tile));
  auto const each_inside = [&](auto const& action) {
    unroll<Count>([&](auto i) {
      if (offset_of(i.value) < cols) action(i.value, offset_of(i.value));
    });
  };
  if (partial_sums.slices > 1) {
    auto const to = partial_sums.of(first.slice).from(first.batch, first.row, first.col);
    return each_inside([&](int i, int offset) { *to.at(0, 0, offset) = sums[i]; });
  }

  // All loads come before any store, so that they overlap.
  auto const& output = product.output;
  auto const to = output.c.from(first.batch, first.row, first.col);
  T old[Count] = {};
  if (!is_zero<typename Work::Semiring>(output.beta))
    each_inside([&](int i, int offset) { old[i] = read_as<T>(to.at(0, 0, offset)); });
  unroll<Count>([&](auto i) {
    if (Work::Out::has_epilogue && offset_of(i.value) >= cols) return;
    sums[i.value] = output.finish(sums[i.value], &old[i.value], first.batch, first.row, first.col + offset_of(i.value));
  });
  each_inside([&](int i, int offset) { write(to.at(0, 0, offset), sums[i]); });
}

}  // namespace thalweg::detail::matmul::gpu
