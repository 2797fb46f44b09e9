// thalweg::gemm beside the vendor's library, Kokkos Kernels' own kernel, the plain functor and the machine's peak.
// Counters are in GFLOP/s, but for the two ratios. A name is type/group/m x n x k/layouts of A, B and C.

#include <thalweg/gemm.hpp>
#ifdef THALWEG_BENCH_KOKKOS_KERNELS
#include <KokkosBlas3_gemm.hpp>
#endif

#include "peak.hpp"
#include "shapes.hpp"

namespace thalweg::bench {

std::vector<Shape> shapes() {
  int const large = on_cpu ? 1024 : 4096;
  std::vector<Shape> all;
  for (int n = 16; n <= (on_cpu ? 4096 : 8192); n *= 2) all.push_back({"square", n, n, n});
  for (int const n : {large - 1, large + 1, on_cpu ? 1537 : 5001}) all.push_back({"odd", n, n, n});
  all.push_back({"odd", large + 333, large - 211, large + 77, "RLL"});
  for (char const* layouts : {"LLR", "LRL", "LRR", "RLL", "RLR", "RRL", "RRR"})
    all.push_back({"layout", large, large, large, layouts});
  all.push_back({"tall", 64 * large, 16, 256});
  all.push_back({"tall", 64 * large, 64, 64});
  all.push_back({"flat", 2 * large, 2 * large, 64});
  for (char const* layouts : {"LLL", "RLL"}) {
    all.push_back({"vector", 4 * large, 1, 4 * large, layouts});
    all.push_back({"vector", 32, 1, 256 * large, layouts});
    all.push_back({"vector", 256 * large, 1, 32, layouts});
  }
  all.push_back({"deep", 64, 64, 128 * large, "RLL"});
  all.push_back({"deep", 2, 2, 1'000'000, "RLL"});
  all.push_back({"batch", 8, 8, 8, "LLL", 100'000});
  all.push_back({"batch", 8, 8, 8, "III", 100'000});
  for (int const n : {12, 16, 32, 64}) all.push_back({"batch", n, n, n, "LLL", 4096 * large / (n * n)});
  return all;
}

/// The slow contenders run only where they finish in about a second.
template <class T>
void time_plain_kernels(benchmark::State& state, Shape const& shape, Operand<T> const& a, Operand<T> const& b,
                        Operand<T> const& c) {
  if (shape.layouts != "LLL" || shape.group == "odd" || shape.group == "vector" ||
      shape.flops() > (on_cpu ? 2.2e9 : 1.4e11))
    return;
  auto const report = [&](char const* name, auto const& work) {
    state.counters[name] = shape.flops() / median_seconds(work, shape.flops() > 1e8 ? 1 : 9) / 1e9;
  };
  if (shape.batches > 1) {
    Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>> const policy({0, 0, 0}, {shape.batches, shape.m, shape.n});
    report("functor", [&] { Kokkos::parallel_for("functor", policy, Gemm(1, a.batch, b.batch, 0, c.batch)); });
    return;
  }
  Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>> const policy({0, 0}, {shape.m, shape.n});
  report("functor", [&] { Kokkos::parallel_for("functor", policy, Gemm(1, a.left(), b.left(), 0, c.left())); });
#ifdef THALWEG_BENCH_KOKKOS_KERNELS
  report("kokkos_kernels", [&] { KokkosBlas::gemm("N", "N", T(1), a.left(), b.left(), T(0), c.left()); });
#endif
}

template <class T>
void compare(benchmark::State& state, Shape const& shape, double peak) {
  Problem<T> const problem(shape);
  state.counters["of_peak"] = shape.flops() / problem.race_the_vendor(state) / peak;
  time_plain_kernels(state, shape, problem.a, problem.b, problem.ours);
}

template <class T>
void add_type(char const* type) {
  double const peak = measure_peak<T>();
  benchmark::AddCustomContext(detail::concatenate("peak_", type), std::to_string(peak / 1e9));
  for (Shape const& shape : shapes()) {
    auto const iterations = static_cast<int>(std::clamp(0.1 * peak / shape.flops(), 5.0, 41.0));
    add(shape.name(type), [=](benchmark::State& state) { compare<T>(state, shape, peak); })->Iterations(iterations);
  }
}

}  // namespace thalweg::bench

int main(int argc, char** argv) {
  return thalweg::bench::run(argc, argv, [] {
    benchmark::AddCustomContext("vendor", thalweg::bench::describe_vendor());
    thalweg::bench::add_type<float>("float");
    thalweg::bench::add_type<double>("double");
  });
}
