#pragma once

// Matrices so small that a plan and packed copies would take longer than their product.

#include "packing.hpp"
#include "tile_kernel.hpp"
#include "tiny.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

inline constexpr Index small_side = 64;

enum class Small { no, interleaved, tiny, in_place };

template <class Work>
inline constexpr bool works_in_place =  // NOLINTNEXTLINE(misc-redundant-expression): the factors may have one type
    Work::Out::is_plain && !Work::FactorA::converts && !Work::FactorB::converts;

/// The kernel for a product that has terms, and for every part of it.
template <class Work>
[[gnu::always_inline]] inline Small small_kernel_for(Work const& product) {
  constexpr Index interleaved_side = 24;  // a run of such matrices stays in L2
  Index const side = greater(greater(product.rows, product.cols), product.depth);
  if (side > small_side) return Small::no;
  if (side <= interleaved_side && Interleaved<Work>::suits(product)) return Small::interleaved;
  bool const in_place = works_in_place<Work> && product.output.c.row_stride == 1;
  if (in_place && product.batches == 1 && product.a.row_stride == 1) return Small::in_place;
  Index const most = in_place && product.a.row_stride == 1 ? tiny_side - 1 : tiny_side;
  if (product.rows <= most && product.depth <= tiny_side) return Small::tiny;
  return in_place ? Small::in_place : Small::no;
}

/// The tile kernel on up to a tile's rows of one matrix, where it lies.
template <class T, class Semiring>
struct RowOfTiles {
  TileKernel<T, Semiring> kernel;
  Target<T> target;

  template <class Work>
  [[gnu::always_inline]] RowOfTiles(Work const& product, Index batch, Index row, Index rows)
      : kernel{{},
               {product.a.at(batch, row, 0), 1, product.a.col_stride},
               {product.b.at(batch, 0, 0), product.b.row_stride, product.b.col_stride},
               product.depth,
               rows,
               product.cols,
               product.output.c.at(batch, row, 0)},
        target{nullptr,
               product.output.c.col_stride,
               product.output.alpha,
               product.output.beta,
               product.a.conjugated,
               product.b.conjugated} {}

  [[gnu::always_inline]] void operator()() const { kernel.update_row(target); }

  /// In a batch, the next matrices come from memory a share with each tile.
  void while_fetching(Upcoming<T> (&upcoming)[3]) {
    constexpr Index width = Registers<T, Semiring>::tile_cols;
    for (Index left = kernel.cols; left > 0; left -= width) {
      for (Upcoming<T>& matrix : upcoming) matrix.fetch_share();
      kernel.cols = lesser(left, width);
      kernel.update_row(target);
      kernel.b.data += width * kernel.b.stride;
      kernel.to += width * target.col_stride;
    }
  }
};

template <class Work>
using RowOfTilesFor = RowOfTiles<typename Work::Value, typename Work::Semiring>;

/// The smallest products are one call of the tile kernel, and every instruction before it counts.
template <class Work>
[[gnu::always_inline]] inline bool is_one_row_of_tiles(Work const& product) {
  auto const is_up_to = [](Index count, Index most) {
    return static_cast<std::size_t>(count - 1) < static_cast<std::size_t>(most);
  };
  return product.batches == 1 &&
         is_up_to(product.rows, Registers<typename Work::Value, typename Work::Semiring>::tile_rows) &&
         is_up_to(product.cols, small_side) && is_up_to(product.depth, small_side) && product.a.row_stride == 1 &&
         product.output.c.row_stride == 1;
}

/// Only rows of A that are not contiguous are packed.
template <class Work>
THALWEG_NOINLINE void multiply_in_place(Work const& product) {
  using T = typename Work::Value;
  using R = Registers<T, typename Work::Semiring>;
  alignas(cache_line) unsigned char memory[R::tile_rows * small_side * sizeof(T)];
  auto* const panel = reinterpret_cast<T*>(memory);
  Index const tile_count = ceil_div(product.rows, R::tile_rows) * ceil_div(product.cols, R::tile_cols);
  auto const share_of = [&](Index elements) {
    return product.batches == 1 ? 0 : ceil_div(static_cast<int>(elements), tile_count);
  };
  Index const a_share = share_of(product.rows * product.depth), b_share = share_of(product.cols * product.depth),
              c_share = share_of(product.rows * product.cols);
  for (Index batch = 0; batch < product.batches; ++batch) {
    Upcoming<T> upcoming[] = {{product.a.at(batch + 1, 0, 0), a_share},
                              {product.b.at(batch + 1, 0, 0), b_share},
                              {product.output.c.at(batch + 1, 0, 0), c_share}};
    for (Index row = 0, rows = 0; row < product.rows; row += rows) {
      Index const left = product.rows - row;
      // Two tiles of two packs beat one of three and one of one.
      rows = left > R::tile_rows && left <= 4 * R::pack_rows ? 2 * R::pack_rows : lesser(left, R::tile_rows);
      RowOfTilesFor<Work> tiles(product, batch, row, rows);
      if (product.a.row_stride != 1) {
        Packer<T, typename Work::Semiring>::template pack_panels<R::tile_rows, R::pack_rows>(
            product.a.from(batch, row, 0), rows, product.depth, panel);
        tiles.kernel.a = {panel, 1, R::tile_rows};
      }
      if (product.batches == 1) {
        tiles();
      } else {
        tiles.while_fetching(upcoming);
      }
    }
  }
}

template <class Work>
[[gnu::always_inline]] inline void multiply_small(Small kernel, Work const& product) {
  if constexpr (works_in_place<Work>) {
    if (kernel == Small::in_place) return multiply_in_place(product);
  }
  kernel == Small::tiny ? multiply_tiny(product) : Interleaved<Work>::multiply(product);
}

/// About as many instructions as repay waking a thread.
inline constexpr Index least_work = 16384;

/// About as many instructions as one matrix takes.
template <class Work>
[[gnu::always_inline]] inline Index work_of_one(Work const& product) {
  using R = Registers<typename Work::Value, typename Work::Semiring>;
  return ceil_div(product.rows, R::pack_rows) * product.cols * (product.depth + 8);
}

/// As many matrices as a thread takes at least. Where they are interleaved, these are whole runs.
template <class Work>
Index handful_of(Work const& product) {
  Small const kernel = small_kernel_for(product);
  if (kernel == Small::no || product.is_empty()) return 1;
  Index const handful = ceil_div(least_work / 4, work_of_one(product));
  return kernel == Small::interleaved ? round_up(handful, Interleaved<Work>::run) : handful;
}

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
