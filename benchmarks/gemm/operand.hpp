#pragma once

// Random matrices, and the timing of contenders in turns.

#include <cstdint>
#include <functional>
#include <thalweg/gemm.hpp>

#include "support/harness.hpp"

namespace thalweg::bench {

inline constexpr bool on_cpu = detail::runs_on_host<Exec>;

/// From -1 to 1, or all values of an integer of 8 bits.
template <class T>
struct Randomise {
  T* values;
  std::uint64_t seed;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    std::uint64_t bits = (static_cast<std::uint64_t>(i) + (seed << 40U)) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93ULL;
    bits = (bits ^ bits >> 32U) * 0xD6E8FEB86659FD93ULL;
    double const value = static_cast<double>(bits >> 11U) / (1ULL << 52U) - 1;
    detail::matmul::write(values + i, std::is_integral_v<T> ? 127.9 * value : value);
  }
};

/// A dense batch whose layout is Left, Right, or Interleaved, as a LayoutLeft batch is.
template <class T>
struct Operand {
  Kokkos::View<T*, Memory> memory;
  Kokkos::View<T***, Kokkos::LayoutStride, Memory> batch;

  Operand(std::size_t batches, std::size_t rows, std::size_t cols, char layout, std::uint64_t seed)
      : memory("operand", batches * rows * cols) {
    detail::launch_flat(Exec(), "randomise", detail::wide(memory.size()), Randomise<T>{memory.data(), seed});
    std::size_t const spread = layout == 'I' ? batches : 1;
    batch = decltype(batch){
        memory.data(), Kokkos::LayoutStride(batches, layout == 'I' ? 1 : rows * cols, rows,
                                            layout == 'R' ? cols : spread, cols, layout == 'R' ? 1 : spread * rows)};
  }

  /// Its first matrix.
  [[nodiscard]] auto left() const {
    return Kokkos::View<T**, Kokkos::LayoutLeft, Exec>(memory.data(), batch.extent(1), batch.extent(2));
  }

  template <class Layout>
  [[nodiscard]] auto as() const {
    return Kokkos::View<T***, Layout, Exec>(memory.data(), batch.extent(0), batch.extent(1), batch.extent(2));
  }
};

template <class T>
struct CountDifferences {
  T const* first;
  T const* second;
  T tolerance;

  KOKKOS_FUNCTION void operator()(std::size_t i, std::size_t& count) const {
    count += !(first[i] - second[i] <= tolerance && second[i] - first[i] <= tolerance);
  }
};

/// Fails the benchmark unless two sums of `terms` terms agree to rounding.
template <class T>
void require_agreement(benchmark::State& state, Operand<T> const& ours, Operand<T> const& theirs, int terms) {
  std::size_t differences = 0;
  T const tolerance = 8 * static_cast<T>(terms) * std::numeric_limits<T>::epsilon();
  Kokkos::parallel_reduce("compare", Kokkos::RangePolicy<Exec>(0, ours.memory.size()),
                          CountDifferences<T>{ours.memory.data(), theirs.memory.data(), tolerance}, differences);
  if (differences > 0) state.SkipWithError("the result differs from the peer's");
}

/// Gives the seconds of one call.
using Contender = std::function<double()>;

/// Calls that take nanoseconds are repeated before the clock is read.
template <class Work>
Contender contender(Work const& work, int repeats = 1) {
  return [=] {
    Kokkos::Timer const timer;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      work();
      benchmark::ClobberMemory();
    }
    Kokkos::fence();
    return timer.seconds() / repeats;
  };
}

/// The median seconds of each. They take turns, so that all meet the same clocks and neighbours.
inline std::vector<double> race(benchmark::State& state, std::vector<Contender> const& contenders) {
  std::vector<std::vector<double>> seconds(contenders.size());
  for (Contender const& warm_up : contenders) warm_up();
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t i = 0; i < contenders.size(); ++i) seconds[i].push_back(contenders[i]());
  }
  std::vector<double> medians;
  for (auto& own : seconds) {
    std::ranges::sort(own);
    medians.push_back(own[own.size() / 2]);
  }
  return medians;
}

}  // namespace thalweg::bench
