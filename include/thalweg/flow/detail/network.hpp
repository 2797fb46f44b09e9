#pragma once

// A stream network is held as its own directions, with nodata off the streams.

#include <cstdint>

#include "numbering.hpp"

namespace thalweg::flow::detail {

using Network = Grid<std::int8_t const>;

template <class Direction>
struct KeepStreams {
  Grid<Direction const> directions;
  Grid<std::uint8_t const> streams;

  KOKKOS_FORCEINLINE_FUNCTION Direction operator()(int row, int column) const {
    // An unknown code stays unknown in one byte.
    Direction const direction = greater<Direction>(no_data - 1, lesser<Direction>(directions(row, column), 8));
    return streams(row, column) != 0 ? direction : no_data;
  }
};

/// Checks a call on a network, and fills the grid that `lay_out(arena)` returns as its `network`.
template <class Exec, class Directions, class Streams, class Output, class Space, class Scratch, class LayOut>
auto prepare_network(char const* call, Exec const& exec, Directions const& directions, Streams const& streams,
                     char const* output_name, Output const& output, Options<Space> const& options,
                     Workspace<Scratch>& workspace, LayOut const& lay_out) {
  require_valid_apart<Exec>(call, "directions", directions, output_name, output, options);
  require_valid_apart<Exec>(call, "streams", streams, output_name, output, options);
  auto const scratch = carve(exec, workspace, lay_out);
  map_cells(exec, "thalweg::flow::network", scratch.network,
            KeepStreams<ValueOf<Directions>>{input_grid_of(directions), unsigned_grid_of(streams).read_only()});
  return scratch;
}

struct NetworkScratch {
  Grid<std::uint8_t> marks;
  Grid<std::int8_t> reaches;  ///< the network without its confluences
  Grid<std::int8_t> network;
  Numbering numbering;

  /// The first two are done with before anything uses the workspace's first `front` bytes, so they lie there.
  template <class Model>
  static NetworkScratch take(Arena& arena, std::size_t front, Grid<Model> const& model) {
    auto const marks = take_grid<std::uint8_t>(arena, model);
    auto const reaches = take_grid<std::int8_t>(arena, model);
    arena.take<unsigned char>(greater(front, arena.bytes()) - arena.bytes());
    return {marks, reaches, take_grid<std::int8_t>(arena, model), Numbering::take(arena, model)};
  }
};

struct StartsStream {
  Network network;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Around<IsInner> const& cell) const {
    bool const has_donors = cell.donors(network) > 0;
    return (network(cell.row, cell.column) != no_data) & !has_donors;
  }
};

struct DropConfluences {
  Network network;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION std::int8_t operator()(Around<IsInner> const& cell) const {
    std::int8_t const direction = network(cell.row, cell.column);
    return cell.donors(network) > 1 ? no_data : direction;
  }
};

/// Numbers the last cell of each link, and returns their count.
template <class Exec>
std::int64_t number_links(Exec const& exec, NetworkScratch const& scratch) {
  Network const network = scratch.network.read_only();
  map_cells(exec, "thalweg::flow::confluences", scratch.reaches, DropConfluences{network});
  return number_cells(exec, scratch.numbering, scratch.marks,
                      EndsPath<std::int8_t>{network, scratch.reaches.read_only()});
}

}  // namespace thalweg::flow::detail
