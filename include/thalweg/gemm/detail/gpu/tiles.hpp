#pragma once

// The GPU's tuning table.

#include "../../../core/detail/arithmetic.hpp"

namespace thalweg::detail::matmul::gpu {

/// The elements that one instruction moves: 128 bits of float or double.
template <class T>
inline constexpr int run_length = sizeof(T) == 8 ? 2 : (sizeof(T) <= 4 ? 4 : 1);

template <class T, int Length = run_length<T>>
struct alignas(Length > 1 ? Length * sizeof(T) : alignof(T)) Run {
  T at[Length];
};

/// Moves between shared memory and registers. The address must be aligned as a Run is.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION Run<T> load_run(T const* from) {
  return *reinterpret_cast<Run<T> const*>(from);
}

/// The distance between the lines of a panel in shared memory. One run of padding spreads them over the banks.
template <class T, int Width>
inline constexpr int pitch_of = Width + run_length<T>;

/// A team computes `rows` x `cols` of C, `depth` terms at a time, with `stages` such steps of A and B in shared
/// memory. Each thread keeps `thread_rows` x `thread_cols` sums in registers, and 8 x 4 threads form a warp's tile.
/// `teams` of them share a multiprocessor.
template <int Rows, int Cols, int Depth, int Stages, int ThreadRows, int ThreadCols, int Teams>
struct Tile {
  static constexpr int rows = Rows, cols = Cols, depth = Depth, stages = Stages, teams = Teams;
  static constexpr int thread_rows = ThreadRows, thread_cols = ThreadCols;
  static constexpr int threads = (rows / thread_rows) * (cols / thread_cols);
};

/// Four tiles for each type, and the speed of each relative to the large one once it fills the GPU.
template <class T>
struct Tiles {
  using Large = Tile<64, 64, 8, 2, 4, 4, sizeof(T) <= 8 ? 2 : 1>;
  using Medium = Large;
  using Small = Tile<32, 32, 8, 2, 4, 4, 4>;
  using Thin = Small;
  static constexpr double medium_speed = 1, small_speed = 0.8, thin_speed = 0.8;
};

template <>
struct Tiles<float> {
  using Large = Tile<128, 64, 16, 3, 8, 8, 3>;
  using Medium = Tile<64, 64, 16, 3, 4, 8, 4>;
  using Small = Tile<32, 32, 16, 3, 4, 4, 10>;
  using Thin = Tile<128, 16, 16, 3, 4, 4, 6>;
  static constexpr double medium_speed = 0.92, small_speed = 0.72, thin_speed = 0.6;
};

template <>
struct Tiles<double> {
  using Large = Tile<128, 64, 8, 3, 8, 8, 2>;
  using Medium = Tile<64, 64, 8, 4, 4, 8, 3>;
  using Small = Tile<32, 32, 16, 3, 4, 4, 8>;
  using Thin = Tile<64, 16, 16, 3, 4, 4, 6>;
  static constexpr double medium_speed = 0.88, small_speed = 0.53, thin_speed = 0.45;
};

}  // namespace thalweg::detail::matmul::gpu
