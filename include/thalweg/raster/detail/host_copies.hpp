#pragma once

// Copies between the host and an instance's memory. Each follows the instance's earlier kernels, and waits for it
// alone.

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "grid.hpp"

namespace thalweg::detail {

template <class To, class From, class Exec>
[[gnu::noinline]] void copy_and_wait(Exec const& exec, void* to, void const* from, std::size_t bytes) {
  if constexpr (!runs_on_host<Exec>) {
    Kokkos::deep_copy(exec, Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(static_cast<char*>(to), bytes),
                      Kokkos::View<char const*, From, Kokkos::MemoryUnmanaged>(static_cast<char const*>(from), bytes));
  }
  fence(exec, "thalweg::core::copy");
  if (runs_on_host<Exec> && bytes > 0 && to != from) std::memcpy(to, from, bytes);
}

template <class Exec, class T, class Count>
void upload(Exec const& exec, T* to, T const* from, Count count) {
  copy_and_wait<typename Exec::memory_space, Kokkos::HostSpace>(exec, to, from,
                                                                static_cast<std::size_t>(count) * sizeof(T));
}

template <class Exec, class T>
void upload(Exec const& exec, T* to, std::vector<T> const& values) {
  upload(exec, to, values.data(), values.size());
}

/// Sets each `table[i]` to `entry(i)`, with no memory from the heap.
template <class Exec, class T, class Entry>
void upload_table(Exec const& exec, T* table, std::size_t count, Entry const& entry) {
  constexpr std::size_t most = 65536 / sizeof(T);
  T piece[most];
  for (std::size_t first = 0; first < count; first += most) {
    for (std::size_t i = 0; i < lesser(most, count - first); ++i) piece[i] = entry(first + i);
    upload(exec, table + first, piece, lesser(most, count - first));
  }
}

template <class Exec, class T, class Count>
void download(Exec const& exec, T* to, T const* from, Count count) {
  copy_and_wait<Kokkos::HostSpace, typename Exec::memory_space>(exec, to, from,
                                                                static_cast<std::size_t>(count) * sizeof(T));
}

template <class Exec, class T>
std::vector<T> download(Exec const& exec, T const* array, std::int64_t count) {
  std::vector<T> values(static_cast<std::size_t>(count));
  download(exec, values.data(), array, count);
  return values;
}

template <class Exec, class T>
T read_back(Exec const& exec, T const* variable) {
  static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>,
                "padding would be read without having been written");
  T value;
  download(exec, &value, variable, 1);
  return value;
}

/// An array that only kernels read. It is held as bytes: each type of View takes long to compile, and Kokkos 3.4
/// launches a kernel of its own to free a View of structs.
template <class T, class Exec>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(Exec const& exec, char const* label, std::size_t count)
      : bytes_(allocate<Bytes>(exec, label, count * sizeof(T))) {}

  [[nodiscard]] KOKKOS_FUNCTION T* data() const { return reinterpret_cast<T*>(bytes_.data()); }

 private:
  using Bytes = Kokkos::View<unsigned char*, typename Exec::memory_space>;
  Bytes bytes_;
};

template <class Exec, class Entry>
auto device_table(Exec const& exec, char const* label, std::size_t count, Entry const& entry) {
  DeviceArray<decltype(entry(count)), Exec> table(exec, label, count);
  upload_table(exec, table.data(), count, entry);
  return table;
}

/// A vector's elements where kernels can use them: the vector's own on a host, and otherwise a copy.
template <class T, class Exec>
class Lent {
 public:
  Lent(Exec const& exec, char const* label, std::vector<T>& values, bool is_input = true)
      : exec_(exec), values_(values) {
    if constexpr (!runs_on_host<Exec>) {
      copy_ = {exec, label, values.size()};
      if (is_input) upload(exec, copy_.data(), values);
    }
  }

  [[nodiscard]] T* data() const { return runs_on_host<Exec> ? values_.data() : copy_.data(); }
  void bring_back() const { download(exec_, values_.data(), data(), values_.size()); }

 private:
  Exec const& exec_;
  std::vector<T>& values_;
  DeviceArray<T, Exec> copy_;
};

/// The `count` elements that the kernels of `write(array)` make.
template <class T, class Exec, class Write>
std::vector<T> fetched(Exec const& exec, char const* label, std::int64_t count, Write const& write) {
  std::vector<T> values(static_cast<std::size_t>(count));
  Lent const lent(exec, label, values, false);
  write(lent.data());
  lent.bring_back();
  return values;
}

}  // namespace thalweg::detail
