#pragma once

#include <thalweg/flow.hpp>
#include <thalweg/mpi.hpp>

#include "base/strips/borrowing.hpp"
#include "compute/device.hpp"
#include "mpi/together.hpp"

namespace terrain {

namespace spanning = thalweg::mpi;

/// A run has one grid. Its domain stays to the end, as a rank that fails must not free a communicator by itself.
inline spanning::Domain const& domain_of(Extent const& whole) {
  Strip const strip = strip_of(whole.rows());
  static spanning::Domain const domain(MPI_COMM_WORLD, {whole.rows(), whole.columns()},
                                       {strip.top, 0, strip.rows, whole.columns()});
  return domain;
}

/// Calls `call(where...)` with the first arguments that the calls of namespace `spanning` take in this program. It must
/// throw on all ranks or none, so its Views are made beforehand.
template <class Call>
auto on_grid(Extent const& own, Call const& call) {
  Extent const whole = whole_of(own);
  return together([&] { return call(Exec(), domain_of(whole)); });
}

}  // namespace terrain
