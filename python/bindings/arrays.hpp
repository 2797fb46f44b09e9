#pragma once

// Python's arrays as Views. The package has already given each array a type that its call takes.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>
#include <thalweg/core/concepts.hpp>
#include <type_traits>

namespace thalweg::python {

namespace nb = nanobind;

template <class Exec>
using Device = std::conditional_t<detail::runs_on_host<Exec>, nb::device::cpu, nb::device::cuda>;

/// The number of the GPU that Kokkos uses, and 0 for the host.
template <class Exec>
int device_of() {
  if constexpr (detail::runs_on_host<Exec>) {
    return 0;
  } else {
    return Exec().cuda_device();
  }
}

template <class Exec>
using Input = nb::ndarray<nb::ro, Device<Exec>>;
template <class Exec>
using Output = nb::ndarray<Device<Exec>>;

/// Shares the array's memory. A negative stride wraps round in Kokkos's unsigned type, and the kernels take it back.
template <class Exec, class T, int Rank = 2, class Array>
auto view_of(Array const& array) {
  static_assert(Rank == 2 || Rank == 3);
  if (array.ndim() != Rank || array.itemsize() != sizeof(T)) throw nb::type_error("an array has the wrong type");
  Kokkos::LayoutStride layout;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    layout.dimension[axis] = array.shape(axis);
    layout.stride[axis] = static_cast<std::size_t>(array.stride(axis));
  }
  using Data = std::conditional_t<Rank == 2, T**, T***>;
  return Kokkos::View<Data, Kokkos::LayoutStride, Exec>(static_cast<T*>(array.data()), layout);
}

/// Of a contiguous array with the members of one `Item`, such as a Cell, in each row.
template <class Exec, class Item, class Array>
auto list_of(Array const& items) {
  return Kokkos::View<Item*, Exec>(static_cast<Item*>(items.data()), items.shape(0));
}

template <class... Members>
struct Types {};

using Reals = Types<float, double>;
using Counts = Types<std::int32_t, std::int64_t>;
using Numbers = Types<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                      std::uint32_t, std::uint64_t>;

/// Calls `use(T{})` with the type of the array's elements.
template <class First, class... Others, class Array, class Use>
auto with_type(Types<First, Others...> /*types*/, Array const& array, Use const& use) {
  if (array.dtype() == nb::dtype<First>()) return use(First{});
  if constexpr (sizeof...(Others) > 0) {
    return with_type(Types<Others...>{}, array, use);
  } else {
    throw nb::type_error("an array has the wrong type");
  }
}

/// Calls `use(view)` with a View that has the array's own type, and is const if the array is.
template <class Exec, class Choices, class Array, class Use>
auto with_view(Choices types, Array const& array, Use const& use) {
  return with_type(types, array, [&](auto element) {
    using T = decltype(element);
    return use(view_of<Exec, std::conditional_t<Array::ReadOnly, T const, T>>(array));
  });
}

}  // namespace thalweg::python
