#include "compute/layers.hpp"

#include <algorithm>
#include <thalweg/layers/basins.hpp>
#include <thalweg/layers/combine.hpp>
#include <thalweg/layers/hand.hpp>
#include <thalweg/layers/scratch.hpp>
#include <thalweg/layers/snap.hpp>
#include <thalweg/layers/streams.hpp>

#include "base/backend.hpp"
#include "compute/device.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

}  // namespace

/// It passes over NaN.
struct Higher {
  template <class Real>
  KOKKOS_FUNCTION Real operator()(Real a, Real b) const {
    return std::fmax(a, b);
  }
};

int layer_scratch_per_cell(Grid const& grid) {
  // Past the kernels' own limit, the size is still what to tell the user first.
  if (!thalweg::detail::runs_on_host<Exec> || grid.cells() > flow::detail::max_cells) return 0;
  return static_cast<int>(1 + flow::layer_scratch_bytes(Exec(), grid.rows, grid.columns, grid.wrap) / grid.cells());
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

std::vector<Cell> snap_gauges(Raster<double> const& areas, Ground const& ground, std::vector<flow::Gauge> const& gauges,
                              flow::SnapReach const& reach) {
  List<flow::Cell> const snapped("thalweg::command::list", gauges.size());
  flow::snap_gauges(Exec(), upload(areas), upload_list(gauges), reach, snapped, options_on(ground));
  std::vector<Cell> cells;
  for (flow::Cell const cell : thalweg::detail::download(Exec(), snapped.data(), std::ssize(gauges)))
    cells.push_back({cell.row, cell.column});
  return cells;
}

Labels label_watersheds(Directions const& directions, std::vector<Cell> const& cells) {
  return made_like<std::int32_t>(directions, [&](auto const& labels) {
    flow::watersheds(Exec(), upload(directions), upload_cells(cells), labels, options_along(directions));
  });
}

Labels label_basins(Directions const& directions) {
  return made_like<std::int32_t>(directions, [&](auto const& labels) {
    flow::basins(Exec(), upload(directions), labels, options_along(directions));
  });
}

Numbered label_links(Directions const& directions, StreamMask const& streams) {
  Numbered links;
  links.labels = made_like<std::int32_t>(directions, [&](auto const& labels) {
    links.count = flow::links(Exec(), upload(directions), upload(streams), labels, options_along(directions));
  });
  return links;
}

Raster<std::uint8_t> strahler_orders(Directions const& directions, StreamMask const& streams) {
  return made_like<std::uint8_t>(directions, [&](auto const& orders) {
    flow::strahler_order(Exec(), upload(directions), upload(streams), orders, options_along(directions));
  });
}

Labels shreve_orders(Directions const& directions, StreamMask const& streams) {
  return made_like<std::int32_t>(directions, [&](auto const& orders) {
    flow::shreve_order(Exec(), upload(directions), upload(streams), orders, options_along(directions));
  });
}

Values raised_along(Directions const& directions, Values const& heights) {
  return with_reals(heights, [&]<class Real>(Raster<Real> const& surface) -> Values {
    auto raised = made_like<Real>(surface, [&](auto const& highest) {
      flow::carry_upstream(Exec(), upload(directions), upload(surface), Higher{}, highest, options_along(directions));
    });
    each_cell(raised, [&](Cell cell) {
      if (is_missing(surface[cell]) || directions[cell] == no_data_direction) raised[cell] = missing<Real>;
    });
    return raised;
  });
}

Values heights_above_streams(Directions const& directions, StreamMask const& streams, Values const& heights) {
  return with_reals(heights, [&]<class Real>(Raster<Real> const& surface) -> Values {
    return made_like<Real>(surface, [&](auto const& above) {
      flow::height_above_stream(Exec(), upload(directions), upload(streams), upload(surface), above,
                                options_along(directions));
    });
  });
}

}  // namespace terrain
