#include <Kokkos_Core.hpp>
#include <thalweg/unroll.hpp>

void call(Kokkos::View<double*> const& values) {
  thalweg::unroll<4>(0, values.extent_int(0), [&](int i) { values(i) *= 2; });
}
