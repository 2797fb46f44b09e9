#pragma once

#include "packing.hpp"
#include "tile_kernel.hpp"
#include "vector.hpp"

namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS {

/// How one thread walks a block of C. Packing pays only where the packed copy is used many times.
struct Blocking {
  Index rows, depth;  // of A at a time
  bool packs_a, packs_b;
  bool is_vector;  // whether the whole of C is one column
};

/// One thread's product of a block: the cache blocking around the tile kernel.
template <class T, class Semiring>
struct BlockProduct {
  using R = Registers<T, Semiring>;
  using Pack = Packer<T, Semiring>;

  Blocking blocking;
  T* packed_a;
  T* packed_b;

  static Index size_of_a(Blocking const& blocking) { return blocking.packs_a ? blocking.rows * blocking.depth : 0; }
  static Index size_of_b(Blocking const& blocking, Index cols) {
    return blocking.packs_b ? round_up(cols, R::tile_cols) * blocking.depth : 0;
  }

  /// A factor that must be converted must be packed.
  template <class A, class B>
  THALWEG_NOINLINE void operator()(A const& a, B const& b, Index rows, Index cols, Index depth,
                                   Target<T> target) const {
    if constexpr (R::blends_packs && !A::converts && !B::converts) {
      if (blocking.is_vector && VectorProduct<T>::suits(a, b))
        return VectorProduct<T>::multiply(a, b, rows, depth, target);
    }
    for (Index k = 0; k < depth; k += blocking.depth) {
      Index const terms = lesser(blocking.depth, depth - k);
      Panels const b_panels = prepare_b(b.from(0, 0, k), cols, terms);
      for (Index row = 0; row < rows; row += blocking.rows) {
        Index const height = lesser(blocking.rows, rows - row);
        sweep(prepare_a(a.from(0, row, k), height, terms), b_panels, height, cols, terms, target, target.data + row);
      }
      target.beta = one_of<Semiring, T>();
    }
  }

 private:
  struct Panels {
    Panel<T> first;
    Index spacing;  // from one panel to the next, divided by a panel's width

    [[nodiscard]] Panel<T> at(Index row) const { return {first.data + row * spacing, first.stride, first.k_stride}; }
  };

  template <class B>
  Panels prepare_b(B const& b, Index cols, Index depth) const {
    if constexpr (!B::converts) {
      if (!blocking.packs_b) return {{b.data, b.row_stride, b.col_stride}, b.row_stride};
    }
    Pack::template pack_panels<R::tile_cols, R::tile_cols>(b, cols, depth, packed_b);
    return {{packed_b, 1, R::tile_cols}, depth};
  }

  template <class A>
  Panels prepare_a(A const& a, Index rows, Index depth) const {
    if constexpr (!A::converts) {
      if (!blocking.packs_a) return {{a.data, 1, a.col_stride}, 1};
    }
    Pack::template pack_panels<R::tile_rows, R::pack_rows>(a, rows, depth, packed_a);
    return {{packed_a, 1, R::tile_rows}, depth};
  }

  /// Multiplies one block of A by all panels of B.
  void sweep(Panels const& a, Panels const& b, Index rows, Index cols, Index depth, Target<T> const& target,
             T* to) const {
    bool const are_packed = blocking.packs_a && blocking.packs_b;
    Index const share = blocking.packs_b ? ceil_div(b.spacing * R::tile_cols, ceil_div(rows, R::tile_rows)) : 0;
    for (Index col = 0; col < cols; col += R::tile_cols) {
      Upcoming<T> next_panel{b.at(col + R::tile_cols < cols ? col + R::tile_cols : 0).data, share};
      for (Index row = 0; row < rows; row += R::tile_rows) {
        next_panel.fetch_share();  // from L3
        TileKernel<T, Semiring> const tile{{},
                                           a.at(row),
                                           b.at(col),
                                           depth,
                                           lesser(R::tile_rows, rows - row),
                                           lesser(R::tile_cols, cols - col),
                                           to + col * target.col_stride + row};
        tile.prefetch_target(target);
        are_packed&& tile.rows == R::tile_rows&& tile.cols == R::tile_cols ? tile.update_whole(target)
                                                                           : tile.update(target);
      }
    }
  }
};

}  // namespace thalweg::detail::matmul::cpu::inline THALWEG_DETAIL_REGISTERS
