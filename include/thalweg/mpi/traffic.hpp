#pragma once

#include <cstdint>

namespace thalweg::mpi {

/// One rank's communication.
struct Traffic {
  /// Each exchange with all its neighbours, message up or down the tree of ranks, and collective operation.
  std::int64_t rounds = 0;
  /// Collective operations count the rank's own contribution.
  std::int64_t bytes_sent = 0;
  std::int64_t bytes_received = 0;
};

}  // namespace thalweg::mpi
