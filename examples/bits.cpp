// Unpacks a field of bits from every word of a View, as Fortran's elemental intrinsics would.

#include <cstdint>
#include <exception>
#include <iostream>
#include <thalweg/bits.hpp>

namespace bits = thalweg::bits;
using Exec = Kokkos::DefaultExecutionSpace;

static_assert(bits::ishft(-4, -1) == 2147483646);

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Exec const exec;
  int const rows = 48;
  int const cols = 64;

  // Each word holds its row in bits 8 to 15, and its column in bits 0 to 7.
  Kokkos::View<std::int32_t**, Exec> const words("words", rows, cols);
  Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>> const cells(exec, {0, 0}, {rows, cols});
  Kokkos::parallel_for(
      "pack", cells, KOKKOS_LAMBDA(int row, int col) { words(row, col) = bits::ior(bits::shiftl(row, 8), col); });

  // Fortran: row_of = ibits(words, 8, 8)
  Kokkos::View<std::uint8_t**, Exec> const row_of("row_of", rows, cols);
  bits::apply(exec, bits::Ibits(), words, 8, 8, row_of);

  // Fortran: odd = btest(row_of, 0), here under a policy of our own
  Kokkos::View<bool**, Exec> const odd("odd", rows, cols);
  Kokkos::parallel_for("odd", cells, bits::Apply(bits::Btest(), row_of, 0, odd));

  int const always = bits::iall(exec, words, odd);
  int const ever = bits::iany(exec, words);
  std::cout << std::hex << "set in all odd rows: " << always << "\nset anywhere: " << ever << '\n';
  return always == 0x0100 && ever == 0x3f3f ? 0 : 1;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
