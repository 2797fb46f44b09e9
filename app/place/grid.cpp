#include "place/grid.hpp"

#include <ogr_spatialref.h>

#include <algorithm>

#include "base/gdal.hpp"
#include "base/text.hpp"

namespace terrain {
namespace {

/// Headers hold rounded numbers, so places this close, in cells, are the same.
constexpr double negligible_shift = 0.01;

bool is_same_place(Point one, Point other, Grid const& grid) {
  return std::abs(one.x - other.x) <= negligible_shift * grid.cell_width() &&
         std::abs(one.y - other.y) <= negligible_shift * grid.cell_height();
}

void require_upright_cells(Grid const& grid, std::string const& name) {
  auto const& transform = grid.transform;
  if (!std::ranges::all_of(transform, [](double term) { return std::isfinite(term); })) {
    fail(name, " has an origin or a cell size that is not a finite number");
  }
  if (std::abs(transform[2]) * static_cast<double>(grid.rows) > negligible_shift * grid.cell_width() ||
      std::abs(transform[4]) * static_cast<double>(grid.columns) > negligible_shift * grid.cell_height()) {
    fail(name, " is rotated or sheared; resample it to a north-up grid, for instance with gdalwarp");
  }
  if (grid.cell_width() == 0 || grid.cell_height() == 0) {
    fail(name, " has a cell size of zero (", grid.cell_width(), " x ", grid.cell_height(), ")");
  }
}

}  // namespace

Point Grid::point_at(double row, double column) const {
  if (is_south_up()) row = static_cast<double>(rows) - row;
  if (is_east_first()) column = static_cast<double>(columns) - column;
  return {transform[0] + column * transform[1], transform[3] + row * transform[5]};
}

Point Grid::centre_of(Cell cell) const {
  return point_at(static_cast<double>(cell.row) + 0.5, static_cast<double>(cell.column) + 0.5);
}

Cell Grid::nearest_cell(Point point) const {
  auto const index = [](double place, std::int64_t count) {
    return static_cast<std::int64_t>(std::clamp(place, 0.0, static_cast<double>(count - 1)));
  };
  return turned(
      {index((point.y - transform[3]) / transform[5], rows), index((point.x - transform[0]) / transform[1], columns)});
}

std::optional<Cell> Grid::cell_at(Point point) const {
  double const column = (point.x - transform[0]) / transform[1];
  double const row = (point.y - transform[3]) / transform[5];
  if (!(row >= 0 && row <= static_cast<double>(rows) && column >= 0 && column <= static_cast<double>(columns)))
    return {};
  return turned(
      {std::min(static_cast<std::int64_t>(row), rows - 1), std::min(static_cast<std::int64_t>(column), columns - 1)});
}

Cell Grid::turned(Cell cell) const {
  return {is_south_up() ? rows - 1 - cell.row : cell.row, is_east_first() ? columns - 1 - cell.column : cell.column};
}

std::string Grid::place_of(Cell cell) const {
  Cell const in_file = turned(cell);
  Point const centre = centre_of(cell);
  return text("row ", in_file.row, ", column ", in_file.column,
              is_located ? text(" (x ", centre.x, ", y ", centre.y, ")") : "");
}

std::string Grid::size_text() const { return count_of(rows, "row") + " by " + count_of(columns, "column"); }

std::string Grid::crs_name() const {
  if (!crs) return "no CRS";
  return crs->GetName() != nullptr ? crs->GetName() : "an unnamed CRS";
}

Grid grid_of(GDALDatasetH dataset, std::string const& name) {
  Grid grid;
  grid.rows = GDALGetRasterYSize(dataset);
  grid.columns = GDALGetRasterXSize(dataset);
  if (std::array<double, 6> transform{}; GDALGetGeoTransform(dataset, transform.data()) == CE_None) {
    grid.transform = transform;
    grid.is_located = true;
    require_upright_cells(grid, name);
  } else if (GDALGetGCPCount(dataset) > 0) {  // as GDAL also presents a GeoTIFF whose pixel scale is zero
    fail(name, " has a cell size of zero, or only control points; give it a grid with gdal_edit or gdalwarp");
  }
  grid.crs = crs_from(OGRSpatialReference::FromHandle(GDALGetSpatialRef(dataset)));
  grid.holds_points = EQUAL(item_of(dataset, GDALMD_AREA_OR_POINT).c_str(), GDALMD_AOP_POINT);
  return grid;
}

bool lies_alike_in(Grid const& grid, Crs const& other) {
  if (!is_on_globe(grid.crs) || !is_on_globe(other)) {
    return grid.crs->IsGeographic() == other->IsGeographic() &&
           std::abs(grid.crs->GetLinearUnits() / other->GetLinearUnits() - 1) < 1e-9;
  }
  if (grid.crs->IsSame(other.get()) != 0) return true;
  Converter const convert(grid.crs, other);
  double const full_turn = other->IsGeographic() != 0 ? 360 : std::numeric_limits<double>::infinity();
  bool any_stays = false;
  for (double const south : {0.0, 0.5, 1.0}) {
    for (double const east : {0.0, 0.5, 1.0}) {
      Point const here =
          grid.point_at(south * static_cast<double>(grid.rows), east * static_cast<double>(grid.columns));
      Point const there = convert(here);
      if (std::isnan(there.x)) continue;  // a corner may be off the map
      if (!is_same_place({here.x + std::remainder(there.x - here.x, full_turn), there.y}, here, grid)) return false;
      any_stays = true;
    }
  }
  return any_stays;
}

std::string extent_of(Grid const& grid) {
  if (!grid.is_located) return "no known place";
  Point const first = grid.point_at(0, 0);
  Point const last = grid.point_at(static_cast<double>(grid.rows), static_cast<double>(grid.columns));
  return text("x ", first.x, " to ", last.x, " and y ", last.y, " to ", first.y);
}

std::string difference_between(Grid const& grid, Grid const& model) {
  if (grid.rows != model.rows || grid.columns != model.columns) {
    return text("it has ", grid.size_text(), ", not ", model.size_text());
  }
  if (grid.crs && model.crs && !lies_alike_in(model, grid.crs)) {
    return text("it is in ", grid.crs_name(), ", not ", model.crs_name());
  }
  for (Cell const corner : {Cell{0, 0}, Cell{grid.rows, grid.columns}}) {
    auto const row = static_cast<double>(corner.row);
    auto const column = static_cast<double>(corner.column);
    if (!is_same_place(grid.point_at(row, column), model.point_at(row, column), model)) {
      return text("it covers ", extent_of(grid), ", not ", extent_of(model));
    }
  }
  return {};
}

}  // namespace terrain
