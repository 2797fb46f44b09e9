#include "commands/gauges/placing.hpp"

#include <algorithm>

#include "base/strips/borrowing.hpp"
#include "commands/gauges/lake_gauges.hpp"
#include "compute/layers.hpp"
#include "compute/snapping.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

/// A river with this many times a gauge's area, within so many cells, is probably where the gauge stands.
constexpr double much_larger = 10;
constexpr int just_beside = 3;
constexpr double tolerated_ratio = 1.25;  // between an area and the reported one

/// In cells, from the centre of `cell`.
Point offset_of(Point point, Cell cell, Grid const& grid) {
  Point const centre = grid.centre_of(cell);
  return {(point.x - centre.x) / grid.cell_width(), (centre.y - point.y) / grid.cell_height()};
}

std::vector<Cell> snapped(std::vector<Gauge> const& gauges, Snap snap, double least_area, Routed const& routed,
                          Grid const& grid, Ground const& ground) {
  constexpr double within_cell = 0.5 - 1e-6;
  std::vector<thalweg::flow::Gauge> places;
  for (Gauge const& gauge : gauges) {
    Point const offset = snap.metres > 0 ? offset_of(gauge.given, gauge.cell, grid) : Point{};
    places.push_back({static_cast<double>(gauge.cell.row) + 0.5 + std::clamp(offset.y, -within_cell, within_cell),
                      static_cast<double>(gauge.cell.column) + 0.5 + std::clamp(offset.x, -within_cell, within_cell),
                      gauge.reported_area});
  }
  thalweg::flow::SnapReach reach{.least_area = least_area};
  if (snap.metres > 0) {
    reach.distance = snap.metres;
  } else {
    reach.cells = snap.cells;
  }
  return snap_gauges(routed.areas, ground, places, reach);
}

void warn_of_larger_rivers(std::vector<Placed> const& all, Routed const& routed, Grid const& grid, Ground const& ground,
                           Report& report) {
  std::vector<thalweg::flow::Gauge> centres;
  centres.reserve(all.size());
  for (Placed const& placed : all)
    centres.push_back({static_cast<double>(placed.outlet.row) + 0.5, static_cast<double>(placed.outlet.column) + 0.5});
  std::vector<Cell> const rivers = snap_gauges(routed.areas, ground, centres, {.cells = just_beside});
  std::vector<double> const larger = values_at(routed.areas, rivers);
  auto const is_beside_river = [&](Placed const& placed) {
    return larger[placed.gauge.number - 1] >= much_larger * placed.area;
  };
  warn_of(all, report, is_beside_river, [&](Placed const& placed) {
    int const i = placed.gauge.number - 1;
    return text("drains ", area_text(placed.area), ", but a river of ", area_text(larger[i]), " passes ",
                grid.place_of(rivers[i]), "; --snap ", just_beside, " moves it there");
  });
}

}  // namespace

void set_aside(Gauges& gauges, GaugeArguments const& arguments, Directions const& directions, Grid const& grid) {
  std::vector<Cell> cells;
  for (Gauge const& gauge : gauges.all) {
    if (gauge.skipped_for.empty()) cells.push_back(gauge.cell);
  }
  std::vector<std::int8_t> const ways = values_at(directions, cells);
  auto way = ways.begin();
  for (Gauge& gauge : std::exchange(gauges.all, {})) {
    if (gauge.skipped_for.empty() && *way++ == no_data_direction) {
      if (!arguments.skips_outside) {
        fail(gauge.title(), " is on a cell without data, at ", grid.place_of(gauge.cell),
             "; --skip-outside leaves it out");
      }
      gauge.skipped_for = "on a cell without data";
    }
    if (gauge.skipped_for.empty()) gauge.number = static_cast<int>(gauges.all.size()) + 1;
    (gauge.skipped_for.empty() ? gauges.all : gauges.skipped).push_back(std::move(gauge));
  }
  if (gauges.all.empty()) {
    fail("no gauge is on the data, which covers ", extent_of(grid), " in ", grid.crs_name(),
         "; if the gauges are in another CRS, add --gauge-crs");
  }
}

std::vector<Placed> place_gauges(std::vector<Gauge> const& gauges, Routed& routed, Arguments const& arguments,
                                 Grid const& grid, Ground const& ground, Report& report) {
  Snap const snap = arguments.gauges.snap;
  double const least_area = least_area_of(arguments.min_area.value_or(0));
  std::vector<Cell> const cells = snapped(gauges, snap, least_area, routed, grid, ground);
  std::vector<Placed> all;
  all.reserve(gauges.size());
  for (Gauge const& gauge : gauges) all.push_back({gauge, cells[gauge.number - 1]});

  if (routed.dem && !arguments.directions && !arguments.gauges.stay_in_lakes &&
      move_to_lake_outlets(all, *routed.dem, routed, least_area)) {
    routed.areas = {};
    routed.areas = drainage_areas(routed.directions, grid, ground);
  }
  routed.filled = {};
  std::vector<double> const areas = values_at(routed.areas, outlets_of(all));
  for (Placed& placed : all) {
    placed.area = areas[placed.gauge.number - 1];
    Point const offset = offset_of(placed.gauge.given, nearest_image(placed.outlet, placed.gauge.cell, grid), grid);
    if (placed.outlet != placed.gauge.cell)
      placed.moved_metres = ground.shape_of(placed.outlet).length(offset.y, offset.x);
  }

  if (!snap) warn_of_larger_rivers(all, routed, grid, ground, report);
  auto const is_dry = [&](Placed const& placed) { return placed.area < least_area; };
  warn_of(all, report, is_dry, [&](Placed const& placed) {
    return text("has no river of ", arguments.min_area.value_or(0), " km² within ",
                snap.metres > 0 ? rounded(snap.metres) + " m" : count_of(snap.cells, "cell"),
                placed.is_lake_outlet ? "" : ", and has not moved");
  });
  auto const is_mismatched = [&](Placed const& placed) {
    return placed.gauge.reported_area > 0 && mismatch(placed.area, placed.gauge) > std::log(tolerated_ratio);
  };
  warn_of(all, report, is_mismatched, [&](Placed const& placed) {
    return text("drains ", area_text(placed.area), ", but its table reports ", area_text(placed.gauge.reported_area),
                "; check --snap and --area-unit");
  });
  return all;
}

}  // namespace terrain
