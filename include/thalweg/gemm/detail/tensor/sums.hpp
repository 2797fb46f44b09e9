#pragma once

// A warp's sums, as their bits: patch by patch, each 4 blocks of 8 rows, each 2 columns 8 apart, each 2 rows.
// B is the instructions' left factor, so that the pairs run down C's columns.
//
// Tensor cores cut a sum off where float arithmetic rounds it, and that error would grow with k. So for split floats
// they add only a few terms, the small products first, and the totals are kept in float arithmetic. Products of planes
// whose numbers add up to more than 2 are below the rounding.

#include "job.hpp"
#include "ptx.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

namespace thalweg::detail::matmul::tensor {

/// The terms of a step are multiplied 32 bytes at a time.
inline constexpr int quarters = line_bytes / 32;

/// Calls `multiply(plane of A, plane of B)` for each pair that counts.
template <int Planes, class Multiply>
__device__ __forceinline__ void from_small_to_large(Multiply const& multiply) {
  THALWEG_UNROLL_FULL
  for (int order = Planes - 1; order >= 0; --order) {
    THALWEG_UNROLL_FULL
    for (int plane = 0; plane <= order; ++plane) multiply(order - plane, plane);
  }
}

template <int Count>
__device__ __forceinline__ void add_floats(unsigned* totals, unsigned const (&terms)[Count]) {
  unroll<Count>([&](auto i) {
    totals[i.value] = __float_as_uint(__uint_as_float(totals[i.value]) + __uint_as_float(terms[i.value]));
  });
}

/// Four warps multiply straight from shared memory. Each has 16 columns of the tile.
template <class Tile>
struct GroupSums {
  /// Whether a step is still being read when `add` returns. The one before it never is.
  static constexpr bool lags = Tile::planes == 1;
  unsigned bits[16 * Tile::patches] = {};

  __device__ __forceinline__ static int row_of(int patch) { return 32 * patch; }
  __device__ __forceinline__ static int col_of(int /*patch*/) { return threadIdx.x / 32 * 16; }

  template <bool AlongA, bool AlongB>
  __device__ __forceinline__ void add(unsigned stage) {
    if constexpr (lags) {
      start<AlongA, AlongB>(bits, stage, true);
      ptx::await_products<1>(bits);
    } else {
      start<AlongA, AlongB>(step_, stage, false);
      ptx::await_products<0>(step_);
      add_floats(bits, step_);
    }
  }

  __device__ __forceinline__ void finish() {
    if constexpr (lags) ptx::await_products<0>(bits);
  }

 private:
  template <bool AlongA, bool AlongB>
  __device__ __forceinline__ static void start(unsigned (&sums)[16 * Tile::patches], unsigned stage, bool keeps) {
    std::uint64_t const a = ptx::describe_squares(stage);
    std::uint64_t const b = ptx::describe_squares(stage + Tile::a_bytes + threadIdx.x / 128 * square_bytes);
    auto const offset = [](bool along_k, int plane, int quarter) {
      return (plane * Tile::plane_bytes + quarter * (along_k ? 32 : 16 * line_bytes)) / 16;
    };
    ptx::open_products();
    from_small_to_large<Tile::planes>([&](int of_a, int of_b) {
      THALWEG_UNROLL_FULL
      for (int i = 0; i < quarters; ++i) {
        ptx::group_multiply<Tile::format, !AlongB, !AlongA>(sums, b + offset(AlongB, of_b, i),
                                                            a + offset(AlongA, of_a, i), keeps);
        keeps = true;
      }
    });
    ptx::close_products();
  }

  unsigned step_[16 * Tile::patches] = {};
};

/// Each warp loads fragments into registers and multiplies those. It has 64 columns and a quarter of the rows.
template <class Tile>
struct WarpSums {
  static constexpr bool lags = false;
  static constexpr int rows = Tile::rows / 4, cols = 64;
  unsigned bits[16 * Tile::patches] = {};

  __device__ __forceinline__ static int row_of(int patch) { return threadIdx.x / 32 % 4 * rows + patch / 4 * 32; }
  __device__ __forceinline__ static int col_of(int patch) { return threadIdx.x / 128 * cols + patch % 4 * 16; }

  /// B's next fragment is loaded while the last is used, and so are A's for the next quarter.
  template <bool AlongA, bool AlongB>
  __device__ __forceinline__ void add(unsigned stage) {
    constexpr int down = rows / 16, across = cols / 16;
    Fragment a[2][down], b[2];
    unroll<down>([&](auto i) { load<AlongA>(a[0][i.value], stage, row_of(0), i.value, 0); });
    load<AlongB>(b[0], stage + Tile::a_bytes, col_of(0), 0, 0);
    unroll<quarters * across>([&](auto turn) {
      constexpr int quarter = decltype(turn)::value / across, j = decltype(turn)::value % across,
                    next = decltype(turn)::value + 1;
      if (next < quarters * across)
        load<AlongB>(b[next % 2], stage + Tile::a_bytes, col_of(0), next % across, next / across);
      if constexpr (quarter + 1 < quarters && j < down)
        load<AlongA>(a[(quarter + 1) % 2][j], stage, row_of(0), j, quarter + 1);
      unroll<down / 2>(
          [&](auto i) { add_patch(bits + (4 * i.value + j) * 16, a[quarter % 2] + 2 * i.value, b[turn.value % 2]); });
    });
  }

  __device__ __forceinline__ void finish() {}

 private:
  /// 16 rows by a quarter's terms.
  using Fragment = unsigned[Tile::planes][4];

  /// The i-th from row `first` on. They all lie in one square.
  template <bool AlongK>
  __device__ __forceinline__ static void load(Fragment& fragment, unsigned squares, int first, int i, int quarter) {
    // A lane names a line in a block of 8 rows by 16 bytes of terms.
    unsigned const lane = threadIdx.x % 32;
    unsigned const down = first % square_lines / 8 + lane / 8 % 2, along = lane / 16;
    unsigned const line = (AlongK ? down : along) * 8 + lane % 8, run = (AlongK ? along : down) ^ lane % 8;
    unsigned const corner = squares + first / square_lines * square_bytes + line * line_bytes + 16 * run;
    unsigned const address = (corner ^ 32 * (AlongK ? quarter : i)) + 16 * line_bytes * (AlongK ? i : quarter);
    THALWEG_UNROLL_FULL
    for (int plane = 0; plane < Tile::planes; ++plane)
      ptx::load_fragment<!AlongK>(fragment[plane], address + plane * Tile::plane_bytes);
  }

  __device__ __forceinline__ static void add_patch(unsigned* patch, Fragment const* a, Fragment const& b) {
    unsigned few_terms[16] = {};
    from_small_to_large<Tile::planes>([&](int of_a, int of_b) {
      THALWEG_UNROLL_FULL
      for (int block = 0; block < 4; ++block) {
        auto const& from_a = a[block / 2][of_a];
        ptx::warp_multiply<Tile::format>((Tile::planes == 1 ? patch : few_terms) + 4 * block, b[of_b],
                                         from_a[block % 2], from_a[block % 2 + 2]);
      }
    });
    if constexpr (Tile::planes > 1) add_floats(patch, few_terms);
  }
};

template <class Tile>
using Sums = std::conditional_t<ptx::has_warp_groups, GroupSums<Tile>, WarpSums<Tile>>;

}  // namespace thalweg::detail::matmul::tensor

#endif
