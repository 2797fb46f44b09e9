#include <thalweg/mpi.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, thalweg::mpi::Domain const& domain,
          Kokkos::View<float**> const& heights, Kokkos::View<std::int8_t**> const& directions) {
  thalweg::mpi::route(exec, domain, heights, directions);
}
