#include "compute/depressions.hpp"

#include <thalweg/flow/breach.hpp>
#include <thalweg/flow/burn.hpp>
#include <thalweg/layers/lakes.hpp>

#include "base/backend.hpp"
#include "compute/device.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

template <class Height>
flow::Options<Exec> options_for(Raster<Height> const& /*heights*/, Ground const& ground, Outlets const& outlets = {}) {
  auto options = options_on(ground, outlets);
  options.nodata = nodata_of<Height>;
  return options;
}

}  // namespace

Values burned(Values const& heights, Lines const& lines, Ground const& ground) {
  auto const burn = [&]<class Height>(Raster<Height> const& raster) -> Values {
    auto result = tabulated<Height>(raster, [&](Cell cell) { return raster[cell]; });
    auto const view = upload(result);
    flow::burn(Exec(), upload_cells(lines.vertices), upload_list(lines.ends), view, options_for(raster, ground));
    download(result, view);
    return result;
  };
  return std::visit(burn, heights);
}

Values breached(Values const& heights, double reach, double depth, Ground const& ground, Outlets const& outlets) {
  auto const breach = [&]<class Height>(Raster<Height> const& raster) -> Values {
    return made_like<Height>(raster, [&](auto const& result) {
      flow::breach(Exec(), upload(raster), {reach, depth}, result, options_for(raster, ground, outlets));
    });
  };
  return std::visit(breach, heights);
}

LakeTree find_lakes(Values const& heights, Ground const& ground, Outlets const& outlets) {
  LakeTree tree;
  auto const find = [&](auto const& raster) {
    tree.labels = made_like<std::int32_t>(raster, [&](auto const& labels) {
      tree.catchments = made_like<std::int32_t>(raster, [&](auto const& catchments) {
        tree.all = flow::lakes(Exec(), upload(raster), catchments, labels, options_for(raster, ground, outlets));
      });
    });
  };
  std::visit(find, heights);
  return tree;
}

std::vector<Cell> deep_pits(Values const& heights, double least_depth, Ground const& ground, Outlets const& outlets) {
  std::vector<Cell> pits;
  for (flow::Cell const pit : flow::deep_pits(find_lakes(heights, ground, outlets).all, least_depth))
    pits.push_back({pit.row, pit.column});
  return pits;
}

flow::WaterBalance settle(Values const& heights, LakeTree const& tree, Raster<double>& water, Ground const& ground) {
  auto const view = upload(water);
  auto const pour = [&](auto const& raster) {
    return flow::settle(Exec(), upload(raster), upload(tree.catchments), tree.all, view, view,
                        options_for(raster, ground));
  };
  flow::WaterBalance const balance = std::visit(pour, heights);
  download(water, view);
  return balance;
}

}  // namespace terrain
