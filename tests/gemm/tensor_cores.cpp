#include <cmath>

#include "mixed.hpp"
#include "support/recorder.hpp"

using namespace thalweg::test;
using thalweg::GemmOptions;

namespace {

using Exec = Kokkos::Cuda;
using Kokkos::Experimental::bhalf_t;
using Kokkos::Experimental::half_t;
using Marked = GemmOptions<thalweg::PlusTimes, AddPlaces>;
using Split = GemmOptions<thalweg::PlusTimes, thalweg::NoEpilogue, thalweg::SplitFloat>;

template <class Work>
auto count_kernels(char const* name, Work const& work) {
  Record const seen = record(work);
  return std::ranges::count_if(
      seen.kernels, [&](auto const& kernel) { return kernel.label == std::string("thalweg::gemm::") + name; });
}

template <class T, class C, class Options = GemmOptions<>>
void check_type() {
  auto const check = [](Problem const& problem, int beta) {
    INFO(problem);
    CHECK(count_kernels("tensor_cores", [&] { check_mixed_gemm<Exec, T, T, C>(problem, beta, Options{}); }) == 1);
  };
  for (Storage const a : {Storage::by_column, Storage::by_row}) {
    for (Storage const b : {Storage::by_column, Storage::by_row}) {
      check({272, 144, 720, a, b}, 0);                            // read in place, round the ring
      check({2064, 2320, 48, a, b}, 1);                           // more wide tiles than teams, in pairs
      check({304, 240, 144, a, b, Storage::padded_rows, 40}, 0);  // and in a batch
    }
  }
  check({130, 70, 20'000, Storage::by_row}, 1);  // in slices
  std::mt19937 random(3);
  for (int round = 0; round < 10; ++round) {
    Problem problem = random_problem(random, 300, 3);
    problem.m += 50, problem.n += 50, problem.k += 32;
    if (problem.c == Storage::interleaved) problem.c = Storage::scattered;
    check(problem, round % 2);
  }
}

double badly_scaled(std::mt19937& random) {
  return std::ldexp(std::uniform_real_distribution<double>(-1, 1)(random), static_cast<int>(random() % 80) - 40);
}

double positive(std::mt19937& random) { return std::uniform_real_distribution<double>(0.1, 1)(random); }

}  // namespace

TEST_CASE("Tensor cores are exact in every type and layout", "[gemm]") {
  check_type<half_t, float>();
  check_type<bhalf_t, bhalf_t, Marked>();
  check_type<std::int8_t, int>();
}

TEST_CASE("Aligned halves are not copied, and a factor that serves a batch is copied once", "[gemm]") {
  CHECK(count_kernels("copy_factor", [] { check_mixed_gemm<Exec, half_t, half_t, float>({128, 64, 64}, 0); }) == 0);
  Operands<double> operands({.m = 99, .n = 64, .k = 72, .batches = 5});
  auto const found =
      run_mixed<Exec, half_t, half_t, float>(operands, [](char, char, auto const& a, auto const& b, auto const& c) {
        thalweg::Workspace<Exec> workspace;
        thalweg::gemm(Exec(), 2, Kokkos::subview(a, 0, Kokkos::ALL, Kokkos::ALL), b, 1, c, {}, workspace);
        CHECK(workspace.bytes() < 2 * 99 * 256);
      });
  operands.a.batch_stride = 0;
  operands.require_equal(found, operands.expected(2, 1));
}

TEST_CASE("A factor too large to copy at once is taken in parts", "[gemm]") {
  constexpr Index m = 4'300'000, n = 2, k = 33;
  CHECK(count_kernels("tensor_cores",
                      [] { check_mixed_gemm<Exec, bhalf_t, bhalf_t, bhalf_t>({m + 1, n, k}, 0, Marked{}); }) == 2);
}

TEST_CASE("Tensor cores keep to their error bounds", "[gemm]") {
  Problem const problem{256, 256, 2000};
  CHECK(worst_error<Exec, half_t, half_t, float>(problem, positive) <= 2 * 2002 * 0x1p-24);
  CHECK(worst_error<Exec, bhalf_t, bhalf_t, float>(problem, badly_scaled) <= 2 * 2002 * 0x1p-24);
}

TEST_CASE("Split floats are as accurate as true ones", "[gemm]") {
  for (auto const draw : {badly_scaled, positive}) {
    for (Problem const& problem : {Problem{2100, 2000, 512}, Problem{1030, 1100, 2001, Storage::by_row}}) {
      double split = 1;
      CHECK(count_kernels("tensor_cores",
                          [&] { split = worst_error<Exec, float, float, float>(problem, draw, Split{}); }) == 1);
      // Each is the largest of a sample, so two that are as accurate differ by some percent.
      CHECK(split <= 1.1 * worst_error<Exec, float, float, float>(problem, draw));
    }
  }
}

TEST_CASE("Floats that cannot be split, or whose sums may overflow, get the bits of true float", "[gemm]") {
  for (float const unfit : {poison<float>(), INFINITY, 3.4e38F, 1e37F, 1e-40F}) {
    Operands<float> operands({1024, 1024, 2048});
    operands.a(0, 1000, 3) = operands.b(0, 77, 5) = unfit;
    auto wanted = operands.c;
    wanted.memory = operands.run<Exec>(CallGemm<Exec, float>{1, 1});
    CHECK(count_kernels("tensor_cores", [&] {
            operands.require_equal(operands.run<Exec>(CallGemm<Exec, float, Split>{1, 1}), wanted);
          }) == 0);
  }
}
