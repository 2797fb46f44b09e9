#pragma once

// What can be done about depressions other than to fill them. Depths and volumes are in stored values.

#include <thalweg/layers/lake.hpp>
#include <vector>

#include "compute/kernels.hpp"

namespace terrain {

using thalweg::flow::Lake;

inline constexpr int breach_scratch_per_cell = 22;
inline constexpr int lakes_bytes_per_cell = 8 + 5 + 11;  ///< the labels, scratch, and the list on rough ground

Values burned(Values const& heights, Lines const& lines, Ground const& ground);

/// `reach` is in metres.
Values breached(Values const& heights, double reach, double depth, Ground const& ground, Outlets const& outlets);

/// As `flow::lakes` gives them.
struct LakeTree {
  std::vector<Lake> all;
  Labels catchments;
  Labels labels;
};

LakeTree find_lakes(Values const& heights, Ground const& ground, Outlets const& outlets);

/// Those of the depressions that are at least so deep.
std::vector<Cell> deep_pits(Values const& heights, double least_depth, Ground const& ground, Outlets const& outlets);

/// Replaces the runoff on each cell by the depth of the water that comes to rest there.
thalweg::flow::WaterBalance settle(Values const& heights, LakeTree const& tree, Raster<double>& water,
                                   Ground const& ground);

}  // namespace terrain
