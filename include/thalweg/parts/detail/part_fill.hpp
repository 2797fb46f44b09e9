#pragma once

#include <cstdint>
#include <vector>

#include "../../flow/detail/fill/stages.hpp"
#include "part_grids.hpp"

namespace thalweg::parts {

/// A fill of one part, which waits half-way for the levels of its anchors: the basins on its rim.
template <class Height, Mode M>
struct PartFill {
  using Graph = flow::detail::SpillGraph<Height>;
  using Map = flow::detail::BasinMap<Height, M>;
  using Link = typename Map::NodePass;
  using Id = typename Graph::Id;

  struct NumberAnchors {};
  struct KeepAnchorPasses {};
  struct OpenAnchors {};

  flow::detail::FillStages<Height, M> stages;
  Id* anchor_nodes;    ///< the ocean first
  Id* anchor_numbers;  ///< for each node of the graph
  flow::detail::Merger<Id, Height> anchors;
  Link* links;

  template <class Exec>
  static PartFill take(Exec const& exec, Arena& arena, int rows, int columns) {
    using Level = typename Map::Level;
    auto const stages = flow::detail::FillStages<Height, M>::take(exec, arena, {rows, columns, true});
    std::int64_t const most = Rim{rows, columns}.own_count() + 1;
    return {stages,
            arena.take<Id>(most),
            arena.take<Id>(Map::max_nodes(stages.map.tiling)),
            {arena.take<Id>(most), arena.take<Level>(most), arena.take<Level>(most), arena.take<Id>(most)},
            arena.take<Link>(most)};
  }

  /// Merges every other basin into one of the `nodes`. Returns a spanning forest of them, by their places in `nodes`.
  template <class Exec>
  std::vector<Link> merge_into(Exec const& exec, std::vector<Id> const& nodes, typename Map::Tally const& size) {
    auto const count = static_cast<std::int64_t>(nodes.size());
    upload(exec, anchor_nodes, nodes);
    assign(exec, anchor_numbers, size.nodes, Id{flow::detail::Merger<Id, Height>::nowhere});
    launch<NumberAnchors>(exec, "thalweg::parts::fill::number_anchors", count, *this);
    stages.graph.anchors = anchor_numbers;
    stages.graph.solve(exec, size.passes, size.nodes);

    launch<KeepAnchorPasses>(exec, "thalweg::parts::fill::keep_anchor_passes", size.passes, *this);
    assign(exec, links, count, {});
    Graph{anchors, stages.graph.live, stages.graph.news, stages.graph.passes, nullptr, links}.solve(exec, size.passes,
                                                                                                    count);
    return download(exec, links, count);
  }

  /// Lets the nodes that are `a` in `spills` drain at those levels, with all that has merged into them.
  template <class Exec>
  void open(Exec const& exec, std::vector<Link> const& spills) const {
    upload(exec, links, spills);
    launch<OpenAnchors>(exec, "thalweg::parts::fill::open_anchors", static_cast<std::int64_t>(spills.size()), *this);
    launch<typename Graph::Join>(exec, "thalweg::flow::fill::join", stages.graph.nodes, stages.graph);
  }

  KOKKOS_FUNCTION void operator()(NumberAnchors /*step*/, std::int64_t i) const {
    anchor_numbers[anchor_nodes[i]] = static_cast<Id>(i);
  }

  /// The passes that are left all run between anchors.
  KOKKOS_FUNCTION void operator()(KeepAnchorPasses /*step*/, std::int64_t i) const {
    Link& pass = stages.graph.passes[i];
    pass = stages.graph.is_left(i) ? Link{anchor_numbers[pass.a], anchor_numbers[pass.b], pass.level} : Link{};
  }

  KOKKOS_FUNCTION void operator()(OpenAnchors /*step*/, std::int64_t i) const {
    stages.graph.merger.lowest[links[i].a] = links[i].level;
    stages.graph.merger.target[links[i].a] = flow::detail::ocean;
  }
};

}  // namespace thalweg::parts
