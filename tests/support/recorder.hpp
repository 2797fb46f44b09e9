#pragma once

// What Kokkos Tools report of a piece of work.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thalweg::test {

struct Event {
  std::string label;
  std::uint32_t instance = 0;  ///< of a kernel or a fence, as `id_of` gives it
};

/// All instances of one host backend have the same number.
template <class Exec>
std::uint32_t id_of(Exec const& exec) {
  return Kokkos::Tools::Experimental::device_id(exec);
}

struct Record {
  std::vector<Event> kernels;
  std::vector<Event> fences;  ///< Kokkos 3.4 reports none
  std::vector<Event> allocations;
  std::vector<Event> releases;
  std::vector<Event> regions;
  std::uint64_t largest_copy = 0;  ///< in bytes

  [[nodiscard]] bool launched(std::string_view label) const {
    return std::ranges::any_of(kernels, [&](Event const& kernel) { return kernel.label == label; });
  }
};

/// Listens for as long as it lives. Only one thread may use Kokkos meanwhile.
class Recorder {
 public:
  Recorder() {
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_begin_parallel_for_callback(on_kernel);
    tools::set_begin_parallel_reduce_callback(on_kernel);
    tools::set_begin_parallel_scan_callback(on_kernel);
    tools::set_begin_fence_callback(on_fence);
    tools::set_allocate_data_callback(on_memory<&Record::allocations>);
    tools::set_deallocate_data_callback(on_memory<&Record::releases>);
    tools::set_push_region_callback([](char const* label) { seen.regions.push_back({label}); });
    tools::set_begin_deep_copy_callback(
        [](Space, char const*, void const*, Space, char const*, void const*, std::uint64_t bytes) {
          seen.largest_copy = std::max(seen.largest_copy, bytes);
        });
  }
  Recorder(Recorder const&) = delete;
  Recorder& operator=(Recorder const&) = delete;
  ~Recorder() {
    Kokkos::Tools::Experimental::set_callbacks(before_);
    seen = {};
  }

  static inline Record seen;

 private:
  using Space = Kokkos::Tools::SpaceHandle;

  static void on_kernel(char const* label, std::uint32_t instance, std::uint64_t* /*number*/) {
    seen.kernels.push_back({label, instance});
  }

  /// Kokkos fences around each kernel while a tool listens.
  static void on_fence(char const* label, std::uint32_t instance, std::uint64_t* /*number*/) {
    if (!std::string_view(label).ends_with("Kokkos Profile Tool Fence")) seen.fences.push_back({label, instance});
  }

  /// On CUDA, Kokkos reports an allocation of no bytes with each launch of a TeamPolicy.
  template <std::vector<Event> Record::* List>
  static void on_memory(Space /*space*/, char const* label, void const* /*data*/, std::uint64_t bytes) {
    if (bytes > 0) (seen.*List).push_back({label});
  }

  Kokkos::Tools::Experimental::EventSet before_ = Kokkos::Tools::Experimental::get_callbacks();
};

template <class Work>
Record record(Work const& work) {
  Recorder const recorder;
  work();
  return std::move(Recorder::seen);
}

}  // namespace thalweg::test
