#pragma once

// The machine's limit: multiply-adds that touch no memory, with the instructions that gemm uses.

#include <thalweg/core/detail/simd.hpp>
#include <thalweg/gemm/detail/gpu/ptx.hpp>
#include <thalweg/unroll.hpp>

#include "support/harness.hpp"

namespace thalweg::bench {

inline constexpr int peak_chains = 12;

template <class T>
struct SpinOnCpu {
  static constexpr int rounds = 2'000'000;
  T* sink;

  void operator()(int thread) const {
    auto const factor = detail::simd::broadcast(sink[thread]);
    detail::simd::Pack<T> sums[peak_chains];
    for (int i = 0; i < peak_chains; ++i) sums[i] = factor + static_cast<T>(i);
    for (int round = 0; round < rounds; ++round) {
      THALWEG_UNROLL_FULL
      for (auto& sum : sums) sum = sum * factor + factor;
    }
    for (int i = 1; i < peak_chains; ++i) sums[0] += sums[i];
    for (int lane = 0; lane < detail::simd::lanes<T>; ++lane) sink[thread] += sums[0][lane];
  }
  static double multiply_adds_a_round() { return peak_chains * detail::simd::lanes<T>; }
};

template <class T>
struct SpinOnGpu {
  static constexpr int rounds = 4096;
  T* sink;

  KOKKOS_FUNCTION void operator()(int thread) const {
    T const factor = sink[thread];
    T sums[peak_chains];
    for (int i = 0; i < peak_chains; ++i) sums[i] = factor + static_cast<T>(i);
    THALWEG_UNROLL(16)
    for (int round = 0; round < rounds; ++round) {
      if constexpr (detail::matmul::ptx::available && std::is_same_v<T, double>) {
        THALWEG_UNROLL_FULL
        for (int i = 0; i < peak_chains; i += 4) {
          detail::matmul::ptx::multiply_add(factor, factor, factor, sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
        }
      } else {
        THALWEG_UNROLL_FULL
        for (int i = 0; i < 4 * peak_chains; ++i) sums[i % peak_chains] = sums[i % peak_chains] * factor + factor;
      }
    }
    for (T const sum : sums) sink[thread] += sum;
  }
  static double multiply_adds_a_round() { return 4 * peak_chains; }
};

/// In floating-point operations a second.
template <class T>
double measure_peak() {
  using Spin = std::conditional_t<detail::runs_on_host<Exec>, SpinOnCpu<T>, SpinOnGpu<T>>;
  int const threads = Exec().concurrency();
  Kokkos::View<T*, Memory> const sink("sink", threads);
  double const seconds = median_seconds([&] {
    Kokkos::deep_copy(sink, T(0.5));
    Kokkos::parallel_for("peak", Kokkos::RangePolicy<Exec>(0, threads), Spin{sink.data()});
  });
  return 2 * Spin::multiply_adds_a_round() * Spin::rounds * threads / seconds;
}

}  // namespace thalweg::bench
