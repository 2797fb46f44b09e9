#pragma once

// Small copies between the host and an instance's memory, which wait for that instance alone.

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "grid.hpp"

namespace thalweg::flow::detail {

template <class Space, class T>
auto bytes_at(T* array, std::size_t count) {
  using Byte = std::conditional_t<std::is_const_v<T>, char const, char>;
  return Kokkos::View<Byte*, Space, Kokkos::MemoryUnmanaged>(reinterpret_cast<Byte*>(array), count * sizeof(T));
}

/// Waits for the instance's kernels, and returns what they left in one variable.
template <class Exec, class T>
T read_back(Exec const& exec, T const* variable) {
  static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>,
                "padding would be read without having been written");
  T value;
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::deep_copy(exec, bytes_at<Kokkos::HostSpace>(&value, 1), bytes_at<typename Exec::memory_space>(variable, 1));
  }
  fence(exec, "thalweg::flow::read_back");
  if constexpr (runs_on_host<Exec>) value = *variable;
  return value;
}

/// Copies from the host to the instance's memory, after its earlier kernels, and waits for the copy.
template <class Exec, class T>
void upload(Exec const& exec, T* to, T const* from, std::size_t count) {
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::deep_copy(exec, bytes_at<typename Exec::memory_space>(to, count), bytes_at<Kokkos::HostSpace>(from, count));
  }
  fence(exec, "thalweg::flow::upload");
  if constexpr (runs_on_host<Exec>) std::memcpy(to, from, count * sizeof(T));
}

}  // namespace thalweg::flow::detail
