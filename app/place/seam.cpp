#include "place/seam.hpp"

#include <ogr_spatialref.h>

#include <algorithm>
#include <numbers>

#include "base/text.hpp"

namespace terrain {
namespace {

/// Whether so many columns come back to the same meridian, at the top, the middle and the foot.
bool closes_after(Grid const& grid, std::int64_t columns) {
  constexpr double tolerance = 0.25;  // of a cell; a header's rounding adds up over the whole row
  bool const is_projected = grid.crs->IsProjected() != 0;
  Crs const angles = is_projected ? longitude_and_latitude_of(grid.crs) : grid.crs;
  double const full_turn = 2 * std::numbers::pi / angles->GetAngularUnits();
  auto const count = static_cast<double>(columns);
  if (!is_projected) return std::abs(full_turn / grid.cell_width() - count) < tolerance;

  if (count * grid.cell_width() * grid.crs->GetLinearUnits() < grid.crs->GetSemiMajor()) return false;
  Converter const unproject(grid.crs, angles);
  auto const rows = static_cast<double>(grid.rows);
  return std::ranges::all_of(std::array{0.5, rows / 2, rows - 0.5}, [&](double row) {
    Point const first = unproject(grid.point_at(row, 0.5));
    Point const last = unproject(grid.point_at(row, count - 0.5));
    return std::abs(std::remainder(first.x - last.x, full_turn) * count / full_turn - 1) < tolerance &&
           std::abs(first.y - last.y) < tolerance * full_turn / count;
  });
}

}  // namespace

Wrap wrap_of(Grid const& grid, std::optional<std::string> const& name, std::string const& subject) {
  if (name) {
    auto const found = std::ranges::find(wrap_names, *name);
    if (found == wrap_names.end()) fail(subject, " records edges that wrap as \"", *name, "\"; add --wrap");
    return static_cast<Wrap>(found - wrap_names.begin());
  }
  if (!grid.is_located || !is_on_globe(grid.crs)) return Wrap::none;
  if (closes_after(grid, grid.columns)) return Wrap::east_west;
  if (closes_after(grid, grid.columns - 1)) {
    fail(subject,
         " goes round the globe, and its last column repeats its first; drop it with gdal_translate -srcwin 0 0 ",
         grid.columns - 1, " ", grid.rows, ", or add --wrap none to cut the basins there");
  }
  return Wrap::none;
}

Cell nearest_image(Cell cell, Cell other, Grid const& grid) {
  auto const nearest = [](std::int64_t own, std::int64_t to, std::int64_t count) {
    return own + (2 * (to - own) > count ? count : 2 * (own - to) > count ? -count : 0);
  };
  return {wraps_down(grid.wrap) ? nearest(cell.row, other.row, grid.rows) : cell.row,
          wraps_across(grid.wrap) ? nearest(cell.column, other.column, grid.columns) : cell.column};
}

Point wrapped_onto(Point point, Grid const& grid) {
  Point const middle = grid.point_at(static_cast<double>(grid.rows) / 2, static_cast<double>(grid.columns) / 2);
  if (wraps_across(grid.wrap))
    point.x = middle.x + std::remainder(point.x - middle.x, static_cast<double>(grid.columns) * grid.cell_width());
  if (wraps_down(grid.wrap))
    point.y = middle.y + std::remainder(point.y - middle.y, static_cast<double>(grid.rows) * grid.cell_height());
  return point;
}

}  // namespace terrain
