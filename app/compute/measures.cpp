// The library knows one cell size for each row. Where a projection gives each cell its own shape, the steps are
// measured here, and the library only adds them up.

#include "compute/measures.hpp"

#include <thalweg/layers/combine.hpp>
#include <thalweg/layers/lengths.hpp>
#include <thalweg/layers/profiles.hpp>
#include <thalweg/layers/slope.hpp>
#include <thalweg/layers/wetness.hpp>

#include "base/backend.hpp"
#include "compute/device.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

/// With cell sizes in the heights' stored values.
flow::Options<Exec> options_in(double metres, Ground ground) {
  for (Metres& size : ground.sizes) size = {size.dx / metres, size.dy / metres};
  return options_on(ground);
}

/// The sum along each path of its steps, each times `weight(cell)`.
template <class Weight>
Raster<double> sum_true_steps(Directions const& directions, Ground const& ground, Weight const& weight) {
  auto sums = tabulated<double>(directions, [&](Cell cell) {
    return directions[cell] < 0 ? 0 : ground.metres_between(cell, receiver_of(directions, cell)) * weight(cell);
  });
  auto const view = upload(sums);
  flow::carry_upstream(Exec(), upload(directions), view, flow::detail::Plus{}, view, options_along(directions));
  download(sums, view);
  return sums;
}

template <class Real>
Raster<float> true_slopes(Raster<Real> const& heights, double metres, Ground const& ground) {
  auto const rows = static_cast<int>(heights.rows());
  auto const columns = static_cast<int>(heights.columns());
  flow::detail::HornSlope<Real> const horn{{{heights.data(), columns, 1, rows, columns, ground.wrap}, {missing<Real>}},
                                           {}};
  return tabulated<float>(heights, [&](Cell cell) {
    auto const rise =
        horn.rise_at(thalweg::detail::Around<false>{{static_cast<int>(cell.row), static_cast<int>(cell.column)}});
    CellShape const shape = ground.shape_of(cell);
    double const east = rise.east / shape.dx;
    double const south = rise.south / shape.dy;
    return metres *
           std::sqrt((east * east + south * south - 2 * east * south * shape.skew) / (1 - shape.skew * shape.skew));
  });
}

}  // namespace

Raster<float> slopes_of(Values const& heights, double metres, Ground const& ground) {
  return with_reals(heights, [&](auto const& surface) {
    if (ground.distortion) return true_slopes(surface, metres, ground);
    return made_like<float>(
        surface, [&](auto const& slopes) { flow::slope(Exec(), upload(surface), slopes, options_in(metres, ground)); });
  });
}

Raster<float> wetness_of(Raster<double> const& areas, Raster<float> slopes, double least_slope, Ground const& ground) {
  auto const view = upload(slopes);
  flow::wetness_index(Exec(), upload(areas), view, least_slope, view, options_on(ground));
  download(slopes, view);
  if (ground.distortion) {
    each_cell(slopes, [&](Cell cell) {
      Metres const size = ground.cell_in_row(cell.row);
      slopes[cell] += static_cast<float>(std::log(size.dx * size.dy / ground.shape_of(cell).area) / 2);
    });
  }
  return slopes;
}

Raster<double> lengths_to_outlet(Directions const& directions, Ground const& ground) {
  if (ground.distortion) return sum_true_steps(directions, ground, [](Cell) { return 1; });
  return made_like<double>(directions, [&](auto const& lengths) {
    flow::length_to_outlet(Exec(), upload(directions), lengths, options_on(ground));
  });
}

Raster<double> longest_paths(Directions const& directions, Ground const& ground) {
  auto const own = ground.distortion ? lengths_to_outlet(directions, ground) : Raster<double>();
  auto longest = made_like<double>(directions, [&](auto const& lengths) {
    if (ground.distortion) {
      flow::combine_downstream(Exec(), upload(directions), upload(own), flow::detail::Larger{}, lengths,
                               options_along(directions));
    } else {
      flow::longest_path(Exec(), upload(directions), lengths, options_on(ground));
    }
  });
  each_cell(own, [&](Cell cell) { longest[cell] -= own[cell]; });
  return longest;
}

Raster<double> chis_of(Directions const& directions, Raster<double> const& areas, double theta, Ground const& ground) {
  if (ground.distortion)
    return sum_true_steps(directions, ground, [&](Cell cell) { return std::pow(areas[cell], -theta); });
  return made_like<double>(directions, [&](auto const& chis) {
    flow::chi(Exec(), upload(directions), upload(areas), theta, chis, options_on(ground));
  });
}

Raster<double> smooth_profiles(Directions const& directions, StreamMask const& streams, Values const& heights,
                               Ground const& ground) {
  return with_reals(heights, [&](auto const& surface) {
    return made_like<double>(surface, [&](auto const& profiles) {
      flow::smooth_profiles(Exec(), upload(directions), upload(streams), upload(surface), profiles, options_on(ground));
    });
  });
}

Raster<float> steepness_of(Directions const& directions, Raster<double> const& profiles, double metres,
                           Raster<float> const& areas, double theta, Ground const& ground) {
  auto steepness = made_like<float>(areas, [&](auto const& results) {
    flow::ksn(Exec(), upload(directions), upload(profiles), upload(areas), theta, results, options_in(metres, ground));
  });
  if (ground.distortion) {
    each_cell(steepness, [&](Cell cell) {
      if (is_missing(steepness[cell])) return;
      Cell const step = step_from({}, directions[cell]);
      Metres const size = ground.cell_in_row(cell.row);
      double const taken =
          CellShape{size.dx, size.dy}.length(static_cast<double>(step.row), static_cast<double>(step.column));
      steepness[cell] *= static_cast<float>(taken / ground.metres_between(cell, receiver_of(directions, cell)));
    });
  }
  return steepness;
}

}  // namespace terrain
