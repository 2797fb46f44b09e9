#include <thalweg/core/detail/occupancy.hpp>

#include "support/catch.hpp"

TEST_CASE("A kernel asks for no more teams than a multiprocessor's shared memory holds", "[core]") {
  using thalweg::detail::teams_that_fit;
  constexpr int kibibyte = 1024;
  // Kokkos counts 8 bytes a thread and 16 more beside a team's own 45 KiB: 47 KiB in all.
  CHECK(teams_that_fit(4, 256, 45 * kibibyte, 228 * kibibyte) == 4);
  CHECK(teams_that_fit(4, 256, 45 * kibibyte, 164 * kibibyte) == 3);
  CHECK(teams_that_fit(4, 256, 45 * kibibyte, 64 * kibibyte) == 1);
  CHECK(teams_that_fit(2, 256, 30 * kibibyte, 64 * kibibyte) == 1);
  CHECK(teams_that_fit(10, 64, 0, 64 * kibibyte) == 10);
}
