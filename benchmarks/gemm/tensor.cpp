// Half, bfloat16, int8 and split floats beside cuBLAS. Names and counters are those of bench_gemm. The `error` rows
// give the largest and the mean of |found - exact| / sum |a| |b| in unit roundoffs, for split floats and for
// cublasSgemm.

#include <cmath>
#include <random>

#include "shapes.hpp"

namespace thalweg::bench {

std::vector<Shape> shapes(bool is_integer) {
  std::vector<Shape> all;
  for (int n = 256; n <= 8192; n *= 2) all.push_back({"square", n, n, n, "RLL"});
  for (int const n : {4096, 8192}) {
    for (char const* layouts : {"LLL", "LRL", "RRL"}) all.push_back({"layout", n, n, n, layouts});
  }
  // In int8 cuBLAS takes only multiples of 4.
  for (int const n : {4095, 4097, 5001}) {
    int const side = is_integer ? n / 8 * 8 + 4 : n;
    all.push_back({"odd", side, side, side, "RLL"});
  }
  all.push_back({"odd", 4104, 5000, 3000, "RLL"});
  all.push_back({"tall", 262'144, 64, 256, "RLL"});
  all.push_back({"flat", 8192, 8192, 64, "RLL"});
  all.push_back({"deep", 128, 128, 524'288, "RLL"});
  for (int const n : {32, 64, 256}) all.push_back({"batch", n, n, n, "RLL", (1 << 24) / (n * n)});
  return all;
}

template <class T, class Sum, class Options = GemmOptions<>>
void add_type(char const* type) {
  for (Shape const& shape : shapes(std::is_integral_v<T>)) {
    add(shape.name(type), [=](benchmark::State& state) {
      Problem<T, Sum>(shape).race_the_vendor(state, Options{});
    })->Iterations(shape.flops() > 5e11 ? 9 : 21);
  }
}

using Split = GemmOptions<PlusTimes, NoEpilogue, SplitFloat>;

/// Magnitudes spread over `decades` powers of ten. Errors of positive terms have no chance to cancel.
void compare_errors(benchmark::State& state, int k, double decades, bool positive) {
  constexpr int n = 2048, checked = 48;
  Problem<float> const problem({"", n, n, k, "RLL"});
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  auto const redraw = [&](Operand<float> const& factor) {
    auto const host = Kokkos::create_mirror_view(factor.memory);
    for (std::size_t i = 0; i < host.size(); ++i) {
      double const value = uniform(random) * std::pow(10.0, decades / 2 * uniform(random));
      host(i) = static_cast<float>(positive ? std::abs(value) : value);
    }
    Kokkos::deep_copy(factor.memory, host);
    return host;
  };
  auto const a = redraw(problem.a), b = redraw(problem.b);
  for ([[maybe_unused]] auto iteration : state) {
    gemm(Exec(), 1, problem.a.batch, problem.b.batch, 0, problem.ours.batch, Split{});
    vendor_gemm(problem.call());
  }

  for (auto const& [name, result] : {std::pair("split", problem.ours), std::pair("vendor", problem.theirs)}) {
    auto const c = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), result.memory);
    double largest = 0, total = 0;
    for (int place = 0; place < checked * checked; ++place) {
      int const row = place % checked * (n / checked), col = place / checked * (n / checked);
      double sum = 0, magnitude = 0;
      for (int i = 0; i < k; ++i) {
        double const term = double{a(row * k + i)} * b(col * k + i);
        sum += term;
        magnitude += std::abs(term);
      }
      double const error = std::abs(c(col * n + row) - sum) / magnitude / 0x1p-24;
      largest = std::max(largest, error);
      total += error;
    }
    state.counters[std::string(name) + "_largest"] = largest;
    state.counters[std::string(name) + "_mean"] = total / (checked * checked);
  }
}

void add_all() {
  benchmark::AddCustomContext("vendor", describe_vendor());
  add_type<Kokkos::Experimental::half_t, float>("half");
  add_type<Kokkos::Experimental::bhalf_t, float>("bfloat16");
  add_type<std::int8_t, std::int32_t>("int8");
  add_type<float, float, Split>("split");
  for (int const k : {512, 4096}) {
    for (int const decades : {0, 24}) {
      for (bool const positive : {false, true}) {
        add(detail::concatenate("error/k=", k, "/decades=", decades, positive ? "/positive" : "/signed"),
            [=](benchmark::State& state) { compare_errors(state, k, decades, positive); })
            ->Iterations(1);
      }
    }
  }
}

}  // namespace thalweg::bench

int main(int argc, char** argv) { return thalweg::bench::run(argc, argv, thalweg::bench::add_all); }
