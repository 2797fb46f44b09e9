#include <thalweg/mpi.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, thalweg::mpi::Domain const& domain,
          Kokkos::View<float**> const& heights, Kokkos::View<float**> const& filled) {
  thalweg::mpi::fill(exec, domain, heights, filled);
}
