#pragma once

// MPI sees host memory only. Kernels keep a rim's values side by side, so one copy moves them.

#include <cstdint>
#include <vector>

#include "../../flow/detail/launch.hpp"
#include "../../section/transfer.hpp"

namespace thalweg::mpi::detail {

using namespace flow::detail;

template <class ToSpace, class FromSpace, class Exec>
void copy_and_wait(Exec const& exec, void* to, void const* from, std::size_t bytes) {
  thalweg::transfer(exec, bytes_at<ToSpace>(static_cast<char*>(to), bytes),
                    bytes_at<FromSpace>(static_cast<char const*>(from), bytes), {.path = TransferPath::single});
  fence(exec, "thalweg::mpi::rim");
}

template <class Exec, class T>
std::vector<T> download(Exec const& exec, T const* array, std::int64_t count) {
  std::vector<T> values(count);
  copy_and_wait<Kokkos::HostSpace, typename Exec::memory_space>(exec, values.data(), array, values.size() * sizeof(T));
  return values;
}

template <class Exec, class T>
void upload(Exec const& exec, T* array, std::vector<T> const& values) {
  copy_and_wait<typename Exec::memory_space, Kokkos::HostSpace>(exec, array, values.data(), values.size() * sizeof(T));
}

}  // namespace thalweg::mpi::detail
