#pragma once

// All steps of a team's tiles pass in turn through a ring of stages in shared memory. They are fetched some
// steps ahead, so the next tile's steps are on their way while the last one's sums are stored.

#include "job.hpp"
#include "ptx.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

namespace thalweg::detail::matmul::tensor {

/// A place in the ring. Each stage has a barrier that tells when it is full, and one for when it is used up.
template <class Tile>
class Cursor {
 public:
  __device__ __forceinline__ Cursor(unsigned memory, int stages) : memory_(memory), stages_(stages) {}

  [[nodiscard]] __device__ __forceinline__ unsigned address() const { return memory_ + stage_ * Tile::stage_bytes; }
  [[nodiscard]] __device__ __forceinline__ unsigned full() const { return memory_ - Tile::barrier_bytes + 16 * stage_; }
  [[nodiscard]] __device__ __forceinline__ unsigned used() const { return full() + 8; }

  __device__ __forceinline__ void await_full() const { ptx::await(full(), lap_); }
  /// On the first lap it is free at once.
  __device__ __forceinline__ void await_free() const { ptx::await(used(), lap_ ^ 1U); }

  /// For the lanes of a multiplying warp. Paired teams fetch for each other, so both are told.
  __device__ __forceinline__ void release(bool paired) const {
    __syncwarp();
    unsigned const lane = threadIdx.x % 32;
    if (lane < (paired ? 2 : 1)) ptx::arrive(used(), lane);
  }

  __device__ __forceinline__ void advance() {
    if (++stage_ < stages_) return;
    stage_ = 0;
    lap_ ^= 1U;
  }

  /// For one thread.
  __device__ __forceinline__ void make_barriers(bool paired) const {
    for (Cursor each = *this; each.lap_ == 0; each.advance()) {
      ptx::make_barrier(each.full(), ptx::has_copy_engine ? 1 : 32 * Tile::fetching_warps);
      ptx::make_barrier(each.used(), (paired ? 2 : 1) * Tile::multiplying_warps);
    }
  }

 private:
  unsigned memory_;
  int stages_, stage_ = 0;
  unsigned lap_ = 0;  // odd or even
};

/// A warp does what the copy engine would.
__device__ __forceinline__ void copy_square(unsigned to, Lines const& lines, int byte, int line, int batch) {
  int const run = threadIdx.x % 8, own = threadIdx.x % 32 / 8;
  int const bytes = lesser(greater(static_cast<int>(lines.length) - byte - 16 * run, 0), 16);
  int const count = bytes == 0 ? 0 : static_cast<int>(lines.count) - line - own;
  unsigned char const* from = lines.data + batch * lines.batch_pitch + (line + own) * lines.pitch + byte + 16 * run;
  THALWEG_UNROLL_FULL
  for (int i = 0; i < square_lines; i += 4, from += 4 * lines.pitch)
    ptx::start_copy(to + (own + i) * line_bytes + 16 * (run ^ (own + i) % 8), i < count ? from : lines.data,
                    i < count ? bytes : 0);
}

/// The fetching warps share out the squares of each step. Of A, each team of a pair fetches half for both.
template <class Tile, class Work>
class Fetcher {
  static constexpr int of_a = Tile::rows / square_lines, of_b = Tile::cols / square_lines;

 public:
  __device__ __forceinline__ Fetcher(Job<Work> const& job, Cursor<Tile> const& cursor, bool paired)
      : job_(job), cursor_(cursor), paired_(paired) {
    if (ptx::has_copy_engine && (threadIdx.x % 32 != 0 || warp() >= own_of_a() + of_b)) tile_ = job.tiles;
  }

  /// This thread's part in the next step, once its stage is free. False if it has none left.
  __device__ __forceinline__ bool fetch() {
    if (step_ == end_ && !begin_tile()) return false;
    cursor_.await_free();
    if (ptx::has_copy_engine && warp() == 0) ptx::arrive_expecting(cursor_.full(), Tile::stage_bytes);
    for (int share = warp(); share < own_of_a() + of_b; share += Tile::fetching_warps) {
      if (share < own_of_a()) {
        int const square = share + (paired_ ? blockIdx.x % 2 * own_of_a() : 0);
        fetch_planes(0, down_ + square, square, paired_);
      } else {
        fetch_planes(1, across_ + share - own_of_a(), of_a + share - own_of_a(), false);
      }
    }
    if constexpr (!ptx::has_copy_engine) ptx::arrive_after_copies(cursor_.full());
    cursor_.advance();
    ++step_;
    return true;
  }

 private:
  __device__ __forceinline__ static int warp() { return threadIdx.x / 32 % Tile::fetching_warps; }
  [[nodiscard]] __device__ __forceinline__ int own_of_a() const { return paired_ ? of_a / 2 : of_a; }

  __device__ __forceinline__ bool begin_tile() {
    if (tile_ >= job_.tiles) return false;
    gpu::Place const place = job_.template place_of<Tile>(tile_);
    batch_ = static_cast<int>(place.batch);
    down_ = static_cast<int>(place.row) / square_lines;
    across_ = static_cast<int>(place.col) / square_lines;
    step_ = static_cast<int>(place.slice) * job_.slice_steps;
    end_ = step_ + job_.steps_in(place.slice);
    tile_ += gridDim.x;
    return true;
  }

  /// The square that is so far `down` the factor goes to the stage's `slot`.
  __device__ __forceinline__ void fetch_planes(int factor, int down, int slot, bool for_both) const {
    Operand const& operand = job_.factors[factor];
    int const batch = operand.lines.batch_pitch == 0 ? 0 : batch_;
    THALWEG_UNROLL(1)
    for (int plane = 0; plane < Tile::planes; ++plane) {
      int const along = step_ * Tile::planes + plane;
      int const byte = (operand.lines.along_k ? along : down) * line_bytes;
      int const line = (operand.lines.along_k ? down : along) * square_lines;
      unsigned const to = cursor_.address() + plane * Tile::plane_bytes + slot * square_bytes;
      if constexpr (!ptx::has_copy_engine) {
        copy_square(to, operand.lines, byte, line, batch);
      } else if (for_both) {
        ptx::fetch_square<ptx::has_warp_groups>(to, &operand.map, byte, line, batch, cursor_.full());
      } else {
        ptx::fetch_square<false>(to, &operand.map, byte, line, batch, cursor_.full());
      }
    }
  }

  Job<Work> const& job_;
  Cursor<Tile> cursor_;
  bool paired_;
  unsigned tile_ = blockIdx.x;  // the next one
  int batch_ = 0, down_ = 0, across_ = 0, step_ = 0, end_ = 0;
};

}  // namespace thalweg::detail::matmul::tensor

#endif
