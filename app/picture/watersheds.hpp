#pragma once

#include "base/strips/sketch.hpp"
#include "picture/map.hpp"

namespace terrain {

/// Outlines and tints each gauge's own cells, and fades all others.
void paint_watersheds(Map& map, Sketch<std::int32_t> const& labels);

struct Marker {
  Cell cell;
  std::string name;
};

/// Marks each gauge, with its number and name if they are few.
void paint_gauges(Map& map, std::vector<Marker> const& gauges);

}  // namespace terrain
