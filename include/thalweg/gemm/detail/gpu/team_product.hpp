#pragma once

// A product by all the threads and vector lanes of a user's team, which has no shared memory to spare for it.

#include "direct_tile.hpp"
#include "ptx.hpp"

#ifdef THALWEG_DETAIL_ON_DEVICE

namespace thalweg::detail::matmul::gpu {

/// Calls `visit(row, col)` with the corner of every `count`-th square of C, from the `first`.
template <int Side, class Visit>
__device__ __forceinline__ void each_square(Shape const& shape, int first, int count, Visit const& visit) {
  auto const down = static_cast<int>(ceil_div(static_cast<std::size_t>(shape.rows), Side));
  auto const across = down == 0 ? 0 : static_cast<int>(ceil_div(static_cast<std::size_t>(shape.cols), Side));
  // Exact for as many threads as a team has, in a tenth of an integer division's time.
  auto const columns_in = [down](int squares) {
    return static_cast<int>(__fdividef(static_cast<float>(squares) + 0.5F, static_cast<float>(greater(down, 1))));
  };
  int col = columns_in(first);
  int row = first - col * down;
  while (col < across) {
    visit(Index{row} * Side, Index{col} * Side);
    row += count - columns_in(count) * down;
    col += columns_in(count) + (row >= down ? 1 : 0);
    if (row >= down) row -= down;
  }
}

/// A warp takes 16 x 16 doubles on the tensor cores. Each lane loads the elements that the instruction asks of it.
template <class Work>
__device__ __forceinline__ void multiply_in_warp(Work const& product, Index row, Index col, int lane) {
  int const group = lane / 4, term = lane % 4;
  auto const rows = static_cast<int>(lesser<Index>(product.rows - row, 16));
  auto const cols = static_cast<int>(lesser<Index>(product.cols - col, 16));
  auto a = product.a.from(0, row + group, term);
  auto b = product.b.from(0, col + group, term);
  double sums[2][2][2] = {};  // by half of the columns, half of the rows, and column
  constexpr int steps = 2;    // whose loads overlap
  THALWEG_UNROLL(1)
  for (Index left = product.depth; left > 0; left -= 4 * steps) {
    auto const terms = static_cast<int>(lesser<Index>(left, 4 * steps));
    double from_a[steps][2], from_b[steps][2];
    unroll<2 * steps>([&](auto e) {
      constexpr int step = decltype(e)::value / 2, half = decltype(e)::value % 2;
      bool const is_term = 4 * step + term < terms;
      from_a[step][half] = is_term && 8 * half + group < rows ? a.read(a.at(0, 8 * half, 4 * step)) : 0;
      from_b[step][half] = is_term && 8 * half + group < cols ? b.read(b.at(0, 8 * half, 4 * step)) : 0;
    });
    unroll<2 * steps>([&](auto e) {
      constexpr int step = decltype(e)::value / 2, half = decltype(e)::value % 2;
      auto& own = sums[half];
      if (8 * half < cols)
        ptx::multiply_add(from_a[step][0], from_a[step][1], from_b[step][half], own[0][0], own[0][1], own[1][0],
                          own[1][1]);
    });
    a = a.from(0, 0, 4 * steps);
    b = b.from(0, 0, 4 * steps);
  }
  auto const to = product.output.c.from(0, row + group, col + 2 * term);
  unroll<8>([&](auto e) {
    constexpr int i = decltype(e)::value / 2 % 2 * 8, j = decltype(e)::value / 4 * 8 + decltype(e)::value % 2;
    if (group + i >= rows || 2 * term + j >= cols) return;
    write(to.at(0, i, j),
          product.output.finish(sums[j / 8][i / 8][j % 2], to.at(0, i, j), 0, row + group + i, col + 2 * term + j));
  });
}

template <class Work>
__device__ __forceinline__ void multiply_in_team(Work const& product) {
  auto const thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  auto const threads = static_cast<int>(blockDim.y * blockDim.x);
  auto const in_squares_of = [&](auto side) {
    each_square<decltype(side)::value>(product, thread, threads, [&](Index row, Index col) {
      DirectTile<Work, decltype(side)::value> tile(product, 0, row, col);
      tile.accumulate();
      tile.store();
    });
  };
  if constexpr (ptx::available && std::is_same_v<typename Work::Value, double> &&
                std::is_same_v<typename Work::Semiring, PlusTimes>) {
    if (threads < 32) return in_squares_of(UnrolledIndex<2>{});
    if (thread / 32 < threads / 32)
      each_square<16>(product, thread / 32, threads / 32,
                      [&](Index row, Index col) { multiply_in_warp(product, row, col, thread % 32); });
  } else if (product.rows > 10 || product.cols > 10) {  // larger squares need fewer loads, but leave lanes idle
    in_squares_of(UnrolledIndex<4>{});
  } else {
    in_squares_of(UnrolledIndex<2>{});
  }
}

}  // namespace thalweg::detail::matmul::gpu

#endif
