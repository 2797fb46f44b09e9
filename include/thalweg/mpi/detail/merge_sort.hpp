#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace thalweg::mpi::detail {

/// A stable sort that compiles in a fraction of the time of the standard ones. In libstdc++ 12, std::stable_sort also
/// draws a warning from clang that no caller can silence.
template <class T, class Less>
[[gnu::noinline]] void merge_sort(std::vector<T>& items, Less const& less) {
  std::size_t const count = items.size();
  auto const at = [&](std::size_t index) { return items.data() + std::min(index, count); };
  std::vector<T> merged(count);
  for (std::size_t run = 1; run < count; run *= 2) {
    for (std::size_t first = 0; first < count; first += 2 * run) {
      std::merge(at(first), at(first + run), at(first + run), at(first + 2 * run), merged.data() + first, less);
    }
    items.swap(merged);
  }
}

}  // namespace thalweg::mpi::detail
