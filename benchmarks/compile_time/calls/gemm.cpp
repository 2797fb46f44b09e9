#include <thalweg/gemm.hpp>

using Matrix = Kokkos::View<double**>;

void call(Kokkos::DefaultExecutionSpace const& exec, Matrix const& a, Matrix const& b, Matrix const& c) {
  thalweg::gemm(exec, 1.0, a, b, 0.0, c);
}
