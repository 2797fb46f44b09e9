#include "compute/layers.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "compute/spanning/along.hpp"

namespace terrain {

namespace flow = thalweg::flow;

/// It passes over NaN.
struct Higher {
  template <class Real>
  KOKKOS_FUNCTION Real operator()(Real a, Real b) const {
    return std::fmax(a, b);
  }
};

struct EitherMark {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a | b; }
};

int layer_scratch_per_cell(Grid const& grid) {
  std::int64_t const rows = std::max<std::int64_t>(1, strip_of(grid.rows).rows);
  // Past the kernels' own limit, the size is still what to tell the user first.
  if (!thalweg::detail::runs_on_host<Exec> || rows * grid.columns > flow::detail::max_cells) return 0;
  int const beside_workspace = rank_count() > 1 ? 5 : 0;  // the grids of mpi::smooth_profiles
  return static_cast<int>(1 + beside_workspace +
                          flow::layer_scratch_bytes(Exec(), rows, grid.columns, grid.wrap) / (rows * grid.columns));
}

Values as_reals(Values values) {
  auto const* const whole = std::get_if<Raster<std::int32_t>>(&values);
  if (whole == nullptr) return values;
  return tabulated<float>(*whole, [&](Cell cell) {
    return is_missing((*whole)[cell]) ? missing<float> : static_cast<float>((*whole)[cell]);
  });
}

StreamMask streams_from(Raster<double> const& areas, double least_area) {
  return made_like<std::uint8_t>(areas,
                                 [&](auto const& mask) { flow::streams(Exec(), upload(areas), least_area, mask); });
}

Labels label_watersheds(Directions const& directions, std::vector<Cell> const& cells) {
  return pattern_along<std::int32_t>(
      directions, [](auto const&... all) { spanning::watersheds(all...); }, upload_cells(cells));
}

Labels label_basins(Directions const& directions) {
  return pattern_along<std::int32_t>(directions, [](auto const&... all) { spanning::basins(all...); });
}

Numbered label_links(Directions const& directions, StreamMask const& streams) {
  Numbered links;
  links.labels = pattern_along<std::int32_t>(
      directions, [&](auto const&... all) { links.count = spanning::links(all...); }, upload(streams));
  return links;
}

Raster<std::uint8_t> strahler_orders(Directions const& directions, StreamMask const& streams) {
  return pattern_along<std::uint8_t>(
      directions, [](auto const&... all) { spanning::strahler_order(all...); }, upload(streams));
}

Labels shreve_orders(Directions const& directions, StreamMask const& streams) {
  return pattern_along<std::int32_t>(
      directions, [](auto const&... all) { spanning::shreve_order(all...); }, upload(streams));
}

Raster<std::uint8_t> paths_from(Directions const& directions, std::vector<Cell> const& cells) {
  Strip const strip = strip_of(whole_of(directions).rows());
  auto starts = tabulated<std::uint8_t>(directions, [](Cell) { return 0; });
  for (Cell const cell : cells) {
    if (strip.holds(cell.row)) starts(cell.row - strip.top, cell.column) = 1;
  }
  return pattern_along<std::uint8_t>(
      directions, [](auto const&... all) { spanning::combine_downstream(all...); }, upload(starts), EitherMark{});
}

Values raised_along(Directions const& directions, Values const& heights) {
  return with_reals(heights, [&]<class Real>(Raster<Real> const& surface) -> Values {
    auto raised = pattern_along<Real>(
        directions, [](auto const&... all) { spanning::carry_upstream(all...); }, upload(surface), Higher{});
    each_cell(raised, [&](Cell cell) {
      if (is_missing(surface[cell]) || directions[cell] == no_data_direction) raised[cell] = missing<Real>;
    });
    return raised;
  });
}

Values heights_above_streams(Directions const& directions, StreamMask const& streams, Values const& heights) {
  return with_reals(heights, [&]<class Real>(Raster<Real> const& surface) -> Values {
    return pattern_along<Real>(
        directions, [](auto const&... all) { spanning::height_above_stream(all...); }, upload(streams),
        upload(surface));
  });
}

}  // namespace terrain
