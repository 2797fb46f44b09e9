// What BLAS has not: epilogues, semirings, the functor and the fixed-size product.

#include "harness.hpp"

using namespace thalweg::test;
using thalweg::GemmOptions;
using Values = std::vector<double>;

namespace {

/// Depends on the place, and on what C held there. A second application would change the result.
template <class View>
struct Mark {
  View c;
  KOKKOS_FUNCTION double operator()(double value, Index batch, Index row, Index col) const {
    return (value > 0 ? value : 0) + static_cast<double>(batch + 3 * row - 7 * col) + c(batch, row, col);
  }
};

struct AddPlace {
  KOKKOS_FUNCTION constexpr double operator()(double value, Index row, Index col) const {
    return value + static_cast<double>(100 * row + 1000 * col);
  }
};

/// The widest path: a semiring of a user's.
struct MaxMin {
  template <class T>
  KOKKOS_FUNCTION static T zero() {
    return -100;
  }
  template <class T>
  KOKKOS_FUNCTION static T one() {
    return 100;
  }
  KOKKOS_FUNCTION static short add(short a, short b) { return a < b ? b : a; }
  KOKKOS_FUNCTION static short multiply(short a, short b) { return a < b ? a : b; }
};

struct OwnPlusTimes : thalweg::PlusTimes {};

struct WidestRules {
  short zero = -100;
  static short add(short a, short b) { return std::max(a, b); }
  static short multiply(short a, short b) { return std::min(a, b); }
};

template <class T>
struct ShortestRules {
  T zero = std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
  [[nodiscard]] T add(T a, T b) const { return std::min(a, b); }
  [[nodiscard]] T multiply(T a, T b) const { return a == zero || b == zero ? zero : a + b; }
};

std::vector<Problem> const problems = {{5, 3, 2, Storage::by_row, Storage::by_column, Storage::by_row, 3},
                                       {150, 70, 45},
                                       {33, 21, 800, Storage::by_row, Storage::by_row, Storage::padded_rows, 2},
                                       {3, 6, 40000, Storage::by_row, Storage::by_column, Storage::by_row},
                                       {4, 3, 0}};

template <class Exec, class T>
void check_min_plus() {
  ShortestRules<T> const rules;
  for (Problem const& problem : problems) {
    Operands<T> operands(problem, [&](std::mt19937& random) {
      return random() % 4 != 0 ? rules.zero : static_cast<T>(static_cast<int>(random() % 5000) - 50);
    });
    for (T const beta : {T(0), rules.zero}) {
      operands.require_equal(operands.template run<Exec>(CallGemm<Exec, T, GemmOptions<thalweg::MinPlus>>{1, beta}),
                             operands.expected(1, beta, rules));
    }
  }
}

template <class View>
struct MultiplyEach {
  View a, b, c;
  KOKKOS_FUNCTION void operator()(int batch) const {
    auto const all = Kokkos::ALL();
    thalweg::small_gemm<3, 2, 5>(2, Kokkos::subview(a, batch, all, all), Kokkos::subview(b, batch, all, all), -1,
                                 Kokkos::subview(c, batch, all, all));
  }
};

}  // namespace

TEMPLATE_LIST_TEST_CASE("An epilogue sees each finished element once, before C changes there", "[gemm]", Spaces) {
  for (Problem const& problem : problems) {
    Operands<double> operands(problem);
    auto const found =
        operands.run<TestType>([](char const*, char const*, auto const& a, auto const& b, auto const& c) {
          thalweg::gemm(TestType(), 2, a, b, -1, c, GemmOptions{.epilogue = Mark<std::decay_t<decltype(c)>>{c}});
        });
    auto wanted = operands.expected(2, -1);
    wanted.each([&](Index batch, Index row, Index col) {
      double& element = wanted(batch, row, col);
      element = std::max(element, 0.0) + static_cast<double>(batch + 3 * row - 7 * col) + operands.c(batch, row, col);
    });
    operands.require_equal(found, wanted);
  }
}

TEMPLATE_LIST_TEST_CASE("The epilogue of one matrix takes a row and a column", "[gemm]", Spaces) {
  auto const a = matrix_of<TestType>(2, 2, {1, 2, 3, 4});
  auto const b = matrix_of<TestType>(2, 2, {5, 6, 7, 8});
  auto const c = matrix_of<TestType>(2, 2, {poison<double>()});
  GemmOptions const options{.epilogue = AddPlace{}};
  SECTION("in the tuned call") { thalweg::gemm(TestType(), 1, a, b, 0, c, options); }
  SECTION("in the functor") {
    Kokkos::parallel_for(Kokkos::MDRangePolicy<TestType, Kokkos::Rank<2>>({0, 0}, {2, 2}),
                         thalweg::Gemm(1, a, b, 0, c, options));
  }
  CHECK(rows_of(c) == Values{19, 1022, 143, 1150});
}

TEMPLATE_LIST_TEST_CASE("Min-plus finds the shortest two-step paths, where most edges are missing", "[gemm]", Spaces) {
  check_min_plus<TestType, float>();
  check_min_plus<TestType, int>();
}

TEMPLATE_LIST_TEST_CASE("A user's own semiring needs only its scalar operations", "[gemm]", Spaces) {
  for (Problem const& problem : problems) {
    Operands<short> operands(
        problem, [](std::mt19937& random) { return static_cast<short>(static_cast<int>(random() % 199) - 99); });
    operands.require_equal(operands.run<TestType>(CallGemm<TestType, short, GemmOptions<MaxMin>>{90, -20}),
                           operands.expected(90, -20, WidestRules{}));
  }
}

TEMPLATE_LIST_TEST_CASE("Mode C conjugates under a user's semiring too", "[gemm]", Spaces) {
  using Complex = Kokkos::complex<float>;
  std::mt19937 random(7);
  for (int round = 0; round < 30; ++round) {
    Operands<Complex> operands(random_problem(random, 20));
    operands.require_equal(operands.run<TestType>(CallGemm<TestType, Complex, GemmOptions<OwnPlusTimes>>{2, 1}),
                           operands.expected(2, 1));
  }
}

TEMPLATE_LIST_TEST_CASE("The functor computes a batch under the caller's policy", "[gemm]", Spaces) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    Problem problem = random_problem(random, 20, 3);
    Operands<double> operands(problem);
    auto const wanted = operands.expected(round % 4, 3);
    if (round % 4 == 0) operands.a.memory.assign(operands.a.memory.size(), poison<double>());
    auto const found = operands.run<TestType>(
        [&](char const* mode_a, char const* mode_b, auto const& a, auto const& b, auto const& c) {
          Kokkos::parallel_for(
              Kokkos::MDRangePolicy<TestType, Kokkos::Rank<3>>({0, 0, 0}, {problem.batches, problem.m, problem.n}),
              thalweg::Gemm(mode_a, mode_b, round % 4, a, b, 3, c));
        });
    operands.require_equal(found, wanted);
  }
}

TEMPLATE_LIST_TEST_CASE("small_gemm multiplies Views inside a kernel", "[gemm]", Spaces) {
  Operands<double> operands({3, 2, 5, Storage::interleaved, Storage::by_row, Storage::scattered, 40});
  auto const found = operands.run<TestType>([](char const*, char const*, auto const& a, auto const& b, auto const& c) {
    Kokkos::parallel_for(Kokkos::RangePolicy<TestType>(0, 40), MultiplyEach<std::decay_t<decltype(a)>>{a, b, c});
  });
  operands.require_equal(found, operands.expected(2, -1));
}

TEST_CASE("small_gemm multiplies arrays, in place too, with any options", "[gemm]") {
  double a[2][2] = {{1, 2}, {3, 4}};
  double const b[2][2] = {{5, 6}, {7, 8}};
  double c[2][2] = {{poison<double>(), poison<double>()}, {poison<double>(), poison<double>()}};
  auto const values = [](auto const& m) { return Values{m[0][0], m[0][1], m[1][0], m[1][1]}; };

  thalweg::small_gemm<2, 2, 2>(1, a, b, 0, c, GemmOptions{.epilogue = AddPlace{}});
  CHECK(values(c) == Values{19, 1022, 143, 1150});
  thalweg::small_gemm<2, 2, 2>(0, a, b, 0, c, GemmOptions{.semiring = thalweg::MinPlus{}});
  CHECK(values(c) == Values{6, 7, 8, 9});
  thalweg::small_gemm<2, 2, 2>(1, a, b, 0, a);
  CHECK(values(a) == Values{19, 22, 43, 50});
}

TEST_CASE("small_gemm takes modes, mixed types and Views of a fixed shape", "[gemm]") {
  float const a[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  Kokkos::View<std::complex<double>* [3], Kokkos::HostSpace> const b("b", 1);
  for (int k = 0; k < 3; ++k) b(0, k) = {1.0 + k, 1.0};
  Kokkos::complex<double> c[2][1] = {{1}, {2}};
  thalweg::small_gemm<2, 1, 3>('T', "conjugate", 1, a, b, 10, c);
  CHECK(c[0][0] == Kokkos::complex<double>(32, -9));
  CHECK(c[1][0] == Kokkos::complex<double>(48, -12));

  std::int8_t const square[2][2] = {{100, 2}, {3, 4}};
  int sums[2][2] = {};
  thalweg::small_gemm<2, 2, 2>('T', 'N', 1, square, square, 0, sums);
  CHECK(std::vector{sums[0][0], sums[0][1], sums[1][0], sums[1][1]} == std::vector{10009, 212, 212, 20});
}
