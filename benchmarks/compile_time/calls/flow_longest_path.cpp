#include <thalweg/flow.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<std::int8_t**> const& directions,
          Kokkos::View<double**> const& lengths) {
  thalweg::flow::longest_path(exec, directions, lengths);
}
