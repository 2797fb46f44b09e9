#pragma once

// The tensor-core kernel is launched by CUDA's own calls, on the instance's stream: a Kokkos policy can neither pair
// teams nor give a kernel's argument the place that the copy engine needs.

#include <stdexcept>

#include "../../../core/detail/profiling.hpp"
#include "kernel.hpp"

#ifdef KOKKOS_ENABLE_CUDA

namespace thalweg::detail::matmul::tensor {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(concatenate("gemm: ", cudaGetErrorString(error)));
}

/// What the GPU of an instance, and the code that was compiled for it, can do with one kind of tile.
template <class Tile, class Work>
class Launcher {
 public:
  explicit Launcher(Kokkos::Cuda const& exec) : exec_(exec) {
    check(cudaSetDevice(exec.cuda_device()));
    auto const shared_bytes = static_cast<int>(exec.cuda_device_prop().sharedMemPerBlockOptin);
    stages_ = lesser((shared_bytes - Tile::other_bytes) / Tile::stage_bytes, int{Tile::most_stages});
  }

  [[nodiscard]] bool can_run() const { return architecture() >= 80 && stages_ >= 2; }

  void launch(Work const& product, Lines const& a, Lines const& b,
              PartialSums<typename Work::Value> const& partial_sums, Index slice_steps) const {
    gpu::TileOrder order({product.batches, product.cols, product.rows, product.depth}, Tile::cols, Tile::rows);
    Index const teams = exec_.cuda_device_prop().multiProcessorCount;
    bool const paired = has_warp_groups() && teams % 2 == 0 && (order.down % 2 == 0 || order.down > 16);
    if (paired) order.down = round_up(order.down, 2);
    Job<Work> const job{{describe(a, product.batches), describe(b, product.batches)},
                        product,
                        partial_sums,
                        order,
                        static_cast<unsigned>(order.count() * partial_sums.slices),
                        static_cast<int>(ceil_div(product.depth, step_terms<Tile::format>)),
                        static_cast<int>(slice_steps),
                        stages_,
                        paired};

    int const shared_bytes = Tile::other_bytes + stages_ * Tile::stage_bytes;
    check(cudaFuncSetAttribute(compiled().kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    cudaLaunchAttribute pairs{};
    pairs.id = cudaLaunchAttributeClusterDimension;
    pairs.val.clusterDim = {paired ? 2U : 1U, 1, 1};
    cudaLaunchConfig_t const launch{dim3(static_cast<unsigned>(lesser<Index>(teams, job.tiles))),
                                    dim3(static_cast<unsigned>(compiled().maxThreadsPerBlock)),
                                    static_cast<std::size_t>(shared_bytes),
                                    exec_.cuda_stream(),
                                    &pairs,
                                    has_warp_groups() ? 1U : 0U};
    as_kernel(exec_, "thalweg::gemm::tensor_cores",
              [&] { check(cudaLaunchKernelEx(&launch, compiled().kernel, job)); });
  }

 private:
  /// The host's code cannot know which form of the kernel the GPU will run, and a program's files may hold several.
  struct Compiled : cudaFuncAttributes {
    void (*kernel)(Job<Work>) = multiply_tiles<Tile, Work>;

    Compiled() : cudaFuncAttributes{} { check(cudaFuncGetAttributes(this, kernel)); }
  };

  static Compiled const& compiled() {
    static Compiled const known;
    return known;
  }

  /// As in sm_90.
  static int architecture() { return compiled().ptxVersion; }
  static bool has_warp_groups() { return compiled().maxThreadsPerBlock > 32 * Tile::multiplying_warps; }

  /// The copy engine gives zeros for what lies outside the lines.
  static Operand describe(Lines const& lines, Index batches) {
    Operand operand{{}, lines};
    if (architecture() < 90) return operand;
    auto const size = [](Index count) { return static_cast<cuuint64_t>(count); };
    cuuint64_t const extents[] = {size(lines.length), size(lines.count), size(lines.batch_pitch == 0 ? 1 : batches)};
    cuuint64_t const pitches[] = {size(lines.pitch), size(lines.batch_pitch == 0 ? lines.pitch : lines.batch_pitch)};
    cuuint32_t const square[] = {line_bytes, square_lines, 1}, every[] = {1, 1, 1};
    CUresult const result = cuTensorMapEncodeTiled(
        &operand.map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 3, const_cast<unsigned char*>(lines.data), extents, pitches,
        square, every, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result != CUDA_SUCCESS)
      throw std::runtime_error(concatenate("gemm: CUDA's copy engine gave error ", int{result}));
    return operand;
  }

  Kokkos::Cuda const& exec_;
  int stages_;
};

}  // namespace thalweg::detail::matmul::tensor

#endif
