#pragma once

// Strided arrays as plain lists of byte offsets.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <thalweg/core/detail/footprint.hpp>
#include <vector>

namespace thalweg::test {

/// The offset of every byte of every element, the last axis running fastest.
inline std::vector<std::int64_t> byte_offsets(detail::Footprint const& array) {
  std::vector<std::int64_t> offsets{0};
  for (int axis = 0; axis <= array.rank; ++axis) {
    std::int64_t const count = axis < array.rank ? array.count[axis] : array.element_bytes;
    std::int64_t const stride = axis < array.rank ? array.stride[axis] : 1;
    std::vector<std::int64_t> longer;
    for (std::int64_t const offset : offsets) {
      for (std::int64_t i = 0; i < count; ++i) longer.push_back(offset + i * stride);
    }
    offsets.swap(longer);
  }
  return offsets;
}

class RandomArrays {
 public:
  explicit RandomArrays(unsigned seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }

  /// Extents and an element size, of about `elements` at most.
  detail::Footprint shape(int rank, int elements) {
    int const sizes[] = {1, 2, 3, 4, 8, 8, 16, 40};
    detail::Footprint array{nullptr, sizes[below(8)], rank};
    for (int axis = 0; axis < rank; ++axis) {
      array.count[axis] = 1 + below(axis + 1 < rank ? std::min(elements, 1 + 12 / (rank - axis)) : elements);
      elements = std::max(1, elements / static_cast<int>(array.count[axis]));
    }
    std::shuffle(array.count, array.count + rank, random_);
    return array;
  }

  /// That shape as a section of a larger array, whose axes lie in the usual order or in any.
  detail::Footprint laid_out(detail::Footprint array) {
    std::vector<int> order(array.rank);
    std::iota(order.rbegin(), order.rend(), 0);
    if (below(3) == 0) std::shuffle(order.begin(), order.end(), random_);
    bool const has_gaps = below(4) > 0;
    std::int64_t stride = array.element_bytes;
    for (int const axis : order) {
      array.stride[axis] = stride * (has_gaps && below(array.rank + 2) == 0 ? 2 + below(2) : 1);
      stride = array.stride[axis] * array.count[axis] + (has_gaps && below(array.rank) == 0 ? stride * below(3) : 0);
    }
    return array;
  }

 private:
  std::mt19937 random_;
};

}  // namespace thalweg::test
