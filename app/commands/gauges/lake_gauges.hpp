#pragma once

#include "commands/gauges/placing.hpp"

namespace terrain {

/// Moves each gauge that lies in a filled depression, off its river, to that lake's outlet, and leads all of the lake
/// there. True if that has turned any direction. It frees `routed.filled`.
bool move_to_lake_outlets(std::vector<Placed>& all, Heights const& dem, Routed& routed, double least_area);

}  // namespace terrain
