// gemm(member, ...), by a team for each matrix of a batch.

#include "mixed.hpp"

using namespace thalweg::test;

namespace {

struct AddPlace {
  template <class T>
  KOKKOS_FUNCTION T operator()(T value, Index row, Index col) const {
    return AddPlaces{}(value, 0, row, col);
  }
};

template <class A, class B, class C, class Options>
struct InGlobalMemory {
  char mode_a, mode_b;
  A a;
  B b;
  C c;
  int beta;

  template <class Member>
  KOKKOS_FUNCTION void operator()(Member const& member) const {
    int const batch = member.league_rank();
    auto const all = Kokkos::ALL();
    thalweg::gemm(member, mode_a, mode_b, 2, Kokkos::subview(a, batch, all, all), Kokkos::subview(b, batch, all, all),
                  beta, Kokkos::subview(c, batch, all, all), Options{});
  }
};

/// It has no barrier of its own.
template <class Exec, class View, class Layout>
struct InScratchMemory {
  using Scratch =
      Kokkos::View<thalweg::ValueOf<View>**, Layout, typename Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  View a, b, c;

  template <class Member>
  KOKKOS_FUNCTION void operator()(Member const& member) const {
    int const batch = member.league_rank(), m = c.extent_int(1), n = c.extent_int(2), k = a.extent_int(2);
    Scratch const left(member.team_scratch(0), m, k), right(member.team_scratch(0), k, n),
        sums(member.team_scratch(0), m, n);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, m * k),
                         [&](int i) { left(i % m, i / m) = a(batch, i % m, i / m); });
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, k * n),
                         [&](int i) { right(i % k, i / k) = b(batch, i % k, i / k); });
    thalweg::gemm(member, 2, left, right, 0, sums);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, m * n),
                         [&](int i) { c(batch, i % m, i / m) = sums(i % m, i / m); });
  }
};

/// Teams of one thread, of an odd number, and with vector lanes, as far as the backend has them.
template <class Exec, class Kernel>
void launch(Index teams, int round, Kernel const& kernel) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  int const lanes = round % 3 == 2 ? 4 : 1;
  int const most = Policy(1, 1, lanes).team_size_max(kernel, Kokkos::ParallelForTag());
  int const threads = std::min(round % 3 == 0 ? (round % 2 == 0 ? 1 : 64) : 37, most);
  Kokkos::parallel_for(Policy(static_cast<int>(teams), threads, lanes).set_scratch_size(0, Kokkos::PerTeam(30'000)),
                       kernel);
}

template <class Exec, class A, class B, class C, class Epilogue = thalweg::NoEpilogue>
void check_in_global_memory() {
  std::mt19937 random(sizeof(A));
  for (int round = 0; round < 30; ++round) {
    Problem problem = random_problem(random, round < 3 ? 130 : (round % 2 == 0 ? 9 : 64), 3);
    if (round % 5 == 4) problem = {4 * (1 + round / 2), 16, 4 * (round / 5), Storage::by_column, Storage::by_row};
    auto const multiply = [&]<class Left, class Right, class Result>(char mode_a, char mode_b, Left const& a,
                                                                     Right const& b, Result const& c) {
      using Options = thalweg::GemmOptions<thalweg::PlusTimes, Epilogue>;
      launch<Exec>(problem.batches, round,
                   InGlobalMemory<Left, Right, Result, Options>{mode_a, mode_b, a, b, c, round % 4});
    };
    check_mixed<Exec, A, B, C>(problem, 2, round % 4, multiply, [](auto value, Index /*batch*/, Index row, Index col) {
      return Epilogue{}(value, row, col);
    });
  }
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("A team multiplies Views of any size, layout, mode and type", "[gemm]", Spaces) {
  check_in_global_memory<TestType, float, float, float>();
  check_in_global_memory<TestType, double, double, double>();
  check_in_global_memory<TestType, float, Kokkos::complex<float>, Kokkos::complex<float>, AddPlace>();
}

TEMPLATE_LIST_TEST_CASE("A team multiplies in scratch memory, between barriers of its own", "[gemm]", Spaces) {
  for (int round = 0; round < 24; ++round) {
    Index const side = round % 2 == 0 ? 2 + 2 * round : 1 + round;
    check_mixed<TestType, float, float, float>(
        {.m = side, .n = side, .k = side + Index{round} % 3 * 2, .batches = 3}, 2, 0,
        [&]<class View>(char, char, View const& a, View const& b, View const& c) {
          if (round % 4 < 2) launch<TestType>(3, round, InScratchMemory<TestType, View, Kokkos::LayoutRight>{a, b, c});
          if (round % 4 > 1) launch<TestType>(3, round, InScratchMemory<TestType, View, Kokkos::LayoutLeft>{a, b, c});
        });
  }
}
