#pragma once

// A product under a block policy. Its points are (block of rows, block of columns, batch), of C as the kernels see it.
// On a CPU the last is a handful of the batch.

#include "cpu/worker.hpp"
#include "gpu/multiply.hpp"

namespace thalweg::detail::matmul {

template <class Work>
class ProductBlocks {
  using T = typename Work::Value;
  using Table = gpu::Tiles<T>;
  using Method = gpu::Method;

 public:
  /// `gpu_threads` are those of the GPU that may run it.
  ProductBlocks(Work const& product, Index gpu_threads) : worker_(cpu::block_worker(product)) {
    cpu_batches_ = {product.batches, static_cast<int>(cpu::handful_of(product))};
    cpu_rows_ = {product.rows, static_cast<int>(worker_.plan.task_rows)};
    cpu_cols_ = {product.cols, static_cast<int>(worker_.plan.task_cols)};
    batch_first_ = product.is_interleaved();
    if (product.depth == 0 || product.is_empty()) return;
    method_ = gpu::make_plan<T>(product, batch_first_, ceil_div(gpu_threads, gpu::threads_per_multiprocessor)).method;
    with_tile([&]<class Tile>(Tile /*tile*/) {
      gpu_rows_ = {product.rows, Tile::rows, lane_bits};
      gpu_cols_ = {product.cols, Tile::cols};
      lanes_ = Tile::threads;
    });
  }

  /// The indices are of the caller's C.
  KOKKOS_FORCEINLINE_FUNCTION void multiply_element(Index batch, Index row, Index col) const {
    bool const transposed = product().output.transposed;
    product().multiply_element(batch, transposed ? col : row, transposed ? row : col);
  }

  /// The spans are of the caller's C.
  template <int Rank, class Exec>
  auto policy(Exec const& exec, Span batches, Span rows, Span cols) const {
    if (product().output.transposed) std::swap(rows, cols);
    auto const over = [&]<class Tag, class Bounds>(Tag, Bounds, Span first, Span second, Span third, int tile_points) {
      if constexpr (Rank == 2) {
        return block_policy<Tag, Bounds>(exec, {first, second}, tile_points);
      } else {
        return block_policy<Tag, Bounds>(exec, {first, second, third}, tile_points);
      }
    };
    if constexpr (runs_on_host<Exec>) {
      constexpr Index least_work = 1 << 16;  // multiplications for each visit of Kokkos's to a thread
      Index const work =
          worker_.plan.task_rows * worker_.plan.task_cols * worker_.plan.slice_depth * cpu::handful_of(product());
      auto const blocks = static_cast<int>(std::bit_floor(static_cast<std::size_t>(1 + least_work / work)));
      return over(CpuBlock{}, Kokkos::LaunchBounds<>{}, cpu_rows_.points(rows.first, rows.end),
                  cpu_cols_.points(cols.first, cols.end), cpu_batches_.points(batches.first, batches.end),
                  lesser(blocks, 64));
    } else {
      Occupancy<Table::Large::threads, Table::Large::teams> const bounds;
      if (lanes_ == 0 && batch_first_) return over(GpuBlock{}, bounds, batches, rows, cols, Table::Large::threads);
      if (lanes_ == 0) return over(GpuBlock{}, bounds, rows, cols, batches, Table::Large::threads);
      Span const tiles = gpu_rows_.points(rows.first, rows.end);
      return over(GpuBlock{}, bounds, {tiles.first * lanes_, tiles.end * lanes_},
                  gpu_cols_.points(cols.first, cols.end), batches, lanes_);
    }
  }

  void operator()(CpuBlock /*tag*/, Index down, Index across, Index handful) const {
    worker_.multiply(cpu_batches_.piece(handful), cpu_rows_.piece(down), cpu_cols_.piece(across));
  }

  /// A point is one thread of a tile's team, and a tile of the policy is that team. Where the matrices are too small
  /// for teams, a point is an element.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(GpuBlock /*tag*/, Index first, Index second, Index third) const {
    if (lanes_ == 0)
      return batch_first_ ? product().multiply_element(first, second, third)
                          : product().multiply_element(third, first, second);
    with_tile([&]<class Tile>(Tile /*tile*/) {
      auto const lane = static_cast<int>(static_cast<std::uint64_t>(first) % Tile::threads);
      Span const rows = gpu_rows_.piece(static_cast<Index>(static_cast<std::uint64_t>(first) / Tile::threads));
      Span const cols = gpu_cols_.piece(second);
      if (rows.size() == 0 || cols.size() == 0) return;
#ifdef THALWEG_DETAIL_ON_DEVICE
      if (blockDim.x == Tile::threads && blockDim.y * blockDim.z == 1) {  // unless the caller has changed the tiles
        gpu::TeamKernel<Tile, Work> kernel{product(), {{}, 0, 1}, product().depth, {}};
        kernel.product.rows = rows.end;
        kernel.product.cols = cols.end;
        kernel.multiply(*this, lane, shared_memory(), {0, third, rows.first, cols.first});
        return barrier(*this);  // Kokkos may give the team another tile
      }
#endif
      multiply_plainly(third, rows, cols, lane, Tile::threads);
    });
  }

 private:
  static constexpr int lane_bits = 8;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Work const& product() const { return worker_.product; }

  THALWEG_DETAIL_ANY_CALLABLE
  template <class Action>
  KOKKOS_FORCEINLINE_FUNCTION void with_tile(Action const& action) const {
    if (method_ == Method::large_tiles) action(typename Table::Large{});
    if (method_ == Method::medium_tiles) action(typename Table::Medium{});
    if (method_ == Method::small_tiles || method_ == Method::thin_tiles) action(typename Table::Small{});
  }

#ifdef THALWEG_DETAIL_ON_DEVICE
  __device__ __forceinline__ static T* shared_memory() {
    constexpr int bytes = greater(gpu::TeamKernel<typename Table::Large, Work>::shared_bytes,
                                  greater(gpu::TeamKernel<typename Table::Medium, Work>::shared_bytes,
                                          gpu::TeamKernel<typename Table::Small, Work>::shared_bytes));
    __shared__ __attribute__((aligned(shared_alignment))) unsigned char memory[bytes];
    return reinterpret_cast<T*>(memory);
  }
#endif

  /// Every `step`-th element of a block, from the `first`.
  KOKKOS_FORCEINLINE_FUNCTION void multiply_plainly(Index batch, Span rows, Span cols, Index first, Index step) const {
    Index const count = rows.size() * cols.size();
    for (Index i = first; i < count; i += step)
      product().multiply_element(batch, rows.first + i % rows.size(), cols.first + i / rows.size());
  }

  cpu::Worker<Work> worker_;
  BlockAxis cpu_batches_, cpu_rows_, cpu_cols_, gpu_rows_, gpu_cols_;
  Method method_ = Method::direct_2;
  int lanes_ = 0;  ///< of a GPU's team; 0 where there are none
  bool batch_first_ = false;
};

}  // namespace thalweg::detail::matmul
