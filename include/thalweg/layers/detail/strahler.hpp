#pragma once

// Two ways to Strahler's order. The caller makes one from an arena, fills its `network`, and then solves it.

#include <cstdint>
#include <type_traits>

#include "link_forest.hpp"
#include "network.hpp"
#include "strahler_tiles.hpp"

namespace thalweg::flow::detail {

/// Sets `next` for the links that end at the chosen cells of one word.
struct JoinLinks {
  StreamGrid network;
  Numbering numbering;
  Grid<LinkForest::Id const> links;
  LinkForest::Id* next;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    auto link = static_cast<LinkForest::Id>(numbering.before[word]);
    auto row = static_cast<int>(word * Numbering::word_bits / network.columns);
    auto first_column = static_cast<int>(word * Numbering::word_bits % network.columns);
    for (std::uint64_t ends = numbering.words[word]; ends != 0; ends &= ends - 1) {
      for (; first_column + bits::trailz(ends) >= network.columns; ++row) first_column -= network.columns;
      Around<false> const cell{{row, first_column + bits::trailz(ends)}};
      int const direction = network(cell.row, cell.column);
      next[++link] =
          direction < 0 ? LinkForest::none : cell(links, row_step(direction), column_step(direction), LinkForest::none);
    }
  }
};

struct OrderOfLink {
  Grid<LinkForest::Id const> links;
  LinkForest forest;

  KOKKOS_FORCEINLINE_FUNCTION LinkForest::Id operator()(int row, int column) const {
    return forest.order_of(links(row, column));
  }
};

/// A GPU's way: labels the links, and finds their orders in rounds.
struct StrahlerByLinks : NetworkScratch {
  Grid<LinkForest::Id> links;
  Arena whole;

  template <class Exec, class Model>
  static StrahlerByLinks take(Exec const& exec, Arena& arena, Grid<Model> const& model) {
    std::size_t const forest_bytes = measure_scratch(
        [&](Arena& own) { LinkForest::take(own, lesser<std::int64_t>(model.cells(), LinkForest::most_links)); });
    auto const labels = take_grid<LinkForest::Id>(arena, model);
    auto const scratch =
        NetworkScratch::take(arena, model, greater(upstream_bytes<LinkForest::Id>(exec, model), forest_bytes));
    return {scratch, labels, arena};
  }

  template <class Exec, class Order>
  void solve(char const* call, Exec const& exec, Grid<Order> const& orders) {
    std::int64_t const count = number_links(exec, *this);
    if (count > LinkForest::most_links)
      refuse(call, "there are ", count, " links; the limit is ", LinkForest::most_links);
    label_upstream(flow_along(call, exec, network.read_only(), steps), numbering, links);
    LinkForest forest = LinkForest::take(steps, count);
    launch(exec, "thalweg::flow::strahler::join", ceil_div(network.cells(), Numbering::word_bits),
           JoinLinks{network.read_only(), numbering, links.read_only(), forest.next});
    whole.rewind(before_network);
    forest.spare = whole.take<LinkForest::Id>(count / 4);
    forest.solve(exec, count);
    map_cells(exec, "thalweg::flow::strahler::write", orders, OrderOfLink{links.read_only(), forest});
  }
};

/// A CPU's way, which stays within a cache but walks down each river tile by tile.
struct StrahlerByTiles {
  Grid<std::int8_t> network;
  StrahlerSweep sweep;

  template <class Exec, class Model>
  static StrahlerByTiles take(Exec const& exec, Arena& arena, Grid<Model> const& model) {
    auto const grid = Frame::suiting(model)(model);
    return {take_grid<std::int8_t>(arena, model), StrahlerSweep::take(exec, arena, {grid.shape()})};
  }

  template <class Exec, class Order>
  void solve(char const* call, Exec const& exec, Grid<Order> const& orders) {
    sweep.frame = Frame::suiting(orders);
    sweep.network = sweep.frame(network.read_only());
    order_tiles(call, exec, sweep, sweep.frame(orders));
  }
};

template <Mode M>
using Strahler = std::conditional_t<M == Mode::solo, StrahlerByTiles, StrahlerByLinks>;

template <Mode M, class Exec, class Directions, class Streams, class Orders, class Space, class Scratch>
void find_strahler_orders(char const* call, Exec const& exec, Directions const& directions, Streams const& streams,
                          Orders const& orders, Options<Space> const& options, Workspace<Scratch>& workspace) {
  auto const results = unsigned_grid_of(orders, options.wrap);
  auto way = prepare_network(call, exec, directions, streams, "orders", orders, options, workspace,
                             [&](Arena& arena) { return Strahler<M>::take(exec, arena, results); });
  way.solve(call, exec, results);
}

}  // namespace thalweg::flow::detail
