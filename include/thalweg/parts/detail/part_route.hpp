#pragma once

#include <cstdint>

#include "../../flow/detail/flats/stages.hpp"
#include "part_grids.hpp"

namespace thalweg::parts {

/// Gives the rim's cells their receivers, with the halo in view, and notes their traits for the neighbours' flats.
template <class Height, class Direction>
struct RimReceivers {
  flow::detail::Descent<Height> descent;
  Frame frame;
  Grid<Height const> heights;
  Grid<Direction> directions;
  flow::detail::OutletRule outlets;
  Halo<Height> halo_heights;
  Halo<std::uint8_t> halo_traits;
  std::uint8_t* own_traits;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Rim const rim = halo_heights.rim;
    LocalCell const cell = rim.own_cell(number);
    if (rim.own_number(cell) != number) return;
    Height const own = heights(cell.row, cell.column);
    if (descent.nodata.marks(own)) {
      own_traits[number] = outlets.missing;
      return;
    }

    // The neighbours by the compass. One that is missing stands level, where the rule passes it over.
    constexpr int centre = 4;
    Height around[9];
    std::uint8_t traits[9];
    around[centre] = own;
    traits[centre] = outlets.marks(cell.row, cell.column) ? flow::detail::trait::marked : 0;
    unroll<1>(0, 8, [&](int k) {
      LocalCell const other{cell.row + frame.down(k), cell.column + frame.across(k)};
      bool const inside = rim.contains(other);
      Height const height = inside ? heights(other.row, other.column) : halo_heights.at(other.row, other.column, 0);
      std::uint8_t const own_trait = descent.nodata.marks(height) ? outlets.missing : flow::detail::trait::valid;
      int const at = centre + Frame{}.offset(k, 3);
      traits[at] = inside ? own_trait : halo_traits.at(other.row, other.column, 0);
      around[at] = traits[at] == flow::detail::trait::valid ? height : own;
    });
    flow::detail::Descent<Height> const rule{
        {around, 3, 1, 3, 3}, descent.nodata, descent.spacing_of(frame.transposed ? cell.column : cell.row)};
    int const receiver = rule.receiver(1, 1).direction;
    directions(cell.row, cell.column) = static_cast<Direction>(receiver);
    bool const is_flat = receiver == flow::no_flow && !flow::detail::OutletRule::is_outlet(traits + centre, 3);
    own_traits[number] = flow::detail::trait::valid | (is_flat ? flow::detail::SeedFlats<Height, Direction>::stuck : 0);
  }
};

/// Lists the tiles into which the halo has a shorter way than they know.
struct WakeRimTiles {
  flow::detail::FlatMap map;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Rim const rim = map.tiling.rim();
    LocalCell const cell = rim.own_cell(number);
    Tile const tile = map.tiling.tile_at(cell.row, cell.column);
    Side const side = map.tiling.side(tile, rim.side_of_own(number));
    int const position = side.horizontal ? cell.column - tile.left : cell.row - tile.top;
    auto const index = static_cast<std::uint32_t>(map.tiling.index_of_tile_at(cell.row, cell.column));
    unroll<1>(0, flow::detail::field::count, [&](int which) {
      if (flow::detail::Bank::read(map.distances_of(which), side, position).shorter_entry() !=
          flow::detail::Flood::never)
        map.queue.call(flow::detail::field::count * index + static_cast<std::uint32_t>(which));
    });
  }
};

/// The scratch memory of one part's routing, and the steps that bring its flats in line with the neighbours'.
template <class Height, Mode M>
struct PartRoute {
  struct Distances {
    std::int64_t of[flow::detail::field::count] = {flow::detail::FlatMap::not_flat, flow::detail::FlatMap::not_flat};
  };

  flow::detail::RouteStages<Height, M> stages;
  Height* own_heights;
  Height* halo_heights;
  std::uint8_t* own_traits;
  std::uint8_t* halo_traits;

  template <class Exec>
  static PartRoute take(Exec const& exec, Arena& arena, Rim rim, std::size_t row_cell_sizes) {
    return {flow::detail::RouteStages<Height, M>::take(exec, arena, {rim.rows, rim.columns, true}, row_cell_sizes),
            arena.take<Height>(rim.own_count()), arena.take<Height>(rim.halo_count()),
            arena.take<std::uint8_t>(rim.own_count()), arena.take<std::uint8_t>(rim.halo_count())};
  }

  template <class Exec>
  List<Distances> own_distances(Exec const& exec) const {
    auto const& tiling = stages.map.tiling;
    List<Distances> own(tiling.rim().own_count());
    for (int which = 0; which < flow::detail::field::count; ++which) {
      auto const found =
          download(exec, stages.map.distances_of(which) + tiling.inner_slots(), tiling.rim().own_count());
      for (std::size_t i = 0; i < own.size(); ++i) own[i].of[which] = found[i];
    }
    return own;
  }

  template <class Exec>
  void set_halo(Exec const& exec, List<Distances> const& halo) const {
    List<std::int64_t> values(halo.size());
    for (int which = 0; which < flow::detail::field::count; ++which) {
      for (std::size_t i = 0; i < halo.size(); ++i) values[i] = halo[i].of[which];
      upload(exec, stages.map.distances_of(which) + stages.map.tiling.first_halo_slot(), values);
    }
  }

  template <class Exec>
  void flood_from_halo(Exec const& exec) const {
    flow::detail::FlatMap const& map = stages.map;
    launch(exec, "thalweg::parts::route::wake", map.tiling.rim().own_count(), WakeRimTiles{map});
    stages.flood_on(exec);
  }
};

}  // namespace thalweg::parts
