#include <thalweg/flow.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<std::int8_t**> const& directions,
          Kokkos::View<bool**> const& streams, Kokkos::View<int**> const& labels) {
  thalweg::flow::links(exec, directions, streams, labels);
}
