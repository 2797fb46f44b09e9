#include <thalweg/flow.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<std::int8_t**> const& directions,
          Kokkos::View<std::uint32_t**> const& totals) {
  thalweg::flow::accumulate(exec, directions, totals);
}
