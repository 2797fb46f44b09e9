#include "mixed.hpp"

using namespace thalweg::test;
using thalweg::GemmOptions;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
// Kokkos has a true half only beside a GPU.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
using Half = Kokkos::Experimental::half_t;
#else
using Half = _Float16;
#endif

using Marked = GemmOptions<thalweg::PlusTimes, AddPlaces>;

/// Tiny and interleaved batches, slices, and blocks, in random layouts and modes.
template <class A, class B, class C, class Options = GemmOptions<>>
void check_types() {
  std::mt19937 random(sizeof(A) + 3 * sizeof(B));
  for (int round = 0; round < 24; ++round) {
    Problem problem = random_problem(random, round < 3 ? 150 : (round % 2 == 0 ? 8 : 50), 3);
    if (round == 4) problem = {3, 2, 4, Storage::interleaved, Storage::interleaved, Storage::interleaved, 200};
    if (round == 5) problem = {2, 3, 33'000, Storage::by_row};
    if (round == 6) problem = {170, 1, 90, Storage::by_row};
    check_mixed_gemm<Exec, A, B, C>(problem, round % 3, Options{});
  }
}

template <class T>
T uniform(std::mt19937& random) {
  std::uniform_real_distribution<double> draw(-1, 1);
  if constexpr (HasParts<T>) {
    return {draw(random), draw(random)};
  } else {
    return draw(random);
  }
}

template <class A, class B, class C, class Options = GemmOptions<>>
void check_bound(double factor, double unit, double stored_unit = 0) {
  for (Problem const& problem : {Problem{70, 60, 3}, Problem{70, 60, 400}}) {
    CHECK(worst_error<Exec, A, B, C>(problem, uniform<Exact<C>>, Options{}) <=
          factor * static_cast<double>(problem.k + 2) * unit + stored_unit);
  }
}

struct Requantise {
  KOKKOS_FUNCTION int operator()(int value, Index /*batch*/, Index /*row*/, Index /*col*/) const {
    return value / 1024;
  }
};

}  // namespace

TEST_CASE("Halves are summed in float", "[gemm]") {
  check_types<Half, Half, float>();
  check_types<Half, Half, Half, Marked>();
  check_bound<Half, Half, float>(2, 0x1p-24);
}

TEST_CASE("A half result is rounded once", "[gemm]") { check_bound<Half, Half, Half>(2, 0x1p-24, 0x1p-11); }

TEST_CASE("Floats with doubles are summed in double", "[gemm]") {
  check_types<float, double, double>();
  check_bound<float, double, double>(1, 0x1p-53);
}

TEST_CASE("Reals go with complex numbers, and std::complex with Kokkos's", "[gemm]") {
  check_types<std::complex<float>, double, std::complex<double>>();
  check_bound<std::complex<float>, double, std::complex<double>>(3, 0x1p-53);
}

TEST_CASE("Bytes are summed in 32 bits, which an epilogue sees whole", "[gemm]") {
  using Byte = std::int8_t;
  check_types<Byte, Byte, Byte, GemmOptions<thalweg::PlusTimes, Requantise>>();
  Operands<double> operands({70, 60, 300},
                            [](std::mt19937& random) { return static_cast<double>(random() % 256) - 128; });
  auto const found = run_mixed<Exec, Byte, Byte, int>(
      operands, [](char, char, auto const& a, auto const& b, auto const& c) { thalweg::gemm(Exec(), 1, a, b, 0, c); });
  operands.require_equal(found, operands.expected(1, 0));
}

TEST_CASE("Sums of integers wrap round", "[gemm]") {
  for (Index const side : {2, 20, 70}) {
    Operands<int> operands({side, side, 3}, [](std::mt19937& /*random*/) { return 0x10001; });
    CHECK(operands.run<Exec>(CallGemm<Exec, int>{1, 0}) ==
          std::vector(static_cast<std::size_t>(side * side), 3 * 0x20001));
  }
}

TEST_CASE("Factors of two types meet a row-major C, in the tuned call and in the functor", "[gemm]") {
  for (int round = 0; round < 3; ++round) {
    Problem const problem{90, 70, 30, Storage::padded_rows, Storage::by_column, Storage::by_row, 2, 'T', 'N'};
    auto const multiply = [&](char mode_a, char mode_b, auto const& a, auto const& b, auto const& given) {
      Kokkos::View<double***, Kokkos::LayoutRight, Exec> const c(given.data(), 2, 90, 70);
      thalweg::Gemm const functor(mode_a, mode_b, 2, a, b, 1, c);
      if (round == 0) thalweg::gemm(Exec(), mode_a, mode_b, 2, a, b, 1, c);
      if (round == 1) Kokkos::parallel_for(functor.policy(Exec()), functor);
      if (round == 2)
        Kokkos::parallel_for(Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>({0, 0, 0}, {2, 90, 70}), functor);
    };
    check_mixed<Exec, double, float, double>(problem, 2, 1, multiply);
  }
}
