#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace thalweg::mpi::detail {

/// In place of std::stable_sort, which in libstdc++ 12 draws a warning from clang that no caller can silence.
/// Equal items may change places.
template <class T, class Less>
void merge_sort(std::vector<T>& items, Less const& less) {
  constexpr std::size_t shortest_run = 16;
  std::size_t const count = items.size();
  auto const at = [&](std::size_t index) { return items.data() + std::min(index, count); };
  for (std::size_t first = 0; first < count; first += shortest_run) {
    std::sort(at(first), at(first + shortest_run), less);
  }
  std::vector<T> merged(count);
  for (std::size_t run = shortest_run; run < count; run *= 2) {
    for (std::size_t first = 0; first < count; first += 2 * run) {
      std::merge(at(first), at(first + run), at(first + run), at(first + 2 * run), merged.data() + first, less);
    }
    items.swap(merged);
  }
}

}  // namespace thalweg::mpi::detail
