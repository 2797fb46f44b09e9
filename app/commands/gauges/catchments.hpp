#pragma once

#include <vector>

#include "commands/gauges/placing.hpp"
#include "compute/outlines.hpp"

namespace terrain {

/// What adds up over cells. The sums are weighted by area.
struct Survey {
  std::int64_t cells = 0;
  bool touches_edge = false;
  Point sum_of_places{};  ///< in the grid's CRS, on the outlet's side of an edge that wraps
  double area_with_heights = 0;
  double sum_of_heights = 0;  ///< in stored values, as are the next two
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
  double sum_of_slopes = 0;
  Cell farthest{};                   ///< along the flow
  double length_from_farthest = -1;  ///< to its path's end

  Survey& operator+=(Survey const& more);
};

/// All that drains to a gauge, the catchments of the gauges upstream included.
struct Catchment : Placed {
  double own_area = 0;                  ///< of the cells that pass no other gauge first
  int next_gauge = 0;                   ///< downstream; 0 for none
  int owner = 0;                        ///< the first gauge in its cell
  std::vector<std::int32_t> sharers{};  ///< of an owner: the later gauges in its cell
  double weight = 0;
  double longest_path = 0;  ///< in metres, from `whole.farthest`
  Survey whole{};
};

struct Catchments {
  std::vector<Catchment> all;
  Labels labels;
  Nesting nesting;  ///< of the owners
};

/// Finds and measures the catchments, and warns of those that look wrong. It frees the DEM's values.
Catchments delineate(std::vector<Placed> const& gauges, Routed& routed, Arguments const& arguments,
                     Inputs const& inputs, Ground const& ground, Report& report);

}  // namespace terrain
