#pragma once

// Each public call that does device work, on each of its paths, as something that can be run again and again.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <thalweg/core/workspace.hpp>
#include <thalweg/section/plan.hpp>
#include <vector>

namespace thalweg::test {

using Exec = THALWEG_EXECUTION_SPACE;

/// What a caller keeps from call to call.
struct Kept {
  Workspace<Exec> workspace;
  TransferPlan<Exec> plan;
};

enum class Memory {
  kept,  ///< it needs none, or only what is `Kept`
  own,   ///< it may allocate and free every time
};

struct Call {
  std::string name;
  std::function<void(Kept&)> run;
  Memory memory = Memory::kept;
  bool packs_on_host = false;  ///< whether a GPU's call may also use `TransferOptions::host`
};

/// The calls of one instance, on data of their own. All their arrays lie in one block, so that the results of two
/// runs can be compared. A call may read what an earlier one wrote.
class Calls {
 public:
  template <class Data>
  using Array = Kokkos::View<Data, Kokkos::LayoutRight, Exec::memory_space>;

  Calls(Exec const& instance, unsigned seed) : exec(instance), random_(seed) {
    add_bits();
    add_section();
    add_gemm();
    add_flow();
    add_landscape();
  }
  Calls(Calls const&) = delete;
  Calls& operator=(Calls const&) = delete;
  ~Calls() = default;

  [[nodiscard]] std::vector<char> results() const {
    std::vector<char> bytes(used_);
    Kokkos::deep_copy(exec, HostBytes(bytes.data(), used_), Bytes(block_.data(), used_));
    exec.fence();
    return bytes;
  }

  Exec const exec;
  std::vector<Call> all;

 private:
  using Bytes = Array<char*>;
  using HostBytes = Kokkos::View<char*, Kokkos::LayoutRight, Kokkos::HostSpace>;

  void add_bits();
  void add_section();
  void add_gemm();
  void add_flow();
  void add_landscape();

  template <class T>
  T* zeros(std::size_t count) {
    std::size_t const first = used_;
    used_ += (count * sizeof(T) + 255) / 256 * 256;
    if (used_ > block_.size()) throw std::length_error("the block of the calls' arrays is too small");
    return reinterpret_cast<T*>(block_.data() + first);
  }

  template <class T>
  T* copy_of(std::vector<T> values) {
    T* const array = zeros<T>(values.size());
    std::size_t const bytes = values.size() * sizeof(T);
    Kokkos::deep_copy(Bytes(reinterpret_cast<char*>(array), bytes),
                      HostBytes(reinterpret_cast<char*>(values.data()), bytes));
    return array;
  }

  template <class T>
  Array<T**> grid(std::size_t rows, std::size_t columns) {
    return Array<T**>(zeros<T>(rows * columns), rows, columns);
  }

  /// Whole numbers from 0 to limit - 1.
  template <class T>
  Array<T**> random_grid(std::size_t rows, std::size_t columns, unsigned limit) {
    std::vector<T> values(rows * columns);
    for (T& value : values) value = static_cast<T>(random_() % limit);
    return Array<T**>(copy_of(std::move(values)), rows, columns);
  }

  Bytes block_{"arrays", std::size_t{8} << 20U};
  std::size_t used_ = 0;
  std::mt19937 random_;
};

/// What a user does with a public functor.
template <class View, class Functor>
void on_own_policy(Exec const& exec, View const& grid, Functor const& functor) {
  using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>;
  Kokkos::parallel_for("thalweg::test::own_policy", Policy(exec, {0, 0}, {grid.extent_int(0), grid.extent_int(1)}),
                       functor);
}

}  // namespace thalweg::test
