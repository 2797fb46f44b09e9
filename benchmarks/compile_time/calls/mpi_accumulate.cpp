#include <thalweg/mpi.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, thalweg::mpi::Domain const& domain,
          Kokkos::View<std::int8_t**> const& directions, Kokkos::View<std::uint32_t**> const& totals) {
  thalweg::mpi::accumulate(exec, domain, directions, totals);
}
