#pragma once

// The flow kernels on a grid that does not fit in their memory: it is cut into strips, which take turns there. The
// rasters may be in scratch files.

#include "compute/kernels.hpp"

namespace terrain {

/// A strip of fewer rows would be nearly all rim.
inline int most_parts(Grid const& grid) { return static_cast<int>(std::max<std::int64_t>(1, grid.rows / 16)); }

/// The workspace of the flow calls on so many rows of a grid.
double flow_scratch_bytes(std::int64_t rows, Grid const& grid, int height_bytes);

/// What so many parts take.
struct PartBytes {
  PartBytes(Grid const& grid, int parts, int height_bytes);

  double for_kernels;  ///< one part's grids and workspace
  double on_host;      ///< all the rims, and the above unless the kernels run on a GPU
  double put_aside;    ///< all the workspaces, which are stored
};

/// The fewest parts that the kernels can take, by their limits and the free memory of a GPU.
int fewest_parts(Grid const& grid, int height_bytes);

Filled fill_in_turn(Parts const& plan, Grid const& grid, Values const& heights, Outlets const& outlets);
Directions route_in_turn(Parts const& plan, Grid const& grid, Ground const& ground, Values const& filled,
                         Outlets const& outlets);
Raster<std::uint32_t> count_in_turn(Parts const& plan, Grid const& grid, Directions const& directions);
/// Replaces the weights by their sums.
void sum_in_turn(Parts const& plan, Grid const& grid, Directions const& directions, Raster<double>& weights);

}  // namespace terrain
