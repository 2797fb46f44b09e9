#pragma once

#include <cstddef>
#include <vector>

#include "host_copies.hpp"

namespace thalweg::flow::detail {

/// An array that only kernels read. It is held as bytes: each type of View takes long to compile, and Kokkos 3.4
/// launches a kernel of its own to free a View of structs.
template <class T, class Exec>
class DeviceArray {
 public:
  DeviceArray() = default;
  DeviceArray(Exec const& exec, char const* label, std::size_t count)
      : bytes_(allocate<Bytes>(exec, label, count * sizeof(T))) {}
  DeviceArray(Exec const& exec, char const* label, std::vector<T> const& values)
      : DeviceArray(exec, label, values.size()) {
    upload(exec, data(), values.data(), values.size());
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.data()); }

 private:
  using Bytes = Kokkos::View<unsigned char*, typename Exec::memory_space>;
  Bytes bytes_;
};

}  // namespace thalweg::flow::detail
