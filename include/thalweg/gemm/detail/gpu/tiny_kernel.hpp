#pragma once

#include "../../../unroll.hpp"
#include "../product.hpp"

namespace thalweg::detail::matmul::gpu {

/// For an interleaved batch of up to `Side` rows and terms. A thread takes a whole matrix, with A in its registers, so
/// that each element is read once and every access is coalesced.
template <int Side, class Work>
struct TinyKernel {
  using T = typename Work::Value;
  using Semiring = typename Work::Semiring;

  Work product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index batch) const {
    auto const rows = static_cast<int>(product.rows), depth = static_cast<int>(product.depth);
    auto const read_terms = [&](T(&terms)[Side], auto const& factor, int line, bool is_inside) {
      auto const* from = factor.at(batch, line, 0);
      unroll<Side>([&](auto k) {
        terms[k.value] = is_inside && k.value < depth ? factor.read(from) : zero_of<Semiring, T>();
        from += factor.col_stride;
      });
    };
    T a[Side][Side], next[Side];
    unroll<Side>([&](auto row) { read_terms(a[row.value], product.a, row.value, row.value < rows); });
    read_terms(next, product.b, 0, true);
    THALWEG_UNROLL(1)
    for (int col = 0; col < static_cast<int>(product.cols); ++col) {
      T b[Side];
      unroll<Side>([&](auto k) { b[k.value] = next[k.value]; });
      read_terms(next, product.b, col + 1, col + 1 < product.cols);  // no load could pass the stores below
      auto* to = product.output.c.at(batch, 0, col);
      unroll<Side>([&](auto row) {
        if (row.value >= rows) return;
        T sum = zero_of<Semiring, T>();
        unroll<Side>([&](auto k) { sum = multiply_add<Semiring>(a[row.value][k.value], b[k.value], sum); });
        write(to, product.output.finish(sum, to, batch, row.value, col));
        to += product.output.c.row_stride;
      });
    }
  }
};

/// A of that side still fits a thread's registers.
template <class T>
inline constexpr int tiny_side = sizeof(T) <= 8 ? 7 : 5;

template <class Exec, class Work>
void launch_tiny(Exec const& exec, Work const& product) {
  char const* const label = "thalweg::gemm::tiny";
  Index const side = greater(product.rows, product.depth);
  if (side <= 2) return launch_flat(exec, label, product.batches, TinyKernel<2, Work>{product});
  if (side <= 3) return launch_flat(exec, label, product.batches, TinyKernel<3, Work>{product});
  if (side <= 5) return launch_flat(exec, label, product.batches, TinyKernel<5, Work>{product});
  launch_flat(exec, label, product.batches, TinyKernel<tiny_side<typename Work::Value>, Work>{product});
}

}  // namespace thalweg::detail::matmul::gpu
