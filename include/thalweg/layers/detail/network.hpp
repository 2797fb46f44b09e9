#pragma once

// A stream network is held as its own directions, with nodata off the streams.

#include <cstdint>

#include "numbering.hpp"

namespace thalweg::flow::detail {

using StreamGrid = Grid<std::int8_t const>;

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
  Numbering numbering;
  Arena steps;  ///< for one step at a time: `number_links`, or another that takes at most `step_bytes`
  Arena::Mark before_network;
  Grid<std::int8_t> network;

  template <class Model>
  static NetworkScratch take(Arena& arena, Grid<Model> const& model, std::size_t step_bytes) {
    std::size_t const two_grids =
        measure_scratch([&](Arena& own) { take_grid<char>(own, model), take_grid<char>(own, model); });
    return {Numbering::take(arena, model), arena.take_arena(greater(two_grids, step_bytes)), arena.mark(),
            take_grid<std::int8_t>(arena, model)};
  }
};

struct StartsStream {
  Bordered<std::int8_t> network;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Around<IsInner> const& cell) const {
    bool const has_donors = count_donors(cell, network) > 0;
    return (network(cell.row, cell.column) != no_data) & !has_donors;
  }
};

struct DropConfluences {
  Bordered<std::int8_t> network;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION std::int8_t operator()(Around<IsInner> const& cell) const {
    std::int8_t const direction = network(cell.row, cell.column);
    return count_donors(cell, network) > 1 ? no_data : direction;
  }
};

/// Numbers the last cell of each link, and returns their count.
template <class Exec>
std::int64_t number_links(Exec const& exec, NetworkScratch const& scratch) {
  StreamGrid const network = scratch.network.read_only();
  Arena arena = scratch.steps;
  auto const without_confluences = take_grid<std::int8_t>(arena, network);
  map_cells(exec, "thalweg::flow::confluences", without_confluences, DropConfluences{network});
  return number_cells(exec, arena, scratch.numbering, network,
                      EndsPath<std::int8_t>{network, without_confluences.read_only()});
}

}  // namespace thalweg::flow::detail
