#pragma once

#include "commands/steps/drainage.hpp"

namespace terrain {

/// How `route` fits its grid into memory.
struct RoutePlan {
  int parts = 1;          ///< with more, the grids are in scratch files
  double grid_bytes = 0;  ///< of memory, as `within_memory` takes them
  double disk_bytes = 0;
};

/// One piece if that fits, and otherwise the fewest parts that do. Fails if --memory is too little for any, or if a
/// flag rules them out.
RoutePlan plan_route(Arguments const& arguments, Inputs const& inputs);

}  // namespace terrain
