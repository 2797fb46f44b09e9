#pragma once

#include <cstdint>
#include <vector>

#include "../../flow/accumulate.hpp"
#include "../../flow/detail/forest/upstream_graph.hpp"
#include "../../raster/detail/launch.hpp"
#include "call.hpp"

namespace thalweg::mpi::detail {

/// What becomes of the flow at one of the rim's own numbers.
template <class Value>
struct RimFlow {
  static constexpr std::int32_t stays = -1;

  Value leaving;         ///< what leaves the rectangle here, of its own
  std::int32_t heading;  ///< and its step along the rim
  std::int32_t exit;     ///< the number at which a flow that enters here leaves again
};

/// An accumulation of one rank's rectangle, which waits half-way for the flows into its rim. In the forest of its
/// crossings, those are the leaves in the halo's slots.
template <Mode M, class Direction, class Value, class Source>
struct PartTotals {
  using Sweep = flow::detail::DownstreamSweep<M, Direction, Value, flow::detail::Plus, Source>;
  using Forest = flow::detail::CrossingForest<Value, flow::detail::Plus, M>;

  struct Later {
    KOKKOS_FUNCTION std::uint32_t operator()(std::uint32_t /*earlier*/, std::uint32_t later) const { return later; }
  };
  using Paths = flow::detail::SlotPaths<std::uint32_t, Later>;  // from each slot to the last crossing of its flow

  struct StartPaths {};
  struct LinkPaths {};
  struct ReadRim {};

  Sweep sweep;
  Slabs slabs;
  Paths paths;
  RimFlow<Value>* flows;

  template <class Exec>
  static PartTotals take(Exec const& exec, Arena& arena, Grid<Direction const> const& directions, Frame frame,
                         Source const& source) {
    typename Sweep::Tiles const tiling{directions.rows, directions.columns, true};
    return {
        {directions, frame, tiling, source, Forest::take(arena, tiling.slots(), {}), Sweep::take_notes(arena, tiling)},
        Slabs::take<Sweep>(exec, arena, tiling.tiles()),
        Paths::take(arena, tiling.slots(), {}),
        arena.take<RimFlow<Value>>(tiling.rim().own_count())};
  }

  /// Adds up the rectangle with no inflows. Throws for a fault in its own directions.
  template <class Exec>
  std::vector<RimFlow<Value>> flows_on_rim(Exec const& exec, Call const& call) {
    auto const& tiling = sweep.tiling;
    Forest const& forest = sweep.forest;
    std::int64_t const halo = tiling.first_halo_slot();
    std::int64_t const halo_count = tiling.rim().halo_count();
    assign(exec, forest.headings + halo, halo_count, {});
    assign(exec, forest.own + halo, halo_count, {});
    assign(exec, forest.first_child + halo, halo_count, std::uint32_t{flow::detail::no_slot});
    assign(exec, forest.sibling + tiling.inner_slots(), tiling.slots() - tiling.inner_slots(),
           std::uint32_t{flow::detail::no_slot});
    flow::detail::total_crossings<M>(call.name(), exec, sweep, slabs, call.origin());

    assign(exec, paths.tally, 1, {});
    launch<StartPaths>(exec, "thalweg::mpi::accumulate::start_paths", tiling.slots(), *this);
    launch<LinkPaths>(exec, "thalweg::mpi::accumulate::link_paths", halo, *this);
    paths.solve(exec, tiling.slots());
    launch<ReadRim>(exec, "thalweg::mpi::accumulate::read_rim", tiling.rim().own_count(), *this);
    return download(exec, flows, tiling.rim().own_count());
  }

  /// `inflows` has a value for each halo number: what enters the cell straight across from it.
  template <class Exec>
  void admit(Exec const& exec, std::vector<Value> const& inflows) {
    upload(exec, sweep.forest.own + sweep.tiling.first_halo_slot(), inflows);
    assign(exec, sweep.forest.tally, 1, {});
    sweep.forest.round = 0;
    sweep.forest.solve(exec, sweep.tiling.slots());
  }

  KOKKOS_FUNCTION void operator()(StartPaths /*step*/, std::int64_t slot) const {
    paths.latest[slot] = {static_cast<std::uint32_t>(slot), Paths::finished};
  }

  KOKKOS_FUNCTION void operator()(LinkPaths /*step*/, std::int64_t slot) const {
    for (std::uint32_t child = sweep.forest.first_child[slot]; child != flow::detail::no_slot;
         child = sweep.forest.sibling[child]) {
      paths.latest[child].next = static_cast<std::uint32_t>(slot);
    }
  }

  KOKKOS_FUNCTION void operator()(ReadRim /*step*/, std::int64_t number) const {
    auto const& tiling = sweep.tiling;
    std::int64_t const slot = tiling.inner_slots() + number;
    std::int64_t const last = paths.latest[tiling.first_halo_slot() + tiling.rim().halo_facing(number)].value;
    bool const leaves = last >= tiling.inner_slots() && last < tiling.first_halo_slot();
    std::int8_t const heading = sweep.forest.headings[slot];
    flows[number] = {heading == flow::detail::no_crossing ? Value{0} : sweep.forest.total(slot), heading,
                     leaves ? static_cast<std::int32_t>(last - tiling.inner_slots()) : RimFlow<Value>::stays};
  }
};

}  // namespace thalweg::mpi::detail
