#include <cmath>

#include "harness.hpp"

using namespace thalweg::test;
using thalweg::gemm;
using Values = std::vector<double>;

namespace {

constexpr double nan_value = std::numeric_limits<double>::quiet_NaN();

/// Shapes that cross each kind of block of the CPU's frame, or that are cut along k.
std::vector<Problem> const blocked_problems = {{400, 41, 530}, {150, 2100, 9}, {4200, 19, 5}, {17, 700, 150},
                                               {700, 1, 600},  {1, 700, 600},  {9, 7, 33000}, {1, 1, 140000}};

template <class T>
T uniform(std::mt19937& random) {
  return std::uniform_real_distribution<T>(-1, 1)(random);
}

template <class Exec, class T>
void check_rounding(Problem const& problem) {
  Operands<T> operands(problem, uniform<T>);
  auto const found = operands.template run<Exec>(CallGemm<Exec, T>{1, 0});
  long double const bound = static_cast<long double>(problem.k + 2) * std::numeric_limits<T>::epsilon() / 2;
  Index within = 0;
  operands.c.each([&](Index batch, Index row, Index col) {
    long double sum = 0;
    long double magnitude = 0;
    for (Index k = 0; k < problem.k; ++k) {
      long double const term = static_cast<long double>(operands.a(batch, row, k)) * operands.b(batch, k, col);
      sum += term;
      magnitude += std::abs(term);
    }
    auto const error = std::abs(found[static_cast<std::size_t>(operands.c.place(batch, row, col))] - sum);
    within += error <= bound * magnitude;
  });
  INFO(problem);
  CHECK(within == problem.m * problem.n);
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("gemm gives the known product of two small matrices", "[gemm]", Spaces) {
  TestType const exec;
  auto const a = matrix_of<TestType>(2, 2, {1, 2, 3, 4});
  auto const b = matrix_of<TestType>(2, 2, {5, 6, 7, 8});

  SECTION("over NaN, where beta is zero") {
    auto const c = matrix_of<TestType>(2, 2, {nan_value});
    gemm(exec, 1, a, b, 0, c);
    CHECK(rows_of(c) == Values{19, 22, 43, 50});
    check_gemm<TestType, double>({7, 13, 2}, 1, 0);
  }
  SECTION("with mixed layouts") {
    auto const spaced = matrix_of<TestType>(4, 2, {5, 6, nan_value, nan_value, 7, 8, nan_value, nan_value});
    Kokkos::View<double const**, Kokkos::LayoutStride, typename TestType::memory_space> const even_rows(
        spaced.data(), Kokkos::LayoutStride(2, 4, 2, 1));
    Matrix<TestType, Kokkos::LayoutLeft> const c("c", 2, 2);
    gemm(exec, 1, a, even_rows, 0, c);
    CHECK(rows_of(c) == Values{19, 22, 43, 50});
  }
  SECTION("with one column of a row-major matrix") {
    Matrix<TestType> const c("c", 2, 1);
    gemm(exec, 1, a, Kokkos::subview(b, Kokkos::ALL, std::pair(0, 1)), 0, c);
    CHECK(rows_of(c) == Values{19, 43});
  }
  SECTION("with modes in either case, or spelled out") {
    Matrix<TestType> const c("c", 2, 2);
    gemm(exec, "t", "No transpose", 1, a, b, 0, c);
    CHECK(rows_of(c) == Values{26, 30, 38, 44});
  }
}

TEMPLATE_LIST_TEST_CASE("With no terms, or with alpha zero, gemm only scales C", "[gemm]", Spaces) {
  auto const c = matrix_of<TestType>(3, 300, {4});
  gemm(TestType(), std::numeric_limits<double>::infinity(), Matrix<TestType>("a", 3, 0), Matrix<TestType>("b", 0, 300),
       0.5, c);
  CHECK(rows_of(c) == Values(900, 2));

  auto const a = matrix_of<TestType>(3, 2, {nan_value});
  auto const b = matrix_of<TestType>(2, 300, {nan_value});
  gemm(TestType(), 0, a, b, 0.5, c);
  CHECK(rows_of(c) == Values(900, 1));

  Kokkos::deep_copy(c, nan_value);
  gemm(TestType(), 0, a, b, 0, c);
  CHECK(rows_of(c) == Values(900, 0));
}

TEMPLATE_LIST_TEST_CASE("gemm is exact at every size around a tile's edge, zero included", "[gemm]", Spaces) {
  check_gemm<TestType, double>({3, 2, 5});
  check_gemm<TestType, double>({.m = 3, .n = 2, .k = 5, .batches = 0});
  for (Index size = 0; size <= 130; size += size < 66 || size > 125 ? 1 : 30) {
    for (Problem const& problem : {Problem{size, 9, 5}, Problem{25, size, 3}, Problem{17, 5, size}}) {
      check_gemm<TestType, float>(problem, 1, 0);
      check_gemm<TestType, double>(problem);
    }
  }
}

TEMPLATE_LIST_TEST_CASE("gemm is exact for every mix of layouts", "[gemm]", Spaces) {
  for (Storage const a : all_storages) {
    for (Storage const b : all_storages) {
      for (Storage const c : all_storages) check_gemm<TestType, double>({27, 18, 19, a, b, c, 2});
      check_gemm<TestType, float>({131, 35, 37, a, b});
    }
  }
}

TEMPLATE_LIST_TEST_CASE("gemm is exact across blocks and slices", "[gemm]", Spaces) {
  for (Problem problem : blocked_problems) {
    check_gemm<TestType, float>(problem, 2, 0);
    problem.a = problem.b = Storage::padded_rows;
    check_gemm<TestType, double>(problem);
  }
  check_gemm<TestType, double>({530, 520, 3, Storage::by_row, Storage::by_row, Storage::scattered});
  if constexpr (!thalweg::detail::runs_on_host<TestType>) {
    check_gemm<TestType, float>({2048, 2048, 70});
    check_gemm<TestType, double>({2047, 2045, 41, Storage::by_row, Storage::padded_rows});
    check_gemm<TestType, double>({130, 70, 5000});
  }
}

TEMPLATE_LIST_TEST_CASE("gemm is exact on random problems of every type and mode", "[gemm]", Spaces) {
  std::mt19937 random(2024);
  for (int round = 0; round < 30; ++round) {
    Index const longest = round < 3 ? 200 : 50;
    check_gemm<TestType, float>(random_problem(random, longest, 3));
    check_gemm<TestType, double>(random_problem(random, longest, 3), -1, round % 2);
    check_gemm<TestType, int>(random_problem(random, longest));
    check_gemm<TestType, Kokkos::complex<double>>(random_problem(random, longest), {2, -1}, {0, 1.0 * (round % 2)});
  }
}

TEMPLATE_LIST_TEST_CASE("gemm multiplies batches of many small matrices", "[gemm]", Spaces) {
  std::mt19937 random(11);
  for (Storage const storage : {Storage::by_row, Storage::interleaved}) {
    for (Index side = 1; side <= 9; ++side) {
      check_gemm<TestType, float>({side, side, side, storage, storage, storage, 1100}, 1, 0);
      Problem problem = random_problem(random, 9);
      problem.batches = 300;
      problem.c = storage;
      check_gemm<TestType, int>(problem);
      problem.a = problem.b = storage;
      check_gemm<TestType, double>(problem);
    }
  }
}

TEMPLATE_LIST_TEST_CASE("A factor of rank 2 serves the whole batch", "[gemm]", Spaces) {
  constexpr Storage across = Storage::interleaved;
  for (Problem const& problem :
       {Problem{.m = 20, .n = 9, .k = 7, .batches = 5}, Problem{3, 4, 5, across, across, across, 150}}) {
    Operands<double> operands(problem);
    auto const found =
        operands.run<TestType>([](char const*, char const*, auto const& a, auto const& b, auto const& c) {
          gemm(TestType(), 2, Kokkos::subview(a, 0, Kokkos::ALL, Kokkos::ALL), b, 1, c);
        });
    operands.a.batch_stride = 0;
    operands.require_equal(found, operands.expected(2, 1));
  }
}

TEMPLATE_LIST_TEST_CASE("gemm and gemv take the call forms of Kokkos Kernels", "[gemm]", Spaces) {
  Kokkos::View<double**, Kokkos::LayoutRight, TestType> const a = matrix_of<TestType>(2, 3, {1, 2, 3, 4, 5, 6});
  Kokkos::View<double**, Kokkos::LayoutRight, TestType> const c = matrix_of<TestType>(2, 2, {1});
  gemm("N", 'T', 1, a, a, 2, c);
  CHECK(rows_of(c) == Values{16, 34, 34, 79});

  auto const first_row = Kokkos::subview(a, 0, Kokkos::ALL);
  auto const column = [&](int col) { return Kokkos::subview(c, Kokkos::ALL, col); };
  thalweg::gemv('N', 1, a, first_row, -1, column(0));
  CHECK(rows_of(c) == Values{-2, 34, -2, 79});
  auto const three = matrix_of<TestType>(1, 3, {nan_value});
  thalweg::gemv(TestType(), "T", 2, a, column(0), 0, Kokkos::subview(three, 0, Kokkos::ALL));
  CHECK(rows_of(three) == Values{-20, -28, -36});

  CHECK(message_of([&] { thalweg::gemv("T", 1, a, first_row, 0, column(0)); }) ==
        "gemv: the extents do not conform: A is 2 x 3 before it is transposed, x is 3, y is 2");
  CHECK(message_of([&] { thalweg::gemv("N", 1, matrix_of<TestType>(2, 2, {1}), column(1), 0, column(1)); }) ==
        "gemv: y (2) shares elements with x (2)");
}

TEMPLATE_LIST_TEST_CASE("A matrix times a vector is exact in every layout", "[gemm]", Spaces) {
  for (Storage const a : all_storages) {
    for (Storage const x : {Storage::by_column, Storage::scattered}) {
      check_gemm<TestType, float>({301, 1, 523, a, x, x}, 1, 0);
      check_gemm<TestType, double>({1, 3, 40'001, x, a, x});
      check_gemm<TestType, double>({5003, 1, 13, a, x});
    }
  }
}

TEMPLATE_LIST_TEST_CASE("gemm's rounding error is within that of a sum of k terms", "[gemm]", Spaces) {
  for (Problem const& problem : {Problem{140, 130, 4}, Problem{70, 50, 450}, Problem{3, 3, 40000}}) {
    check_rounding<TestType, float>(problem);
    check_rounding<TestType, double>(problem);
  }
}

TEMPLATE_LIST_TEST_CASE("gemm repeats to the bit, and on a CPU whatever the number of threads", "[gemm]", Spaces) {
  using Again =
      std::conditional_t<thalweg::detail::runs_on_host<TestType>, Kokkos::DefaultHostExecutionSpace, TestType>;
  for (Problem const& problem : {Problem{203, 61, 530}, Problem{90, 100, 110}, Problem{5, 4, 70000}}) {
    Operands<float> operands(problem, uniform<float>);
    CHECK(operands.run<TestType>(CallGemm<TestType, float>{0.3F, 0.7F}) ==
          operands.run<Again>(CallGemm<Again, float>{0.3F, 0.7F}));
  }
}
