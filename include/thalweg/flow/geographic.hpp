#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "../core/detail/errors.hpp"
#include "options.hpp"

namespace thalweg::flow {

/// WGS 84 unless told otherwise. A sphere has a flattening of 0.
struct Ellipsoid {
  double semi_major_axis = 6378137;
  double flattening = 1 / 298.257223563;
};

namespace detail {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// The size of a cell from its middle latitude and its sides, in degrees. It integrates the radii of curvature,
/// as the closed forms are differences that lose their digits on small cells.
inline CellSize integrate_cell(double middle, double width, double height, Ellipsoid const& ellipsoid) {
  double const axis = ellipsoid.semi_major_axis;
  double const eccentricity_squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
  // Three Gauss points a degree are exact to rounding.
  int const panels = static_cast<int>(std::ceil(height));
  double const panel_height = height / panels;
  double meridian = 0;
  double area = 0;
  for (int panel = 0; panel < panels; ++panel) {
    for (int point = -1; point <= 1; ++point) {
      double const offset = (panel + (1 - panels + point * std::sqrt(0.6)) / 2) * panel_height;
      double const latitude = (middle + offset) * radians_per_degree;
      double const weight = (point == 0 ? 8.0 : 5.0) / 18 * panel_height * radians_per_degree;
      double const shrink = 1 - eccentricity_squared * std::sin(latitude) * std::sin(latitude);
      double const across_meridian = axis / std::sqrt(shrink);
      double const along_meridian = across_meridian * (1 - eccentricity_squared) / shrink;
      meridian += weight * along_meridian;
      area += weight * along_meridian * across_meridian * std::cos(latitude);
    }
  }
  return {area * width * radians_per_degree / meridian, meridian};
}

}  // namespace detail

/// The ground size of the cells in each row of a longitude/latitude grid, north first, for
/// `Options::row_cell_sizes`. `north` is the latitude of the grid's northern edge; it and `degrees` are in
/// degrees, and the result is in the unit of the ellipsoid's axis. `dy` is the row's arc of meridian and `dx`
/// its cells' mean width, so `dx * dy` is their true area. A row may be centred on a pole, and then ends there.
inline std::vector<CellSize> geographic_cell_sizes(std::int64_t rows, double north, CellSize degrees,
                                                   Ellipsoid const& ellipsoid = {}) {
  using thalweg::detail::refuse;
  char const* const call = "flow::geographic_cell_sizes";
  if (rows < 0) refuse(call, "rows is ", rows);
  if (!(degrees.dx > 0 && degrees.dx <= 360 && degrees.dy > 0 && degrees.dy <= 180)) {
    refuse(call, "a cell of ", degrees.dx, " x ", degrees.dy, " degrees does not fit on a globe");
  }
  if (!(ellipsoid.semi_major_axis > 0 && std::isfinite(ellipsoid.semi_major_axis) && ellipsoid.flattening >= 0 &&
        ellipsoid.flattening < 1)) {
    refuse(call, "no ellipsoid has an axis of ", ellipsoid.semi_major_axis, " and a flattening of ",
           ellipsoid.flattening);
  }
  double const south = north - static_cast<double>(rows) * degrees.dy;
  double const limit = 90 + 0.75 * degrees.dy;  // half a row, and room for a header's rounding
  if (!(north <= limit && south >= -limit)) refuse(call, "latitudes ", south, " to ", north, " pass a pole");

  std::vector<CellSize> sizes(static_cast<std::size_t>(rows));
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    double const middle = north - (static_cast<double>(row) + 0.5) * degrees.dy;
    double const past_north = std::max(0.0, middle + degrees.dy / 2 - 90);
    double const past_south = std::max(0.0, degrees.dy / 2 - middle - 90);
    sizes[row] = detail::integrate_cell(middle + (past_south - past_north) / 2, degrees.dx,
                                        degrees.dy - past_north - past_south, ellipsoid);
  }
  return sizes;
}

}  // namespace thalweg::flow
