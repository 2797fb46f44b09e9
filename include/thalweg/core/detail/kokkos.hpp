#pragma once

// Everything that differs between Kokkos 3.4 and 5.x. No other header tests KOKKOS_VERSION.

#include "language.hpp"
// Keeps that check first.
#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "pages.hpp"

// Defined while the compiler makes code for a GPU.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define THALWEG_DETAIL_ON_DEVICE
#endif

namespace thalweg::detail {

#if defined(KOKKOS_ENABLE_CUDA)
using GpuSpace = Kokkos::Cuda;
#elif defined(KOKKOS_ENABLE_HIP)
using GpuSpace = Kokkos::HIP;
#else
using GpuSpace = void;
#endif

template <class Exec>
struct Backend {
  static constexpr bool is_host = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;
  static_assert(is_host || std::is_same_v<typename Exec::execution_space, GpuSpace>,
                "thalweg runs on host backends, CUDA and HIP, and not on SYCL or any other device");
};

template <class Exec>
inline constexpr bool runs_on_host = Backend<Exec>::is_host;

/// Whether a kernel has ended when its launch returns.
template <class Exec>
inline constexpr bool launches_return_done = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool launches_return_done<Kokkos::Serial> = true;
#endif
#ifdef KOKKOS_ENABLE_OPENMP
template <>
inline constexpr bool launches_return_done<Kokkos::OpenMP> = true;
#endif

inline constexpr int max_view_rank = 8;

template <class View>
inline constexpr int rank_of = static_cast<int>(View::traits::dimension::rank);

/// `view.stride(axis)`, which before Kokkos 4 is too long for g++ to inline.
template <class View>
KOKKOS_FORCEINLINE_FUNCTION std::size_t stride_of(View const& view, int axis) {
#if KOKKOS_VERSION < 40000
  if (axis < 3) return axis == 0 ? view.stride_0() : (axis == 1 ? view.stride_1() : view.stride_2());
#endif
  return view.stride(axis);
}

/// Page-locked host memory where the build has a GPU, and plain host memory otherwise.
#if KOKKOS_VERSION >= 40000
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

/// Waits for this instance alone.
template <class Exec>
[[gnu::noinline]] void fence(Exec const& exec, [[maybe_unused]] char const* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// An uninitialised View, allocated in the order of `exec` where Kokkos can do that.
template <class View, class Exec, class... Extents>
[[gnu::noinline]] View allocate([[maybe_unused]] Exec const& exec, char const* label, Extents const... extents) {
  using Memory = typename View::memory_space;
  auto const make = [&](auto const&... instance) {
    return View(Kokkos::view_alloc(instance..., Kokkos::WithoutInitializing, std::string(label)),
                static_cast<std::size_t>(extents)...);
  };
  View view;
  if constexpr (KOKKOS_VERSION >= 40000 && std::is_same_v<typename Exec::memory_space, Memory>) {
    view = make(exec);
  } else {
    view = make();
  }
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
    prefer_huge_pages(view.data(), view.span() * sizeof(typename View::value_type));
  }
  return view;
}

/// "Light" keeps a large functor out of constant memory, for which a launch would wait on earlier kernels.
template <class Exec, class... Traits>
using FlatPolicy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>, Traits...,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;

/// Calls `kernel(i)`, or `kernel(Tag{}, i)`, for i = 0 to count - 1. Before 4.6, Kokkos counts the threads of a GPU's
/// launch in 32 bits, so no launch has more than `most`.
template <class... Traits, class Exec, class Kernel>
void launch_flat(Exec const& exec, char const* label, std::int64_t count, Kernel const& kernel,
                 std::int64_t most = std::int64_t{1} << 31) {
  for (std::int64_t first = 0; first < count; first += most) {
    Kokkos::parallel_for(label, FlatPolicy<Exec, Traits...>(exec, first, count - first < most ? count : first + most),
                         kernel);
  }
}

/// An index for a View of any size. Kokkos 5 computes an offset in the type of the indices that it is given.
template <class Index>
KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t wide(Index index) {
  return static_cast<std::int64_t>(index);
}

}  // namespace thalweg::detail
