#pragma once

// How a cell shares its flow among its strictly lower neighbours.

#include <concepts>

namespace thalweg::flow {

/// In proportion to slope^exponent. At 0 the shares are equal, and a large exponent comes close to D8.
struct Freeman {
  double exponent = 1.1;
};

/// In proportion to slope times contour width: half the side that a straight step crosses, or a quarter of a diagonal.
struct Quinn {};

/// Between the two neighbours on the steepest of eight triangular facets, by the angle of its fall.
struct DInfinity {};

template <class T>
concept SpreadRule = std::same_as<T, Freeman> || std::same_as<T, Quinn> || std::same_as<T, DInfinity>;

}  // namespace thalweg::flow
