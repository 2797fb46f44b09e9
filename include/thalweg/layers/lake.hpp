#pragma once

#include <cstdint>

#include "../flow/directions.hpp"

namespace thalweg::flow {

/// A depression, filled to where it spills. Lakes are numbered from 1, so lake i is element i - 1 of their list, and 0
/// is none. First come those around one pit, row by row, and then each that two make when they merge, after both.
struct Lake {
  double level = 0;              ///< at which it spills; infinite if it can reach no outlet
  double depth = 0;              ///< from there to its pit
  double area = 0;               ///< of the cells below its level
  double volume = 0;             ///< the lakes within it included
  double catchment = 0;          ///< the area that drains to its pits, without what other lakes spill
  Cell pit{};                    ///< its lowest cell
  Cell spill{-1, -1};            ///< the cell over which it spills
  std::int32_t parent = 0;       ///< the lake that it merges into, once it and its sibling are full
  std::int32_t spills_into = 0;  ///< the lake around the pit that its overflow runs to, or 0 for an outlet
};

/// Volumes, of which the first is the sum of the others.
struct WaterBalance {
  double fallen = 0;
  double stored = 0;
  double left = 0;
};

}  // namespace thalweg::flow
