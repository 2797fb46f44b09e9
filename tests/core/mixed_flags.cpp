#include "kernel_names.hpp"
#include "support/catch.hpp"

TEST_CASE("Files share a SIMD kernel only if their flags give it the same registers", "[core]") {
  auto const own = thalweg::test::kernels_of_this_file();
  auto const plain = thalweg::test::kernels_without_cpu_flags();
  for (std::size_t i = 0; i < own.names.size(); ++i) {
    CHECK((own.names[i] == plain.names[i]) == (own.register_bytes == plain.register_bytes));
  }
}
