#include <thalweg/flow.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<float**> const& heights,
          Kokkos::View<float**> const& filled) {
  thalweg::flow::fill(exec, heights, filled);
}
