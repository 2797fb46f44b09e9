// The functors take the indices of a caller's policy, which may be too narrow for an offset in the View.

#include <sys/mman.h>

#include <cstdint>
#include <memory>
#include <thalweg/bits.hpp>
#include <thalweg/flow/receivers.hpp>
#include <thalweg/gemm/small.hpp>

#include "support/catch.hpp"

namespace {

using Bytes = Kokkos::View<std::int8_t**, Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
constexpr std::size_t side = 70'000;
constexpr unsigned far_row = side - 2;

/// A grid of more than 2^32 zeros, of which only the pages that are touched take memory.
struct SparseGrid {
  struct Unmap {
    void operator()(void* pages) const { munmap(pages, side * side); }
  };

  std::unique_ptr<void, Unmap> memory{
      mmap(nullptr, side* side, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)};
  Bytes view{static_cast<std::int8_t*>(memory.get()), side, side};

  SparseGrid() { REQUIRE(memory.get() != MAP_FAILED); }

  [[nodiscard]] std::int8_t& at(std::size_t row, std::size_t column) const { return view.data()[row * side + column]; }
};

}  // namespace

TEST_CASE("bits::Apply reaches past 2^32 elements with 32-bit indices", "[core]") {
  SparseGrid const words;
  words.at(far_row, 1) = 5;
  thalweg::bits::Apply(thalweg::bits::Not(), words.view, words.view)(far_row, 1U);
  CHECK(words.at(far_row, 1) == -6);
}

TEST_CASE("flow::Receivers reaches past 2^32 cells with 32-bit indices", "[core]") {
  SparseGrid const heights;
  SparseGrid const directions;
  heights.at(far_row, 101) = -1;
  thalweg::flow::Receivers(heights.view, directions.view)(far_row, 100U);
  CHECK(directions.at(far_row, 100) == 4);
}

TEST_CASE("small_gemm reaches rows that are 2^32 elements apart", "[core]") {
  SparseGrid const batch;
  constexpr std::size_t rows_apart = 34'000;
  Kokkos::View<std::int8_t**, Kokkos::LayoutStride, Kokkos::HostSpace> const c(
      batch.view.data(), Kokkos::LayoutStride(3, rows_apart * side, 1, 1));
  std::int8_t const a[3][1] = {{1}, {2}, {3}};
  std::int8_t const b[1][1] = {{7}};
  thalweg::small_gemm<3, 1, 1>(1, a, b, 0, c);
  CHECK(batch.at(rows_apart, 0) == 14);
  CHECK(batch.at(2 * rows_apart, 0) == 21);
}
