#pragma once

// The second stage of a fill: the level at which each node spills to the ocean.

#include <cstdint>

#include "basin_map.hpp"

namespace thalweg::flow::detail {

/// Adds the passes across seams. A thread takes a run of slots, and keeps the lowest of consecutive passes
/// between the same two nodes.
template <class Height, Mode M>
struct CrossSeams {
  using Map = BasinMap<Height, M>;
  using Level = typename Map::Level;
  static constexpr int run = M == Mode::solo ? 256 : 2;

  Map map;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    typename Map::NodePass found[2 * run] = {};
    std::uint32_t count = 0;
    auto const link = [&](Bank const& a, Bank const& b) {
      if (!a.valid || !b.valid || a.node == b.node) return;
      Level const level = greater(a.level, b.level);
      if (count > 0 && found[count - 1].a == a.node && found[count - 1].b == b.node) {
        found[count - 1].level = lesser(found[count - 1].level, level);
      } else {
        found[count++] = {a.node, b.node, level};
      }
    };

    std::int64_t const end = lesser((index + 1) * run, map.tiling.inner_slots());
    for (std::int64_t slot = index * run; slot < end;) {
      SeamCell const cell = map.tiling.cell_of_slot(slot);
      int const length = cell.horizontal ? map.tiling.columns : map.tiling.rows;
      std::int64_t const bank_end = slot + length - (cell.horizontal ? cell.column : cell.row);
      bool const is_closed = cell.horizontal ? wraps_across(map.tiling.wrap) : wraps_down(map.tiling.wrap);
      for (; cell.toward > 0 && slot < lesser(end, bank_end); ++slot) {
        Bank const near = bank(slot);
        Bank const far = bank(slot + length);
        link(near, far);
        if (slot + 1 == bank_end && !is_closed) continue;
        std::int64_t const next = slot + 1 == bank_end ? bank_end - length : slot + 1;
        Bank const next_near = bank(next);
        Bank const next_far = bank(next + length);
        bool const falls = is_shortcut(near, next_far, next_near, far);
        if (falls || is_shortcut(next_near, far, near, next_far))
          link(falls ? near : next_near, falls ? next_far : far);
      }
      slot = bank_end;
    }
    if (count == 0) return;
    std::uint32_t const first = Atomics::add(&map.tally->passes, count);
    for (std::uint32_t i = 0; i < count; ++i) map.passes[first + i] = found[i];
  }

 private:
  struct Bank {
    bool valid;
    std::uint32_t node;
    Level level;
  };

  KOKKOS_FUNCTION Bank bank(std::int64_t slot) const {
    return {map.slot_nodes[slot] != Map::no_node, map.slot_nodes[slot], map.slot_levels[slot]};
  }

  /// Whether the diagonal from a to b is lower than both ways round. At most one in a 2 x 2 block is.
  KOKKOS_FUNCTION static bool is_shortcut(Bank const& a, Bank const& b, Bank const& left, Bank const& right) {
    Level const level = greater(a.level, b.level);
    return a.valid && b.valid && (!left.valid || level < left.level) && (!right.valid || level < right.level);
  }
};

/// Boruvka rounds over the whole graph, a kernel a step. Each thread keeps its own short run of passes compact.
template <class Height>
struct SpillGraph {
  using Level = typename Levels<Height>::Level;
  using Id = std::uint32_t;
  static constexpr int run = 2;
  static constexpr int jumps_a_launch = 16;

  struct Start {};
  struct OfferLevels {};
  struct OfferTargets {};
  struct Join {};
  struct FindRoots {};

  /// Kernels report by posting the number of their launch, so nothing has to be cleared.
  struct News {
    int joined = 0;
    int unsettled = 0;
  };

  Merger<Id, Height> merger;
  std::uint8_t* live;  ///< the passes left in each run
  News* news;
  Pass<Id, Level>* passes;
  Id const* anchors = nullptr;       ///< if given, only the nodes marked `nowhere` here may move
  Pass<Id, Level>* links = nullptr;  ///< if given, gets the join of each node that has made one: a spanning forest
  std::int64_t nodes = 0;
  std::int64_t pass_count = 0;
  int stamp = 0;

  template <class Map>
  static SpillGraph take(Arena& arena, Map const& map) {
    std::int64_t const most = Map::max_nodes(map.tiling);
    return {{map.slot_nodes, map.slot_levels, arena.take<Level>(most), arena.take<std::uint32_t>(most)},
            arena.take<std::uint8_t>(ceil_div(Map::max_passes(map.tiling), run)),
            arena.take<News>(1),
            map.passes};
  }

  /// Afterwards a node that can drain has the ocean as its root, and its level in merger.spill.
  template <class Exec>
  [[gnu::noinline]] void solve(Exec const& exec, std::int64_t all_pass_count, std::int64_t node_count) {
    pass_count = all_pass_count;
    nodes = node_count;
    std::int64_t const runs = ceil_div(pass_count, run);
    launch<Start>(exec, "thalweg::flow::fill::start_graph", greater(nodes, runs), *this);
    for (bool joined = runs > 0; joined;) {
      int const round = ++stamp;
      launch<OfferLevels>(exec, "thalweg::flow::fill::offer_levels", runs, *this);
      launch<OfferTargets>(exec, "thalweg::flow::fill::offer_targets", runs, *this);
      launch<Join>(exec, "thalweg::flow::fill::join", nodes, *this);
      News latest;
      do {
        ++stamp;
        launch<FindRoots>(exec, "thalweg::flow::fill::find_roots", nodes, *this);
        latest = read_back(exec, news);
      } while (latest.unsettled == stamp);
      joined = latest.joined == round;
    }
  }

  /// Once solved, whether this place in `passes` holds one that still runs between two groups.
  KOKKOS_FUNCTION bool is_left(std::int64_t pass) const { return pass % run < live[pass / run]; }

  KOKKOS_FUNCTION void operator()(Start /*step*/, std::int64_t i) const {
    if (i == 0) *news = {};
    if (i < nodes) merger.start(static_cast<Id>(i));
    if (i * run < pass_count) live[i] = static_cast<std::uint8_t>(lesser<std::int64_t>(run, pass_count - i * run));
  }

  KOKKOS_FUNCTION void operator()(OfferLevels /*step*/, std::int64_t i) const {
    if (live[i] == 0) return;
    live[i] =
        static_cast<std::uint8_t>(merger.template offer_levels<Atomics>(passes + i * run, live[i], Moves{anchors}));
  }

  KOKKOS_FUNCTION void operator()(OfferTargets /*step*/, std::int64_t i) const {
    merger.template offer_targets<Atomics>(passes + i * run, live[i], Moves{anchors});
  }

  KOKKOS_FUNCTION void operator()(Join /*step*/, std::int64_t node) const {
    if (!merger.join(static_cast<Id>(node))) return;
    Atomics::announce(&news->joined, stamp);
    if (links != nullptr) links[node] = {static_cast<Id>(node), merger.root[node], merger.lowest[node]};
  }

  KOKKOS_FUNCTION void operator()(FindRoots /*step*/, std::int64_t node) const {
    if (!merger.find_root(static_cast<Id>(node), jumps_a_launch)) Atomics::announce(&news->unsettled, stamp);
  }

 private:
  struct Moves {
    Id const* anchors;

    KOKKOS_FUNCTION bool operator()(Id node) const {
      return node != ocean && (anchors == nullptr || anchors[node] == Merger<Id, Height>::nowhere);
    }
  };
};

}  // namespace thalweg::flow::detail
