#pragma once

// Which GPU kernel takes a product, and into how many slices k is cut.

#include <limits>

#include "../../../core/workspace.hpp"
#include "direct_kernel.hpp"
#include "team_kernel.hpp"
#include "tiny_kernel.hpp"

namespace thalweg::detail::matmul::gpu {

inline constexpr Index threads_per_multiprocessor = 2048;

enum class Method { tiny, direct_2, direct_4, thin_tiles, small_tiles, medium_tiles, large_tiles };

struct Plan {
  Method method;
  Index slices, slice_depth;
};

/// A split costs a second kernel and scratch memory, which a shorter sum does not repay.
inline constexpr Index least_depth_to_split = 2048;

template <class Tile>
Index count_tiles(Shape const& product) {
  return product.batches * ceil_div(product.rows, Tile::rows) * ceil_div(product.cols, Tile::cols);
}

struct Candidate {
  Plan plan;
  double time;
};

/// The time is that of the busiest multiprocessor, in multiplications at the large tile's speed.
template <class Tile>
Candidate try_tiles(Method method, double speed, Shape const& product, bool may_split, Index multiprocessors) {
  constexpr Index shortest_slice = 256;
  constexpr Index overhead = 32;  // terms that take as long as a team's start and its stores
  Index const tiles = count_tiles<Tile>(product);
  Index const wanted = may_split ? lesser(multiprocessors * Tile::teams / tiles, product.depth / shortest_slice) : 1;
  Index const slice_depth = round_up(ceil_div(product.depth, greater<Index>(wanted, 1)), Tile::depth);
  Index const slices = ceil_div(product.depth, slice_depth);
  double const rounds = static_cast<double>(ceil_div(tiles * slices, multiprocessors));
  return {{method, slices, slice_depth},
          rounds * Tile::rows * Tile::cols * static_cast<double>(slice_depth + overhead) / speed};
}

inline Plan plan_direct(Shape const& product, Index multiprocessors) {
  constexpr Index shortest_slice = 16;
  Index const enough_threads = multiprocessors * threads_per_multiprocessor / 2;
  if (lesser(product.rows, product.cols) > 8 && direct_threads<4>(product) >= enough_threads / 2) {
    return {Method::direct_4, 1, product.depth};
  }
  Index slices = lesser(enough_threads / direct_threads<2>(product), product.depth / shortest_slice);
  if (product.depth < least_depth_to_split || slices == 0) slices = 1;
  return {Method::direct_2, slices, ceil_div(product.depth, slices)};
}

/// Partial sums never exceed what the GPU's resident threads hold in registers, whatever the matrices.
template <class T>
Plan make_plan(Shape const& product, bool interleaved, Index multiprocessors) {
  using Table = Tiles<T>;
  if (interleaved && greater(product.rows, product.depth) <= tiny_side<T> && product.cols <= 16)
    return {Method::tiny, 1, product.depth};
  Index const small_tiles = count_tiles<typename Table::Small>(product);
  bool const few = product.rows * product.cols <= 16;
  bool const thin = lesser(product.rows, product.cols) <= 8 && product.depth <= 32;
  bool const many_small = greater(product.rows, product.cols) <= 16 && product.batches >= 8 * multiprocessors;
  bool const is_vector = lesser(product.rows, product.cols) == 1;
  if (few || thin || is_vector || many_small || (interleaved && product.batches >= 16) ||
      small_tiles >= std::numeric_limits<int>::max()) {
    return plan_direct(product, multiprocessors);
  }

  bool const may_split = product.depth >= least_depth_to_split && small_tiles <= 4 * multiprocessors;
  Candidate best = try_tiles<typename Table::Large>(Method::large_tiles, 1, product, may_split, multiprocessors);
  for (Candidate const& other :
       {try_tiles<typename Table::Medium>(Method::medium_tiles, Table::medium_speed, product, may_split,
                                          multiprocessors),
        try_tiles<typename Table::Small>(Method::small_tiles, Table::small_speed, product, may_split, multiprocessors),
        try_tiles<typename Table::Thin>(Method::thin_tiles, Table::thin_speed, product, may_split, multiprocessors)}) {
    if (other.time < best.time) best = other;
  }
  return best.plan;
}

template <class Exec, class Work, class Space>
void run_plan(Exec const& exec, Plan const& plan, Work const& product, Workspace<Space>& workspace) {
  using T = typename Work::Value;
  PartialSums<T> sums{{}, 0, 1};
  if (plan.slices > 1)
    sums = carve(exec, workspace, [&](Arena& arena) { return take_partial_sums<T>(arena, product, plan.slices); });
  switch (plan.method) {
    case Method::tiny:
      launch_tiny(exec, product);
      break;
    case Method::direct_2:
      launch_direct<2>(exec, product, sums);
      break;
    case Method::direct_4:
      launch_direct<4>(exec, product, sums);
      break;
    case Method::thin_tiles:
      launch_tiles<typename Tiles<T>::Thin>(exec, product, sums, plan.slice_depth);
      break;
    case Method::small_tiles:
      launch_tiles<typename Tiles<T>::Small>(exec, product, sums, plan.slice_depth);
      break;
    case Method::medium_tiles:
      launch_tiles<typename Tiles<T>::Medium>(exec, product, sums, plan.slice_depth);
      break;
    case Method::large_tiles:
      launch_tiles<typename Tiles<T>::Large>(exec, product, sums, plan.slice_depth);
      break;
  }
  if (plan.slices > 1) store_totals(exec, product, sums);
}

template <class Exec, class Work, class Space>
void multiply(Exec const& exec, Work const& product, Workspace<Space>& workspace) {
  Index const multiprocessors = ceil_div(Index{exec.concurrency()}, threads_per_multiprocessor);
  run_plan(exec, make_plan<typename Work::Value>(product, product.is_interleaved(), multiprocessors), product,
           workspace);
}

}  // namespace thalweg::detail::matmul::gpu
