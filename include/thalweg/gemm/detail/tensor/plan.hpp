#pragma once

// Whether tensor cores take a product, in which parts, and with which tile.

#include "copy.hpp"
#include "job.hpp"

namespace thalweg::detail::matmul::tensor {

/// A copy of a factor has at most so many bytes. A product whose copies would be larger is done in parts.
inline constexpr Index most_copied_bytes = Index{512} << 20;

inline constexpr int wide_rows = 256, narrow_rows = 128;

template <Format Kind>
bool pays(Shape const& shape, bool interleaved) {
  // Copy engines count bytes in 32 bits, and so does the kernel its tiles.
  constexpr Index longest = Index{1} << 29;
  if (greater(greater(shape.rows, shape.cols), shape.depth) > longest ||
      shape.batches * ceil_div(shape.rows, narrow_rows) * ceil_div(shape.cols, narrow_rows) > longest) {
    return false;
  }
  Index const side = lesser(shape.rows, shape.cols);
  if (Kind != Format::split) return !interleaved && side > 1 && shape.rows * shape.cols >= 2048 && shape.depth >= 32;
  // To split a float takes as long as hundreds of multiplications, and the call waits for it.
  constexpr double least_multiplications = 2e9;
  return side >= 512 && shape.depth >= 256 &&
         static_cast<double>(shape.batches * shape.rows * shape.cols) * static_cast<double>(shape.depth) >=
             least_multiplications;
}

/// The largest part of C whose copies fit; it is empty if none does. A length is of one row's copy, or 0 for no copy.
inline Shape largest_part(Shape const& shape, Index a_length, Index b_length, Index most_bytes = most_copied_bytes) {
  auto const fitting = [&](Index rows, Index length) {
    if (rows * length <= most_bytes) return rows;
    Index const most = most_bytes / length / wide_rows * wide_rows;
    return most == 0 ? 0 : round_up(ceil_div(rows, ceil_div(rows, most)), wide_rows);
  };
  Shape part{1, fitting(shape.rows, a_length), fitting(shape.cols, b_length), shape.depth};
  Index const bytes = greater(shape.rows * a_length, shape.cols * b_length);
  if (bytes <= most_bytes) part.batches = bytes == 0 ? shape.batches : lesser(shape.batches, most_bytes / bytes);
  return part;
}

struct Plan {
  Index slices, slice_steps;
  double time;
};

/// The time is that of the busiest multiprocessor, in steps of one row.
template <class Tile>
Plan make_plan(Shape const& shape, Index multiprocessors) {
  constexpr Index shortest_slice = 16;
  constexpr Index overhead = 6;  // steps that take as long as a tile's stores
  constexpr double speed = Tile::rows == wide_rows ? 1 : 0.78;
  Index const tiles = gpu::TileOrder(shape, Tile::rows, Tile::cols).count();
  Index const steps = ceil_div(shape.depth, step_terms<Tile::format>);
  Index const wanted = steps < 4 * shortest_slice ? 1 : lesser(multiprocessors / tiles, steps / shortest_slice);
  Index const slice_steps = ceil_div(steps, greater<Index>(wanted, 1));
  Index const slices = ceil_div(steps, slice_steps);
  Index const rounds = ceil_div(tiles * slices, multiprocessors);
  return {slices, slice_steps, static_cast<double>(rounds * Tile::rows * (slice_steps + slices * overhead)) / speed};
}

}  // namespace thalweg::detail::matmul::tensor
