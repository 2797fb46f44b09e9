#pragma once

#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

namespace thalweg::parts {

/// A std::vector that takes signed sizes and indices, as the numbers of cells and seats are.
template <class T>
struct List : std::vector<T> {
  List() = default;
  List(std::vector<T> values) : std::vector<T>(std::move(values)) {}
  explicit List(std::integral auto count, T const& value = {})
      : std::vector<T>(static_cast<std::size_t>(count), value) {}

  decltype(auto) operator[](std::integral auto i) { return std::vector<T>::operator[](static_cast<std::size_t>(i)); }
  decltype(auto) operator[](std::integral auto i) const {
    return std::vector<T>::operator[](static_cast<std::size_t>(i));
  }
  void resize(std::integral auto count) { std::vector<T>::resize(static_cast<std::size_t>(count)); }
};

}  // namespace thalweg::parts
