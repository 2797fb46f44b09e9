#pragma once

// MPI sees host memory only. Kernels keep a rim's values side by side, so one copy moves them.

#include <cstdint>
#include <vector>

#include "../../flow/detail/launch.hpp"
#include "../../section/detail/copy_engine.hpp"

namespace thalweg::mpi::detail {

using namespace flow::detail;

/// The sections module's copy of one run. `transfer` would bring in its kernels for strides, which are slow to compile.
template <class Exec>
void copy_and_wait(Exec const& exec, void* to, void const* from, std::size_t bytes) {
  copy_bytes(exec, static_cast<unsigned char*>(to), static_cast<unsigned char const*>(from),
             static_cast<std::int64_t>(bytes));
  fence(exec, "thalweg::mpi::rim");
}

template <class Exec, class T>
std::vector<T> download(Exec const& exec, T const* array, std::int64_t count) {
  std::vector<T> values(count);
  copy_and_wait(exec, values.data(), array, values.size() * sizeof(T));
  return values;
}

template <class Exec, class T>
void upload(Exec const& exec, T* array, std::vector<T> const& values) {
  copy_and_wait(exec, array, values.data(), values.size() * sizeof(T));
}

}  // namespace thalweg::mpi::detail
