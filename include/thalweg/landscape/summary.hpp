#pragma once

namespace thalweg::landscape {

/// A landscape after a step. No figure depends on the number of threads.
struct Summary {
  double lowest = 0;
  double highest = 0;
  double mean_height = 0;  ///< weighted by area
  // Volumes per unit of time in that step. The first is the sum of the other two, to rounding.
  double eroded = 0;
  double deposited = 0;
  double exported = 0;
  double sediment = 0;  ///< the volume that lies on the land now
  /// The mean speed at which the heights changed, up or down, over that of the uplift. It is 0 at a steady state.
  double imbalance = 0;
};

}  // namespace thalweg::landscape
