#pragma once

// Stream networks. `streams` is any mask of bool or bytes; a stream ends where its flow leaves the mask.
// Cells off the streams get 0.

#include <cstdint>
#include <limits>
#include <utility>

#include "detail/rules.hpp"
#include "detail/strahler.hpp"

namespace thalweg::flow {

/// Marks with 1 the cells whose total, in cells, area or any weight, is at least `least`, which must be above 0.
template <ExecutionSpace Exec, Raster Totals, MaskRaster Streams, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void streams(Exec const& exec, Totals const& totals, double least, Streams const& mask,
             Options<Space> const& options = {}, Scratch&& /*workspace*/ = {}) {
  using namespace detail;
  constexpr char const* call = "flow::streams";
  ProfilingRegion const region("thalweg::flow::streams");
  require_valid_apart<Exec>(call, "totals", totals, "streams", mask, options);
  if (!(least > 0)) refuse(call, "the least total is ", least, "; it must be above 0");
  map_cells(exec, "thalweg::flow::streams", unsigned_grid_of(mask),
            AtLeast<ValueOf<Totals>>{input_grid_of(totals), least});
}

/// Labels the links: the stretches from a source or a confluence to the cell before the next confluence. They are
/// numbered from 1 by their last cells, row by row. Returns their count, which the labels' type must hold.
template <ExecutionSpace Exec, DirectionRaster Directions, MaskRaster Streams, IntegerRaster Labels, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
std::int64_t links(Exec const& exec, Directions const& directions, Streams const& streams, Labels const& labels,
                   Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::links";
  ProfilingRegion const region("thalweg::flow::links");
  auto const results = unsigned_grid_of(labels, options.wrap);
  auto const scratch =
      prepare_network(call, exec, directions, streams, "labels", labels, options, workspace, [&](Arena& arena) {
        return NetworkScratch::take(arena, results, upstream_bytes<ValueOf<Labels>>(exec, results));
      });
  StreamGrid const network = scratch.network.read_only();
  std::int64_t const count = number_links(exec, scratch);
  require_room<ValueOf<Labels>>(call, count, "links", "labels");
  label_upstream(flow_along(call, exec, network, scratch.steps), scratch.numbering, results);
  return count;
}

/// Strahler's order: 1 at a source, and elsewhere the highest order that flows in, plus 1 if several donors have it.
template <ExecutionSpace Exec, DirectionRaster Directions, MaskRaster Streams, IntegerRaster Orders, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void strahler_order(Exec const& exec, Directions const& directions, Streams const& streams, Orders const& orders,
                    Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::ProfilingRegion const region("thalweg::flow::strahler_order");
  detail::find_strahler_orders<detail::natural_mode<Exec>>("flow::strahler_order", exec, directions, streams, orders,
                                                           options, workspace);
}

/// Shreve's magnitude: the number of sources that drain through a cell. Its type must hold the count of all sources.
template <ExecutionSpace Exec, DirectionRaster Directions, MaskRaster Streams, IntegerRaster Orders, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void shreve_order(Exec const& exec, Directions const& directions, Streams const& streams, Orders const& orders,
                  Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::shreve_order";
  ProfilingRegion const region("thalweg::flow::shreve_order");
  auto const results = unsigned_grid_of(orders, options.wrap);
  auto const scratch =
      prepare_network(call, exec, directions, streams, "orders", orders, options, workspace, [&](Arena& arena) {
        return NetworkScratch::take(arena, results, downstream_bytes<ValueOf<Orders>>(exec, results));
      });
  StreamGrid const network = scratch.network.read_only();
  if (std::cmp_greater(network.cells(), std::numeric_limits<ValueOf<Orders>>::max() + 0ULL)) {
    require_room<ValueOf<Orders>>(call,
                                  number_cells(exec, scratch.steps, scratch.numbering, network, StartsStream{network}),
                                  "sources", "orders");
  }
  map_cells(exec, "thalweg::flow::shreve::sources", results, StartsStream{network});
  flow_along(call, exec, network, scratch.steps).downstream(results.read_only(), Plus{}, results, {});
}

}  // namespace thalweg::flow
