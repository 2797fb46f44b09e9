#pragma once

#include "detail/group_work.hpp"

namespace thalweg::mpi {

/// Runs each rank's own `work()`, which must not communicate. If it throws on any rank, every rank throws the error of
/// the lowest such rank, as the calls of this module do.
template <class Work>
void collectively(MPI_Comm communicator, Work const& work) {
  Traffic uncounted;
  detail::GroupWork group(communicator, uncounted);
  group.attempt(work);
  group.settle();
}

}  // namespace thalweg::mpi
