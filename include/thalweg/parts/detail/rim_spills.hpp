#pragma once

#include <cstdint>

#include "../../flow/detail/fill/graph.hpp"
#include "node_index.hpp"

namespace thalweg::parts {

template <class Height>
struct RimPass {
  Node from;
  Node to;
  typename flow::detail::Levels<Height>::Level level;
};

/// The passes between the basins on the parts' rims. Node() is the ocean. A group shows a spanning forest of the
/// basins on its own rim, and a basin's answer is a pass straight to the ocean, at the level where it spills.
template <class Host, class Height>
struct RimSpills {
  using Record = RimPass<Height>;

  Host host;

  static Node subject(Record const& answer) { return answer.from; }

  [[nodiscard, gnu::cold]] List<Record> contract(List<Record> const& records, Group group) const {
    Spills spills(host, records);
    Graph& graph = spills.graph;
    NodeIndex const& nodes = spills.nodes;
    List<Id> anchors(nodes.size());
    launch(host, "thalweg::parts::graph::anchor", nodes.size(),
           [&](std::int64_t i) { anchors[i] = group.shows(nodes[i].node) ? 0 : graph.merger.nowhere; });
    graph.anchors = anchors.data();
    graph.solve(host, std::ssize(records), nodes.size());

    launch(host, "thalweg::parts::graph::keep_passes", std::ssize(records), [&](std::int64_t i) {
      if (!graph.is_left(i)) graph.passes[i] = {};
    });
    List<Link> links(nodes.size());
    graph.anchors = nullptr;
    graph.links = links.data();
    graph.solve(host, std::ssize(records), nodes.size());
    return selected(
        host, nodes.size(), [&](std::int64_t i) { return links[i].a != links[i].b; },
        [&](std::int64_t i) { return Record{nodes[links[i].a].node, nodes[links[i].b].node, links[i].level}; });
  }

  [[nodiscard, gnu::cold]] List<Record> resolve(List<Record> const& records, Group group) const {
    Spills spills(host, records);
    NodeIndex const& nodes = spills.nodes;
    spills.graph.solve(host, std::ssize(records), nodes.size());
    auto const& merger = spills.graph.merger;
    return selected(
        host, nodes.size(),
        [&](std::int64_t i) { return merger.root[i] == flow::detail::ocean && group.holds(nodes[i].node); },
        [&](std::int64_t i) { return Record{nodes[i].node, Node(), merger.spill[i]}; });
  }

 private:
  using Graph = flow::detail::SpillGraph<Height>;
  using Id = typename Graph::Id;
  using Level = typename Graph::Level;
  using Link = flow::detail::Pass<Id, Level>;

  struct Spills {
    NodeIndex nodes;
    List<unsigned char> memory;
    Graph graph;

    Spills(Host const& threads, List<Record> const& records)
        : nodes(threads, records), graph(carve_host(threads, memory, [&](Arena& arena) {
            std::int64_t const count = nodes.size();
            return Graph{
                {arena.take<Id>(count), arena.take<Level>(count), arena.take<Level>(count), arena.take<Id>(count)},
                arena.take<std::uint8_t>(records.size()),
                arena.take<typename Graph::News>(1),
                arena.take<Link>(records.size())};
          })) {
      launch(threads, "thalweg::parts::graph::passes", std::ssize(records), [&](std::int64_t i) {
        graph.passes[i] = {nodes.of_record(i).from, nodes.of_record(i).to, records[i].level};
      });
    }
  };
};

}  // namespace thalweg::parts
