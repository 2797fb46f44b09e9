#include <thalweg/section.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<double***> const& to,
          Kokkos::View<double***, Kokkos::HostSpace> const& from, thalweg::Slice slice) {
  thalweg::update(exec, to, from, slice, slice, slice);
}
