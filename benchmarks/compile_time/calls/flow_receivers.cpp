#include <thalweg/flow.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<float**> const& heights,
          Kokkos::View<std::int8_t**> const& directions) {
  thalweg::flow::receivers(exec, heights, directions);
}
