// Sums the first powers of many numbers. The sums stay in registers because their index is a constant.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <iostream>
#include <thalweg/unroll.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

/// 1^Power + ... + n^Power, by way of all the lower powers.
template <int Power>
THALWEG_NOINLINE KOKKOS_FUNCTION std::int64_t sum_of_powers(int n) {
  std::int64_t sums[Power + 1] = {};
  thalweg::unroll<4>(1, n + 1, [&](int i) {
    std::int64_t term = 1;
    thalweg::unroll<Power + 1>([&](auto power) {
      sums[power] += term;
      if constexpr (power < Power) term *= i;
    });
  });
  return sums[Power];
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);

  // Nicomachus: the sum of the first n cubes is the square of the sum of the first n numbers.
  int failures = 0;
  Kokkos::parallel_reduce(
      "nicomachus", Kokkos::RangePolicy<Exec>(0, 1000),
      KOKKOS_LAMBDA(int n, int& count) {
        std::int64_t sum = 0;
        THALWEG_UNROLL(8)
        for (int i = 1; i <= n; ++i) sum += i;
        if (sum_of_powers<3>(n) != sum * sum) ++count;
      },
      failures);
  std::cout << failures << " failures\n";
  return failures == 0 ? 0 : 1;
}
