#pragma once

#include <string>
#include <vector>

#include "operand.hpp"
#include "vendor.hpp"

namespace thalweg::bench {

struct Shape {
  std::string group;
  int m, n, k;
  std::string layouts = "LLL";  // of A, B and C
  int batches = 1;

  [[nodiscard]] double flops() const { return 2.0 * batches * m * n * k; }

  [[nodiscard]] std::string name(char const* type) const {
    return detail::concatenate(type, '/', group, '/', batches > 1 ? std::to_string(batches) + "of" : "", m, 'x', n, 'x',
                               k, '/', layouts);
  }
};

/// Factors of T, and a result of Sum for us and for the vendor.
template <class T, class Sum = T>
struct Problem {
  Shape shape;
  Operand<T> a, b;
  Operand<Sum> ours, theirs;

  explicit Problem(Shape const& given)
      : shape(given),
        a(shape.batches, shape.m, shape.k, shape.layouts[0], 1),
        b(shape.batches, shape.k, shape.n, shape.layouts[1], 2),
        ours(shape.batches, shape.m, shape.n, shape.layouts[2], 3),
        theirs(shape.batches, shape.m, shape.n, shape.layouts[2], 4) {}

  [[nodiscard]] BlasCall<T, Sum> call() const {
    BlasCall<T, Sum> const straight{shape.batches,
                                    shape.m,
                                    shape.n,
                                    shape.k,
                                    shape.layouts[0] == 'R',
                                    shape.layouts[1] == 'R',
                                    a.memory.data(),
                                    b.memory.data(),
                                    theirs.memory.data()};
    return shape.layouts[2] == 'R' ? straight.transposed() : straight;
  }

  /// Reports both in GFLOP/s, and returns our seconds.
  template <class Options = GemmOptions<>>
  double race_the_vendor(benchmark::State& state, Options const& options = {}) const {
    Workspace<Exec> workspace;
    int const repeats = on_cpu ? 1 + static_cast<int>(1e7 / shape.flops()) : 1;
    auto const seconds =
        race(state, {contender([&] { gemm(Exec(), 1, a.batch, b.batch, 0, ours.batch, options, workspace); }, repeats),
                     contender([vendors = call()] { vendor_gemm(vendors); }, repeats)});
    state.counters["thalweg"] = shape.flops() / seconds[0] / 1e9;
    if (has_vendor) {
      state.counters["vendor"] = shape.flops() / seconds[1] / 1e9;
      state.counters["of_vendor"] = seconds[1] / seconds[0];
      // The vendor cannot take an interleaved batch, and is timed on a contiguous one.
      if (shape.layouts != "III") require_agreement(state, ours, theirs, shape.k);
    }
    return seconds[0];
  }
};

}  // namespace thalweg::bench
