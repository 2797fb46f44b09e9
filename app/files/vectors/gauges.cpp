#include "files/vectors/gauges.hpp"

#include <ogr_spatialref.h>

#include "files/vectors/reported_areas.hpp"

namespace terrain {
namespace {

/// Finds the cells of points in one CRS; null stands for the DEM's.
class Locator {
 public:
  Locator(Grid const& grid, std::string const& dem, Crs const& crs, bool skips, Report& report)
      : dem_(dem), grid_(grid), skips_(skips) {
    if (!is_on_globe(crs)) return;
    if (!is_on_globe(grid_.crs)) {
      report.warn(dem, " has no CRS, so it is taken to have that of the gauges; --crs gives it another");
    } else if (!lies_alike_in(grid_, crs) && !convert_.emplace(crs, grid_.crs)) {
      fail("cannot convert the gauges to ", grid_.crs_name(), "; check --gauge-crs");
    }
  }

  void add(NamedPoint given, std::vector<Gauge>& gauges) const {
    Gauge gauge{
        static_cast<int>(gauges.size()) + 1, std::move(given.name), on_grid(given.point), {}, std::move(given.fields)};
    auto const cell = grid_.cell_at(gauge.given);
    if (!cell && skips_) gauge.skipped_for = "outside the grid";
    if (!cell && !skips_) {
      bool const is_swapped = grid_.cell_at(on_grid({given.point.y, given.point.x})).has_value();
      fail(gauge.title(), " at x ", given.point.x, ", y ", given.point.y, " is outside ", dem_, ", which covers ",
           extent_of(grid_), " in ", grid_.crs_name(),
           is_swapped ? "; it would be inside with x and y swapped"
                      : "; if the gauge is in another CRS, add --gauge-crs",
           "; --skip-outside leaves it out");
    }
    gauge.cell = cell.value_or(Cell{});
    gauges.push_back(std::move(gauge));
  }

 private:
  /// NaN if the point has no place in the DEM's CRS.
  [[nodiscard]] Point on_grid(Point point) const {
    if (convert_) point = (*convert_)(point);
    if (grid_.crs && grid_.crs->IsGeographic() != 0 && !grid_.cell_at(point)) {  // longitudes may run from 0 to 360
      point.x += point.x < grid_.point_at(0, 0).x ? 360 : -360;
    }
    return point;
  }

  std::string const& dem_;
  Grid const& grid_;
  bool skips_;
  std::optional<Converter> convert_;
};

}  // namespace

std::optional<Snap> parse_snap(std::string const& words) {
  std::string const lower = lower_case(words);
  std::size_t const letters = lower.ends_with("km") ? 2 : lower.ends_with('m') ? 1 : 0;
  double const number = number_in(trimmed(lower.substr(0, lower.size() - letters)), Comma::is_refused).value_or(-1);
  if (!(number >= 0 && std::isfinite(number)) || (letters == 0 && number != std::floor(number))) return {};
  if (letters > 0) return Snap{.metres = letters == 2 ? 1000 * number : number};
  return Snap{.cells = static_cast<int>(std::min<double>(number, std::numeric_limits<int>::max()))};
}

Gauges read_gauges(GaugeArguments const& arguments, Grid const& grid, std::string const& dem, Report& report) {
  Crs const declared = arguments.crs ? parse_crs(*arguments.crs, "--gauge-crs") : nullptr;
  Gauges gauges;
  if (!arguments.places.empty()) {
    Locator const locator(grid, dem, declared, arguments.skips_outside, report);
    for (auto const& place : arguments.places) {
      if (auto const point = parse_point(place)) locator.add({"", *point}, gauges.all);
    }
  }
  if (arguments.file) {
    PointFile file = read_points(*arguments.file, arguments.layer, "--layer",
                                 declared ? declared->IsGeographic() != 0 : is_on_globe(grid.crs));
    Crs const crs = declared ? declared : crs_of(file, grid.crs, "Gauges", report);
    Locator const locator(grid, dem, crs, arguments.skips_outside, report);
    gauges.all.reserve(gauges.all.size() + file.points.size());
    for (NamedPoint& point : file.points) locator.add(std::move(point), gauges.all);
    gauges.headings = file.headings;
    gauges.files = file.files;
    read_reported_areas(gauges, arguments, report);
  }
  return gauges;
}

}  // namespace terrain
