#pragma once

// A product on tensor cores: copies of the factors where they are needed, and then the kernel.

#include <bit>
#include <limits>

#include "../gpu/multiply.hpp"
#include "launch.hpp"
#include "plan.hpp"

namespace thalweg::detail::matmul::tensor {

template <class Exec, class Work, class Space>
void multiply(Exec const& exec, Work const& product, Workspace<Space>& workspace);

#ifdef KOKKOS_ENABLE_CUDA

/// Whether the split floats, of at most these magnitudes, are all they should be, and no sum of theirs can overflow.
inline bool are_safe(Kokkos::Cuda const& exec, std::uint32_t const* largest, Index depth) {
  std::uint32_t bits[2] = {};
  check(cudaMemcpyAsync(bits, largest, sizeof(bits), cudaMemcpyDefault, exec.cuda_stream()));
  fence(exec, "thalweg::gemm::check_split");
  return bits[0] < infinite_bits && bits[1] < infinite_bits &&
         double{std::bit_cast<float>(bits[0])} * std::bit_cast<float>(bits[1]) * static_cast<double>(depth) <
             std::numeric_limits<float>::max() / 2;
}

/// Writes nothing to C unless it returns true.
template <class Tile, class Work, class Space>
bool multiply_part(Kokkos::Cuda const& exec, Launcher<Tile, Work> const& launcher, Plan const& plan, Work const& part,
                   Workspace<Space>& workspace) {
  constexpr Format format = Tile::format;
  auto a = lines_in_place<format>(part.a, part.batches, part.rows, part.depth);
  auto b = lines_in_place<format>(part.b, part.batches, part.cols, part.depth);
  Index const a_batches = part.a.batch_stride == 0 ? 1 : part.batches;
  Index const b_batches = part.b.batch_stride == 0 ? 1 : part.batches;
  PartialSums<typename Work::Value> sums{{}, 0, 1};
  unsigned char *a_copy = nullptr, *b_copy = nullptr;
  std::uint32_t* largest = nullptr;
  if (!a || !b || plan.slices > 1) {
    carve(exec, workspace, [&](Arena& arena) {
      sums = take_partial_sums<typename Work::Value>(arena, part, plan.slices);
      a_copy = arena.take<unsigned char>(a ? 0 : a_batches * part.rows * copied_length<format>(part.depth));
      b_copy = arena.take<unsigned char>(b ? 0 : b_batches * part.cols * copied_length<format>(part.depth));
      largest = arena.take<std::uint32_t>(2);
    });
  }

  if (format == Format::split) check(cudaMemsetAsync(largest, 0, 2 * sizeof(*largest), exec.cuda_stream()));
  if (!a) a = copy_to_lines<format>(exec, part.a, a_batches, part.rows, part.depth, a_copy, largest);
  if (!b) b = copy_to_lines<format>(exec, part.b, b_batches, part.cols, part.depth, b_copy, largest + 1);
  if (format == Format::split && !are_safe(exec, largest, part.depth)) return false;

  launcher.launch(part, *a, *b, sums, plan.slice_steps);
  if (plan.slices > 1) store_totals(exec, part, sums);
  return true;
}

/// With the faster tile of those that the GPU has room for.
template <class Work, class Space>
bool multiply_part(Kokkos::Cuda const& exec, Work const& part, Workspace<Space>& workspace) {
  using Narrow = Tile<format_for<Work>, narrow_rows>;
  using Wide = Tile<format_for<Work>, wide_rows>;
  Index const multiprocessors = exec.cuda_device_prop().multiProcessorCount;
  Plan const narrow_plan = make_plan<Narrow>(part, multiprocessors);
  if constexpr (format_for<Work> != Format::split) {  // which keeps two sums for each element
    Plan const plan = make_plan<Wide>(part, multiprocessors);
    if (Launcher<Wide, Work> const wide(exec); plan.time < narrow_plan.time && wide.can_run())
      return multiply_part(exec, wide, plan, part, workspace);
  }
  Launcher<Narrow, Work> const narrow(exec);
  return narrow.can_run() && multiply_part(exec, narrow, narrow_plan, part, workspace);
}

/// What tensor cores cannot do, or not faster, goes to the other kernels.
template <class Exec, class Work, class Space>
void multiply(Exec const& exec, Work const& product, Workspace<Space>& workspace) {
  constexpr Format format = format_for<Work>;
  auto const length = [&](auto const& factor, Index rows) {
    return lines_in_place<format>(factor, product.batches, rows, product.depth) ? 0
                                                                                : copied_length<format>(product.depth);
  };
  Shape const size = largest_part(product, length(product.a, product.rows), length(product.b, product.cols));
  if (size.is_empty() || !pays<format>(product, product.is_interleaved()))
    return gpu::multiply(exec, product, workspace);

  auto const span = [](Index first, Index count, Index end) { return Span{first, lesser(first + count, end)}; };
  for (Index batch = 0; batch < product.batches; batch += size.batches) {
    for (Index col = 0; col < product.cols; col += size.cols) {
      for (Index row = 0; row < product.rows; row += size.rows) {
        Work const part = product.part(span(batch, size.batches, product.batches), span(row, size.rows, product.rows),
                                       span(col, size.cols, product.cols));
        if (!multiply_part(exec, part, workspace)) gpu::multiply(exec, part, workspace);
      }
    }
  }
}

#endif

}  // namespace thalweg::detail::matmul::tensor
