#include "compute/sharing.hpp"

#include <thalweg/flow/network.hpp>
#include <thalweg/flow/spread.hpp>

#include "compute/device.hpp"

namespace terrain {

namespace flow = thalweg::flow;

Raster<double> spread(FlowRule const& rule, Values const& filled, Directions const& directions, Outlets const& outlets,
                      Raster<double> weights, Grid const& grid, Ground const& ground) {
  auto const options = options_on(ground, outlets);
  auto const totals = upload(weights);
  with_reals(filled, [&](auto const& surface) {
    auto const by = [&](auto kind) {
      naming_faults(grid,
                    [&] { flow::spread(Exec(), kind, upload(surface), upload(directions), totals, totals, options); });
    };
    rule.name == "dinf"    ? by(flow::DInfinity{})
    : rule.name == "quinn" ? by(flow::Quinn{})
                           : by(flow::Freeman{rule.exponent});
  });
  download(weights, totals);
  return weights;
}

Raster<float> flow_angles(Values const& filled, Directions const& directions, Outlets const& outlets, Grid const& grid,
                          Ground const& ground) {
  auto const options = options_on(ground, outlets);
  return with_reals(filled, [&](auto const& surface) {
    return made_like<float>(surface, [&](auto const& angles) {
      naming_faults(grid, [&] { flow::flow_angle(Exec(), upload(surface), upload(directions), angles, options); });
    });
  });
}

Raster<double> sum_with_losses(Directions const& directions, Raster<double> weights, Raster<double> const& kept,
                               Grid const& grid) {
  auto const totals = upload(weights);
  naming_faults(grid, [&] {
    flow::Network(Exec(), upload(directions), options_along(directions))
        .accumulate(Exec(), totals, upload(kept), totals);
  });
  download(weights, totals);
  return weights;
}

}  // namespace terrain
