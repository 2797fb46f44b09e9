#pragma once

#include <thalweg/layers/gauge.hpp>
#include <vector>

#include "base/raster.hpp"
#include "place/ground.hpp"

namespace terrain {

/// Every process passes all the gauges, and gets all their cells.
std::vector<Cell> snap_gauges(Raster<double> const& areas, Ground const& ground,
                              std::vector<thalweg::flow::Gauge> const& gauges, thalweg::flow::SnapReach const& reach);

}  // namespace terrain
