// Each GPU kernel by name, whole and in slices.

#include "mixed.hpp"
#include "support/host_teams.hpp"

using namespace thalweg::test;
namespace matmul = thalweg::detail::matmul;
using matmul::gpu::Method;

namespace {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
using Exec = Kokkos::DefaultExecutionSpace;
#else
using Exec = Kokkos::DefaultHostExecutionSpace;
#endif

template <class A, class B, class C>
void check_method(Method method, Problem const& problem, Index slice_depth, int beta) {
  matmul::gpu::Plan const plan{method, thalweg::detail::ceil_div(problem.k, slice_depth), slice_depth};
  thalweg::Workspace<Exec> workspace;
  INFO("method " << static_cast<int>(method) << ", slices of " << slice_depth);
  check_mixed<Exec, A, B, C>(problem, 2, beta,
                             [&](auto mode_a, auto mode_b, auto const& a, auto const& b, auto const& c) {
                               auto const product = matmul::as_product<thalweg::PlusTimes>(
                                   mode_a, mode_b, C(2), a, b, C(static_cast<float>(beta)), c, thalweg::NoEpilogue{});
                               matmul::gpu::run_plan(Exec(), plan, product, workspace);
                             });
}

Method method_for(Index batches, Index m, Index n, Index k) {
  return matmul::gpu::make_plan<double>({batches, m, n, k}, false, 132).method;
}

}  // namespace

TEMPLATE_TEST_CASE("Every GPU kernel is exact, inside and at the edges", "[gemm]", float, double,
                   Kokkos::complex<float>) {
  using Narrow = std::conditional_t<std::is_same_v<TestType, double>, float, TestType>;
  std::mt19937 random(5);
  for (Method const method : {Method::direct_2, Method::direct_4, Method::thin_tiles, Method::small_tiles,
                              Method::medium_tiles, Method::large_tiles}) {
    // Whole tiles beside partial ones, and enough terms to go round the ring of stages.
    check_method<TestType, TestType, TestType>(method, {132, 132, 83, Storage::by_column, Storage::by_row}, 83, 0);
    check_method<Narrow, TestType, TestType>(method, {129, 131, 80, Storage::padded_rows, Storage::padded_columns}, 80,
                                             3);
    check_method<TestType, TestType, TestType>(method, {1700, 70, 1}, 1, 1);  // more than one band of tiles
    for (int round = 0; round < 6; ++round) {
      Problem const problem = random_problem(random, 70, 2);
      check_method<TestType, TestType, TestType>(method, problem, round % 2 == 0 ? problem.k : 16, round % 3);
    }
  }
  for (int round = 0; round < 20; ++round) {
    Problem const problem = random_problem(random, matmul::gpu::tiny_side<TestType>, 40);
    check_method<Narrow, TestType, TestType>(Method::tiny, problem, problem.k, round % 2);
  }
}

TEST_CASE("Each shape goes to the GPU kernel made for it", "[gemm]") {
  CHECK(method_for(1, 4096, 4096, 4096) == Method::large_tiles);
  CHECK(method_for(5000, 64, 64, 64) == Method::medium_tiles);
  CHECK(method_for(1, 256, 256, 256) == Method::small_tiles);
  CHECK(method_for(1, 200'000, 16, 256) == Method::thin_tiles);
  CHECK(matmul::gpu::make_plan<double>({100'000, 7, 7, 7}, true, 132).method == Method::tiny);
  CHECK(method_for(100'000, 16, 16, 16) == Method::direct_4);
  CHECK(method_for(100'000, 8, 8, 8) == Method::direct_2);
  CHECK(matmul::gpu::make_plan<double>({1, 64, 64, 1'000'000}, false, 132).slices >= 132);
}
