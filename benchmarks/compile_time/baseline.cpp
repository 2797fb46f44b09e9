// What every Kokkos source pays. The cost of a call is its source's time less this one's.

#include <Kokkos_Core.hpp>
