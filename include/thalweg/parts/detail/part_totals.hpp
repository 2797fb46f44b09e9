#pragma once

#include <cstdint>

#include "../../flow/detail/forest/sums.hpp"
#include "rim_flows.hpp"

namespace thalweg::parts {

/// What becomes of the flow at one of the rim's own numbers.
template <class Value>
struct RimFlow {
  static constexpr std::int32_t stays = -1;

  Value leaving;         ///< what leaves the part here, of its own
  std::int32_t heading;  ///< and its step along the rim
  std::int32_t exit;     ///< the number at which a flow that enters here leaves again
};

/// A downstream sweep of one part, which waits half-way for the flows into its rim. In the forest of its crossings,
/// those are the leaves in the halo's slots.
template <Mode M, class Sweep, class Value>
struct PartTotals {
  struct StartPaths {};
  struct LinkPaths {};
  struct Prune {};
  struct ReadRim {};

  Sweep sweep;
  Slabs slabs;
  LastSlots paths;
  RimFlow<Value>* flows;
  // The forest as it is with a flow from every halo slot.
  std::uint32_t* first_child;
  std::uint32_t* sibling;

  template <class Exec, class Direction, class Source, class Combine>
  static PartTotals take(Exec const& exec, Arena& arena, Grid<Direction const> const& directions, Frame frame,
                         Source const& source, Combine const& operation) {
    typename Sweep::Tiles const tiling{directions.rows, directions.columns, true};
    auto const [forest, notes, slabs] = flow::detail::take_downstream_scratch<Sweep>(exec, arena, tiling, operation);
    return {{directions, frame, tiling, source, forest, notes}, slabs,
            LastSlots::take(arena, tiling.slots(), {}),         arena.take<RimFlow<Value>>(tiling.rim().own_count()),
            arena.take<std::uint32_t>(tiling.slots()),          arena.take<std::uint32_t>(tiling.slots())};
  }

  /// Adds up the part with no inflows. Throws for a fault in its own directions; `origin` is as for Faults.
  template <class Exec>
  List<RimFlow<Value>> flows_on_rim(char const* call, Exec const& exec, std::uint64_t origin) {
    auto const& tiling = sweep.tiling;
    std::int64_t const halo = tiling.first_halo_slot();
    assign(exec, sweep.forest.headings + halo, tiling.rim().halo_count(), std::int8_t{flow::detail::no_crossing});
    assign(exec, first_child + halo, tiling.rim().halo_count(), std::uint32_t{flow::detail::no_slot});
    assign(exec, sibling + tiling.inner_slots(), tiling.slots() - tiling.inner_slots(),
           std::uint32_t{flow::detail::no_slot});
    Sweep whole = sweep;
    whole.forest.first_child = first_child;
    whole.forest.sibling = sibling;
    flow::detail::gather_crossings<M>(call, exec, whole, slabs, origin);
    solve(call, exec, origin);

    assign(exec, paths.tally, 1, {});
    launch<StartPaths>(exec, "thalweg::parts::downstream::start_paths", tiling.slots(), *this);
    launch<LinkPaths>(exec, "thalweg::parts::downstream::link_paths", halo, *this);
    paths.solve(exec, tiling.slots());
    launch<ReadRim>(exec, "thalweg::parts::downstream::read_rim", tiling.rim().own_count(), *this);
    return download(exec, flows, tiling.rim().own_count());
  }

  /// `inflows` has, for each halo number, what enters the cell straight across from it.
  template <class Exec>
  void admit(char const* call, Exec const& exec, List<Maybe<Value>> const& inflows) {
    std::int64_t const halo = sweep.tiling.first_halo_slot();
    upload_table(exec, sweep.forest.own + halo, inflows.size(), [&](std::size_t i) { return inflows[i].value; });
    upload_table(exec, sweep.forest.headings + halo, inflows.size(),
                 [&](std::size_t i) { return inflows[i].exists ? std::int8_t{0} : flow::detail::no_crossing; });
    solve(call, exec, 0);
  }

  KOKKOS_FUNCTION void operator()(StartPaths /*step*/, std::int64_t slot) const {
    paths.latest[slot] = {static_cast<std::uint32_t>(slot), LastSlots::finished};
  }

  KOKKOS_FUNCTION void operator()(LinkPaths /*step*/, std::int64_t slot) const {
    for (std::uint32_t child = first_child[slot]; child != flow::detail::no_slot; child = sibling[child]) {
      paths.latest[child].next = static_cast<std::uint32_t>(slot);
    }
  }

  /// Leaves out the halo slots through which nothing flows.
  KOKKOS_FUNCTION void operator()(Prune /*step*/, std::int64_t slot) const {
    auto const flows_through = [&](std::int64_t other) {
      return sweep.forest.headings[other] != flow::detail::no_crossing;
    };
    auto const first_that_flows = [&](std::uint32_t other) {
      while (other != flow::detail::no_slot && !flows_through(other)) other = sibling[other];
      return other;
    };
    if (!flows_through(slot)) return;
    sweep.forest.first_child[slot] = first_that_flows(first_child[slot]);
    sweep.forest.sibling[slot] = first_that_flows(sibling[slot]);
  }

  KOKKOS_FUNCTION void operator()(ReadRim /*step*/, std::int64_t number) const {
    auto const& tiling = sweep.tiling;
    std::int64_t const slot = tiling.inner_slots() + number;
    std::int64_t const last = paths.latest[tiling.first_halo_slot() + tiling.rim().halo_facing(number)].value;
    bool const leaves = last >= tiling.inner_slots() && last < tiling.first_halo_slot();
    std::int8_t const heading = sweep.forest.headings[slot];
    flows[number] = {heading == flow::detail::no_crossing ? Value{} : sweep.forest.total(slot), heading,
                     leaves ? static_cast<std::int32_t>(last - tiling.inner_slots()) : RimFlow<Value>::stays};
  }

 private:
  template <class Exec>
  void solve(char const* call, Exec const& exec, std::uint64_t origin) {
    launch<Prune>(exec, "thalweg::parts::downstream::prune", sweep.tiling.slots(), *this);
    assign(exec, sweep.forest.tally, 1, {});
    sweep.forest.round = 0;
    flow::detail::total_crossings(call, exec, sweep, origin);
  }
};

}  // namespace thalweg::parts
