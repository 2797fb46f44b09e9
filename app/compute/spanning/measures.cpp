// The library knows one cell size for each row. Where a projection gives each cell its own shape, the steps are
// measured here, and the library only adds them up.

#include "compute/measures.hpp"

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "compute/spanning/along.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

/// With cell sizes in the heights' stored values.
flow::Options<Exec> options_in(double metres, Ground ground) {
  for (Metres& size : ground.sizes) size = {size.dx / metres, size.dy / metres};
  return options_on(ground);
}

/// The ground under the cells of this process's strip.
class OwnGround {
 public:
  OwnGround(Ground const& ground, Extent const& own)
      : ground_(ground), whole_(whole_of(own).rows(), own.columns(), ground.wrap), top_(strip_of(whole_.rows()).top) {}

  [[nodiscard]] Metres size_in_row(Cell cell) const { return ground_.cell_in_row(top_ + cell.row); }
  [[nodiscard]] CellShape shape_of(Cell cell) const { return ground_.shape_of({top_ + cell.row, cell.column}); }
  [[nodiscard]] double step_length(Cell cell, int direction) const {
    cell.row += top_;
    return ground_.metres_between(cell, whole_.wrapped(step_from(cell, direction)));
  }

 private:
  Ground const& ground_;
  Extent whole_;
  std::int64_t top_;
};

/// The sum along each path of its steps, each times `weight(cell)`.
template <class Weight>
Raster<double> sum_true_steps(Directions const& directions, OwnGround const& ground, Weight const& weight) {
  auto sums = tabulated<double>(directions, [&](Cell cell) {
    return directions[cell] < 0 ? 0 : ground.step_length(cell, directions[cell]) * weight(cell);
  });
  auto const given = upload(directions);
  auto const view = upload(sums);
  on_grid(directions, [&](auto const&... where) {
    spanning::carry_upstream(where..., given, view, flow::detail::Plus{}, view, options_along(directions));
  });
  download(sums, view);
  return sums;
}

template <class Real>
Raster<float> true_slopes(Raster<Real> heights, double metres, Ground const& whole_ground) {
  heights.wrap = whole_ground.wrap;
  OwnGround const ground(whole_ground, heights);
  Surrounded const surrounded(heights);
  flow::detail::Rim const rim{static_cast<int>(heights.rows()), static_cast<int>(heights.columns())};
  std::vector<double> halo(rim.halo_count());
  for (std::int64_t i = 0; i < rim.halo_count(); ++i)
    halo[i] = surrounded[{rim.halo_cell(i).row, rim.halo_cell(i).column}];
  flow::detail::HornSlope<Real> const horn{
      {{heights.data(), rim.columns, 1, rim.rows, rim.columns}, {missing<Real>}}, {}, {halo.data(), rim}};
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
    if (ground.distortion) return true_slopes(surface.share(), metres, ground);
    auto const given = upload(surface);
    auto const options = options_in(metres, ground);
    return made_like<float>(surface, [&](auto const& slopes) {
      on_grid(surface, [&](auto const&... where) { spanning::slope(where..., given, slopes, options); });
    });
  });
}

Raster<float> wetness_of(Raster<double> const& areas, Raster<float> slopes, double least_slope, Ground const& ground) {
  auto const view = upload(slopes);
  flow::wetness_index(Exec(), upload(areas), view, least_slope, view, options_on(ground));
  download(slopes, view);
  if (ground.distortion) {
    OwnGround const own(ground, slopes);
    each_cell(slopes, [&](Cell cell) {
      Metres const size = own.size_in_row(cell);
      slopes[cell] += static_cast<float>(std::log(size.dx * size.dy / own.shape_of(cell).area) / 2);
    });
  }
  return slopes;
}

Raster<double> lengths_to_outlet(Directions const& directions, Ground const& ground) {
  if (ground.distortion) return sum_true_steps(directions, {ground, directions}, [](Cell) { return 1; });
  return layer_along<double>(directions, options_on(ground),
                             [](auto const&... all) { spanning::length_to_outlet(all...); });
}

Raster<double> longest_paths(Directions const& directions, Ground const& ground) {
  if (!ground.distortion)
    return layer_along<double>(directions, options_on(ground),
                               [](auto const&... all) { spanning::longest_path(all...); });
  auto const own = lengths_to_outlet(directions, ground);
  auto longest = pattern_along<double>(
      directions, [](auto const&... all) { spanning::combine_downstream(all...); }, upload(own),
      flow::detail::Larger{});
  each_cell(own, [&](Cell cell) { longest[cell] -= own[cell]; });
  return longest;
}

Raster<double> chis_of(Directions const& directions, Raster<double> const& areas, double theta, Ground const& ground) {
  if (ground.distortion)
    return sum_true_steps(directions, {ground, directions}, [&](Cell cell) { return std::pow(areas[cell], -theta); });
  return layer_along<double>(
      directions, options_on(ground), [](auto const&... all) { spanning::chi(all...); }, upload(areas), theta);
}

Raster<double> smooth_profiles(Directions const& directions, StreamMask const& streams, Values const& heights,
                               Ground const& ground) {
  return with_reals(heights, [&](auto const& surface) {
    return layer_along<double>(
        directions, options_on(ground), [](auto const&... all) { spanning::smooth_profiles(all...); }, upload(streams),
        upload(surface));
  });
}

Raster<float> steepness_of(Directions const& directions, Raster<double> const& profiles, double metres,
                           Raster<float> const& areas, double theta, Ground const& ground) {
  auto steepness = layer_along<float>(
      directions, options_in(metres, ground), [](auto const&... all) { spanning::ksn(all...); }, upload(profiles),
      upload(areas), theta);
  if (ground.distortion) {
    OwnGround const own(ground, directions);
    each_cell(steepness, [&](Cell cell) {
      if (is_missing(steepness[cell])) return;
      Cell const step = step_from({}, directions[cell]);
      Metres const size = own.size_in_row(cell);
      double const taken =
          CellShape{size.dx, size.dy}.length(static_cast<double>(step.row), static_cast<double>(step.column));
      steepness[cell] *= static_cast<float>(taken / own.step_length(cell, directions[cell]));
    });
  }
  return steepness;
}

}  // namespace terrain
