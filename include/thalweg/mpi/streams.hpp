#pragma once

// As the calls of namespace flow, with the same results, given this rank's rectangle of each View.

#include <cstdint>
#include <limits>
#include <utility>

#include "../layers/detail/network.hpp"
#include "../layers/detail/rules.hpp"
#include "detail/layer.hpp"

namespace thalweg::mpi {
namespace detail {

/// Begins a call on a network, and returns its directions, which have no data off the streams.
template <class Exec, class Scratch, class Directions, class Streams, class Output, class Space>
Grid<std::int8_t> begin_network(LayerCall<Exec, Scratch>& call, Directions const& directions, Streams const& streams,
                                char const* output_name, Output const& output, flow::Options<Space> const& options) {
  call.begin(types_of<Output>, "directions", directions, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, output_name, output, options);
    flow::detail::require_valid_apart<Exec>(call.name(), "streams", streams, output_name, output, options);
  });
  auto const network = call.template take<std::int8_t>(grid_of(output));
  call.map("thalweg::flow::network", network,
           flow::detail::KeepStreams<ValueOf<Directions>>{input_grid_of(directions),
                                                          flow::detail::unsigned_grid_of(streams).read_only()});
  return network;
}

struct IsConfluence {
  Bordered<std::int8_t> network;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Around<IsInner> const& cell) const {
    bool const has_several = flow::detail::count_donors(cell, network) > 1;
    return (network(cell.row, cell.column) != flow::no_data) & has_several;
  }
};

struct EitherMark {
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t operator()(std::uint8_t a, std::uint8_t b) const { return a | b; }
};

/// Gives the cells of a network an order. The others keep theirs, or at first get 0.
template <class Order>
struct RaiseOrder {
  flow::detail::StreamGrid network;
  Grid<Order const> orders;
  Order order;

  KOKKOS_FORCEINLINE_FUNCTION Order operator()(int row, int column) const {
    return network(row, column) != flow::no_data ? order : order == 1 ? Order{0} : orders(row, column);
  }
};

}  // namespace detail

/// Every rank gets the count of the whole grid.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::MaskRaster Streams, flow::IntegerRaster Labels,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
std::int64_t links(Exec const& exec, Domain const& domain, Directions const& directions, Streams const& streams,
                   Labels const& labels, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::links", exec, domain, options.wrap, workspace);
  auto const network = begin_network(call, directions, streams, "labels", labels, options).read_only();
  auto const without_confluences = call.template take<std::int8_t>(network);
  call.map("thalweg::flow::confluences", without_confluences, flow::detail::DropConfluences{call.bordered(network)});
  flow::detail::EndsPath<std::int8_t> const ends{network, call.bordered(without_confluences.read_only())};
  return call.template label_upstream<ValueOf<Labels>>(network, ends, "links", flow::detail::unsigned_grid_of(labels));
}

/// The streams of the next order are all that lies below a confluence of this one's, so it takes a sweep for each
/// order.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::MaskRaster Streams, flow::IntegerRaster Orders,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void strahler_order(Exec const& exec, Domain const& domain, Directions const& directions, Streams const& streams,
                    Orders const& orders, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Order = std::make_unsigned_t<ValueOf<Orders>>;
  LayerCall call("thalweg::mpi::strahler_order", exec, domain, options.wrap, workspace);
  auto const network = begin_network(call, directions, streams, "orders", orders, options);
  auto const marks = call.template take<std::uint8_t>(network);
  auto const results = flow::detail::unsigned_grid_of(orders);
  for (Order order = 1;; ++order) {
    call.map("thalweg::mpi::strahler::confluences", marks, IsConfluence{call.bordered(network.read_only())});
    call.downstream(network.read_only(), marks.read_only(), EitherMark{}, marks, std::uint8_t{0});
    call.map("thalweg::mpi::strahler::raise", results,
             RaiseOrder<Order>{network.read_only(), results.read_only(), order});
    if (call.count(marks, marks.read_only()) == 0) return;
    call.map("thalweg::flow::network", network,
             flow::detail::KeepStreams<std::int8_t>{network.read_only(), marks.read_only()});
  }
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::MaskRaster Streams, flow::IntegerRaster Orders,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void shreve_order(Exec const& exec, Domain const& domain, Directions const& directions, Streams const& streams,
                  Orders const& orders, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::shreve_order", exec, domain, options.wrap, workspace);
  auto const network = begin_network(call, directions, streams, "orders", orders, options).read_only();
  flow::detail::StartsStream const sources{call.bordered(network)};
  std::int64_t const count = call.count(network, sources);
  call.attempt([&] { flow::detail::require_room<ValueOf<Orders>>(call.name(), count, "sources", "orders"); });
  call.settle();
  auto const results = flow::detail::unsigned_grid_of(orders);
  call.map("thalweg::flow::shreve::sources", results, sources);
  call.downstream(network, results.read_only(), flow::detail::Plus{}, results, {});
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::MaskRaster Streams, flow::Raster Heights,
          flow::FloatingRaster Above, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void height_above_stream(Exec const& exec, Domain const& domain, Directions const& directions, Streams const& streams,
                         Heights const& heights, Above const& above, flow::Options<Space> const& options = {},
                         Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  using Real = ValueOf<Above>;
  LayerCall call("thalweg::mpi::height_above_stream", exec, domain, options.wrap, workspace);
  call.begin(types_of<Directions, Above>, "directions", directions, options, [&] {
    flow::detail::require_valid_hand<Exec>(call.name(), directions, streams, heights, above, options);
  });
  call.settle();
  auto const surface = surface_of<Real>(heights, options);
  auto const levels = grid_of(above);
  call.map("thalweg::flow::hand::streams", levels,
           flow::detail::StreamHeight<Height, Real>{surface, flow::detail::unsigned_grid_of(streams).read_only()});
  call.upstream(input_grid_of(directions), levels.read_only(), flow::detail::FirstNumber{}, levels, not_a_number<Real>);
  call.map("thalweg::flow::hand::subtract", levels,
           flow::detail::HeightAbove<Height, Real>{surface, levels.read_only()});
  call.settle();
}

}  // namespace thalweg::mpi
