#pragma once

// Finds each gauge its cell. Every process knows all the gauges.

#include "commands/steps/routed.hpp"
#include "files/vectors/gauges.hpp"

namespace terrain {

struct Placed {
  Gauge const& gauge;
  Cell outlet;
  bool is_lake_outlet = false;  ///< whether it has moved there from within a filled depression
  double moved_metres = 0;
  double area = 0;  ///< that drains to it, in square metres
};

template <class Items>
std::vector<Cell> outlets_of(Items const& all) {
  std::vector<Cell> cells(all.size());
  std::ranges::transform(all, cells.begin(), &Placed::outlet);
  return cells;
}

/// How far an area is from the gauge's reported one.
inline double mismatch(double area, Gauge const& gauge) { return std::abs(std::log(area / gauge.reported_area)); }

/// Moves the gauges that are off the grid or on nodata to `skipped`, if that is allowed, and otherwise fails.
void set_aside(Gauges& gauges, GaugeArguments const& arguments, Directions const& directions, Grid const& grid);

/// Snaps the gauges as asked, and gives one in a filled depression that lake's catchment, which may turn the lake's
/// directions. Warns of the places that look wrong. It frees `routed.filled`.
std::vector<Placed> place_gauges(std::vector<Gauge> const& gauges, Routed& routed, Arguments const& arguments,
                                 Grid const& grid, Ground const& ground, Report& report);

/// Warns of the first few gauges for which a `complaint` `holds`, and counts the rest.
template <class Items, class Holds, class Complaint>
void warn_of(Items const& items, Report& report, Holds const& holds, Complaint const& complaint) {
  constexpr std::int64_t most = 5;
  std::int64_t count = 0;
  for (auto const& item : items) {
    if (holds(item) && ++count <= most) report.warn(item.gauge.title(), " ", complaint(item));
  }
  if (count > most) report.warn("the same holds for ", count_of(count - most, "more gauge"));
}

}  // namespace terrain
