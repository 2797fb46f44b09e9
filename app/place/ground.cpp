#include "place/ground.hpp"

#include <ogr_spatialref.h>

#include <algorithm>
#include <numbers>
#include <thalweg/flow/geographic.hpp>

namespace terrain {
namespace {

namespace flow = thalweg::flow;

/// Measures on the ellipsoid of a CRS.
class Globe {
 public:
  explicit Globe(OGRSpatialReference const& crs)
      : degrees_per_unit_(crs.GetAngularUnits() * 180 / std::numbers::pi),
        ellipsoid_{crs.GetSemiMajor(), 1 - crs.GetSemiMinor() / crs.GetSemiMajor()} {
    // The degree's own factor is kept to 15 digits.
    if (std::abs(degrees_per_unit_ - 1) < 1e-12) degrees_per_unit_ = 1;
  }

  /// The arguments are in the CRS's angular unit.
  [[nodiscard]] std::vector<Metres> cells(std::int64_t rows, double north, double width, double height) const {
    std::vector<Metres> sizes;
    flow::CellSize const degrees{width * degrees_per_unit_, height * degrees_per_unit_};
    for (auto const size : flow::geographic_cell_sizes(rows, north * degrees_per_unit_, degrees, ellipsoid_)) {
      sizes.push_back({size.dx, size.dy});
    }
    return sizes;
  }

  [[nodiscard]] double full_turn() const { return 360 / degrees_per_unit_; }

 private:
  double degrees_per_unit_;
  flow::Ellipsoid ellipsoid_;
};

bool is_mercator(OGRSpatialReference const& crs) {
  char const* const method = crs.GetAttrValue("PROJECTION");
  return method != nullptr && (STARTS_WITH_CI(method, "Mercator_") || STARTS_WITH_CI(method, "Popular_Visualisation"));
}

/// Mercator's rows are parallels, and its cells are twice their ground size at 60 degrees.
Ground measure_mercator(Grid const& grid) {
  Converter const unproject(grid.crs, longitude_and_latitude_of(grid.crs));
  auto const corner = [&](std::int64_t row, double column = 0) {
    return unproject(grid.point_at(static_cast<double>(row), column));
  };
  Globe const globe(*grid.crs);
  double const width = std::abs(std::remainder(corner(0, 1).x - corner(0).x, globe.full_turn()));
  std::vector<Metres> sizes;
  sizes.reserve(grid.rows);
  for (std::int64_t row = 0; row < grid.rows; ++row) {
    sizes.push_back(globe.cells(1, corner(row).y, width, corner(row).y - corner(row + 1).y).front());
  }
  return {sizes};
}

/// Each row takes the size of its middle cell, or of the nearest row's that is on the map.
std::vector<Metres> sizes_of_rows(Grid const& grid, Distortion const& distortion, CellShape shape) {
  std::vector<Metres> sizes(grid.rows);
  for (std::int64_t row = 0; row < grid.rows; ++row) {
    if (CellShape const own = distortion.shape_of({row, grid.columns / 2}); own.area > 0) shape = own;
    sizes[row] = {shape.dx, shape.dy};
  }
  return sizes;
}

Ground measure_projected(Grid const& grid, Metres on_map) {
  auto const distortion = std::make_shared<Distortion const>(grid);
  std::vector<Distortion::Node> nodes = distortion->nodes();
  std::erase_if(nodes, [](auto const& node) { return !(node.shape.area > 0); });
  if (nodes.empty()) throw std::invalid_argument("it lies off the map");
  auto const is_true = [&](auto const& node) {
    return error_of({on_map.dx, on_map.dy}, node.shape) <= ground_tolerance;
  };
  if (std::ranges::all_of(nodes, is_true)) return {{on_map}};

  Ground ground{sizes_of_rows(grid, *distortion, nodes.front().shape), distortion};
  for (auto const& [cell, shape] : nodes) {
    CellShape const of_row{ground.sizes[cell.row].dx, ground.sizes[cell.row].dy};
    auto const [least, greatest] = length_ratios(of_row, shape);
    ground.error_of_rows = std::max(ground.error_of_rows, error_of(of_row, shape));
    ground.bends_directions |= greatest / least > 1 + ground_tolerance;
  }
  return ground;
}

Ground measure(Grid const& grid) {
  if (!grid.is_located) return {};
  if (grid.crs && grid.crs->IsGeographic() != 0) {
    return {Globe(*grid.crs).cells(grid.rows, grid.point_at(0, 0).y, grid.cell_width(), grid.cell_height())};
  }
  double const metres = grid.crs ? grid.crs->GetLinearUnits() : 1;
  Metres const on_map{grid.cell_width() * metres, grid.cell_height() * metres};
  if (!grid.crs || grid.crs->IsProjected() == 0) return {{on_map}};
  return is_mercator(*grid.crs) ? measure_mercator(grid) : measure_projected(grid, on_map);
}

}  // namespace

void require_even_rows(Ground const& ground, Grid const& grid, std::string const& name, char const* user) {
  if (ground.error_of_rows <= ground_tolerance) return;
  fail("in ", grid.crs_name(), ", the cells of ", name, " are sheared or differ along a row by ",
       rounded(100 * ground.error_of_rows, 2), "%, which ", user,
       " cannot follow; gdalwarp can move it to UTM or degrees");
}

bool may_be_degrees(Grid const& grid) {
  Point const first = grid.centre_of({0, 0});
  Point const last = grid.centre_of({grid.rows - 1, grid.columns - 1});
  if (grid.crs || !grid.is_located || first.x < -360 || last.x > 360.1 || first.y > 90.1 || last.y < -90.1)
    return false;
  double const side = std::max(grid.cell_width(), grid.cell_height());
  // Half-metre cells that are counted from a corner are a local survey's.
  bool const starts_at_zero = std::abs(first.x) < side && std::min(std::abs(first.y), std::abs(last.y)) < side;
  bool const spans_globe = std::abs(last.x - first.x - 360) < 1.01 * grid.cell_width() && first.y > 0 && last.y < 0;
  return side < (starts_at_zero ? 0.5 : 1) || spans_globe;
}

Ground ground_of(Grid const& grid, std::string const& name, Report& report) {
  if (!grid.is_located && is_on_globe(grid.crs) && grid.crs->IsGeographic() != 0) {
    fail(name, " is in degrees but has no origin or cell size; give it a grid with gdal_edit -a_ullr");
  }
  if (!grid.is_located) {
    report.warn(name, " has no origin or cell size; its first row is taken as north and its cells as 1 m");
  }
  Ground ground;
  try {
    ground = measure(grid);
  } catch (std::invalid_argument const&) {
    fail(name, " does not fit on the globe in ", grid.crs_name(), ": its first cell is ",
         grid.place_of(grid.turned({0, 0})), " and its cells are ", grid.cell_width(), " x ", grid.cell_height(),
         "; --crs gives it another CRS");
  }
  ground.wrap = grid.wrap;
  Metres const middle = ground.cell_in_row(grid.rows / 2);
  if (!std::isnormal(static_cast<float>(middle.dx)) || !std::isnormal(static_cast<float>(middle.dy))) {
    fail(name, " has a cell size of ", middle.dx, " x ", middle.dy, " m, which no terrain has");
  }
  report.say("Cell size", rounded(middle.dx, 4), " x ", rounded(middle.dy, 4), " m",
             ground.is_uniform() ? "" : " in the middle row");
  report.record("cell_size_m/dx", middle.dx);
  report.record("cell_size_m/dy", middle.dy);
  return ground;
}

}  // namespace terrain
