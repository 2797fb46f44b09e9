#pragma once

// Accumulation in which a cell does not pass all of its flow to one neighbour. Heights are `as_reals`.

#include <string>

#include "compute/kernels.hpp"

namespace terrain {

/// As --flow and --exponent give it.
struct FlowRule {
  std::string name = "d8";
  double exponent = 1.1;

  [[nodiscard]] bool spreads() const { return name != "d8"; }
};

inline constexpr int spread_scratch_per_cell = 15;
inline constexpr int losses_bytes_per_cell = 8 + 40;  ///< the shares, and the network while it is built

/// Each cell's weight plus its shares of its donors' totals.
Raster<double> spread(FlowRule const& rule, Values const& filled, Directions const& directions, Outlets const& outlets,
                      Raster<double> weights, Grid const& grid, Ground const& ground);

/// D-infinity's, in radians anticlockwise from east.
Raster<float> flow_angles(Values const& filled, Directions const& directions, Outlets const& outlets, Grid const& grid,
                          Ground const& ground);

/// Each cell's weight plus its donors' totals, each times the share that the donor keeps.
Raster<double> sum_with_losses(Directions const& directions, Raster<double> weights, Raster<double> const& kept,
                               Grid const& grid);

}  // namespace terrain
