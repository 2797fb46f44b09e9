// What gemm refuses, and what it asks of the machine.

#include "harness.hpp"
#include "support/recorder.hpp"

using namespace thalweg::test;
using thalweg::gemm;
using Values = std::vector<double>;

TEMPLATE_LIST_TEST_CASE("Wrong extents and modes are refused before anything is written", "[gemm]", Spaces) {
  TestType const exec;
  auto const a = matrix_of<TestType>(3, 5, {1});
  auto const b = matrix_of<TestType>(5, 2, {1});
  auto const c = matrix_of<TestType>(3, 2, {9});

  CHECK(message_of([&] { gemm(exec, 1, a, a, 0, c); }) ==
        "gemm: the extents do not conform: A is 3 x 5, B is 3 x 5, C is 3 x 2");
  CHECK_THAT(message_of([&] { gemm(exec, "T", "N", 1, a, b, 0, c); }),
             ContainsSubstring("A is 3 x 5 before it is transposed"));
  CHECK_THROWS_AS(gemm(exec, 1, Matrix<TestType>("a", 4, 5), b, 0, c), std::invalid_argument);
  CHECK_THROWS_AS(gemm(exec, 1, a, Matrix<TestType>("b", 4, 2), 0, c), std::invalid_argument);
  CHECK_THROWS_AS(gemm(exec, 0, a, Matrix<TestType>("b", 5, 3), 0, c), std::invalid_argument);
  CHECK_THAT(message_of([&] { return thalweg::Gemm(1, b, b, 0, c); }), ContainsSubstring("Gemm: the extents"));

  CHECK(message_of([&] { gemm(exec, "N", "X", 1, a, b, 0, c); }) ==
        R"(gemm: the mode of B is "X", which is none of "N", "T" and "C")");
  CHECK_THROWS_AS(gemm(exec, "", "N", 1, a, b, 0, c), std::invalid_argument);
  CHECK_THROWS_AS(gemm(exec, nullptr, "N", 1, a, b, 0, c), std::invalid_argument);
  CHECK(rows_of(c) == Values(6, 9));

  using Batch = Kokkos::View<double***, typename TestType::memory_space>;
  CHECK_THAT(message_of([&] { gemm(exec, 1, a, Batch("b", 4, 5, 2), 0, Batch("c", 3, 3, 2)); }),
             ContainsSubstring("B is 4 x 5 x 2, C is 3 x 3 x 2; the batch comes first"));
}

TEMPLATE_LIST_TEST_CASE("A scalar that integers cannot hold is refused", "[gemm]", Spaces) {
  Kokkos::View<int**, TestType> const a("a", 1, 1), c("c", 1, 1);
  CHECK(message_of([&] { return thalweg::Gemm(0.5, a, a, 0, c); }) ==
        "Gemm: alpha is no value of the matrices' integer type");
  CHECK_THROWS_AS(thalweg::Gemm(1, a, a, 1e10, c), std::invalid_argument);
  CHECK_THROWS_AS(thalweg::Gemm(std::int64_t{1} << 40, a, a, 0, c), std::invalid_argument);
  CHECK_THROWS_AS(gemm(TestType(), 0.5, a, a, 0, c), std::invalid_argument);
  CHECK_NOTHROW(thalweg::Gemm(2.0, a, a, -1, c));
}

TEMPLATE_LIST_TEST_CASE("C may be a block of the same matrix as A and B, unless they share elements", "[gemm]",
                        Spaces) {
  auto const whole = matrix_of<TestType>(2, 6, {1, 2, 0, 0, 5, 6, 3, 4, 0, 0, 7, 8});
  auto const from = [&](int col) { return Kokkos::subview(whole, Kokkos::ALL, std::pair(col, col + 2)); };

  CHECK(message_of([&] { gemm(TestType(), 1, from(0), from(4), 0, from(1)); }) ==
        "gemm: C (2 x 2) shares elements with A (2 x 2)");
  CHECK_THAT(message_of([&] { gemm(TestType(), 1, from(0), from(4), 0, from(3)); }), ContainsSubstring("with B"));
  CHECK_THAT(message_of([&] { return thalweg::Gemm(1, from(0), from(4), 0, from(4)); }), ContainsSubstring("with B"));
  Kokkos::View<double**, Kokkos::LayoutStride, TestType> const folded(from(2).data(), Kokkos::LayoutStride(2, 1, 2, 1));
  CHECK(message_of([&] { gemm(TestType(), 1, from(0), from(0), 0, folded); }) ==
        "gemm: the strides of C give two indices one element");
  gemm(TestType(), 1, from(0), from(4), 0, from(2));
  CHECK(rows_of(whole) == Values{1, 2, 19, 22, 5, 6, 3, 4, 43, 50, 7, 8});
}

TEMPLATE_LIST_TEST_CASE("A tall and thin product is split along k", "[gemm]", Spaces) {
  Matrix<TestType> const x("x", 1'000'000, 2);
  Matrix<TestType> const c("c", 2, 2);
  Kokkos::deep_copy(x, 1);
  Record const seen = record([&] { gemm(TestType(), "T", "N", 1, x, x, 0, c); });
  REQUIRE(seen.kernels.size() >= 2);
  CHECK(seen.kernels.back().label == "thalweg::gemm::store_totals");
  CHECK(rows_of(c) == Values(4, 1'000'000));
}

TEST_CASE("Scratch memory is bounded by the blocking, however large the matrices", "[gemm]") {
  namespace matmul = thalweg::detail::matmul;
  using Product = matmul::Product<double, thalweg::PlusTimes>;
  using Worker = matmul::cpu::Worker<Product>;
  constexpr Index mebibyte = Index{1} << 20;
  for (Index const m : {1, 200, 1'000'000}) {
    for (Index const n : {1, 200, 1'000'000}) {
      for (Index const k : {1, 200, 1'000'000}) {
        INFO(Problem({m, n, k}));
        Product const product{{1, m, n, k}, {}, {}, {{nullptr, 0, k == 200 ? 2 : 1, 0}, 1, 0, {}}};
        auto const on_cpu = matmul::cpu::make_plan(product, 16);
        CHECK(thalweg::detail::measure_scratch([&](auto& arena) { Worker::lay_out(arena, on_cpu); }) <= 4 * mebibyte);
        CHECK((on_cpu.slices == 1 || on_cpu.slices * m * n * 8 <= 8 * mebibyte));
        auto const on_gpu = matmul::gpu::make_plan<double>(product, false, 132);
        CHECK((on_gpu.slices == 1 || on_gpu.slices * m * n * 8 <= 17 * mebibyte));
      }
    }
  }
}
