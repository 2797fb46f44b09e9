#pragma once

#include <cstdint>

#include "../../flow/detail/forest/downstream_graph.hpp"
#include "rim_paths.hpp"

namespace thalweg::parts {

/// An amount or none, since an operation need have no identity.
template <class Value>
struct Maybe {
  Value value{};
  bool exists = false;
};

template <class Combine>
struct CombineMaybe {
  Combine operation;

  template <class Value>
  KOKKOS_FUNCTION Maybe<Value> operator()(Maybe<Value> const& a, Maybe<Value> const& b) const {
    return a.exists && b.exists ? Maybe<Value>{operation(a.value, b.value), true} : a.exists ? a : b;
  }
};

struct Later {
  KOKKOS_FUNCTION std::uint32_t operator()(std::uint32_t /*earlier*/, std::uint32_t later) const { return later; }
};

/// From each slot to the last one on its way.
using LastSlots = flow::detail::SlotPaths<std::uint32_t, Later>;

/// A node is a cell on a part's rim. `amount` arrives at `to`, and so does all that arrives at `from`.
template <class Value>
struct Relay {
  Node from;
  Node to;
  Maybe<Value> amount{};
};

/// The flows that parts relay between the cells on their rims. A group reports the flow that starts within it, and
/// where each inflow leaves it again. A cell's answer is all that is relayed to it.
template <class Host, class Value, class Combine>
struct RimFlows {
  using Record = Relay<Value>;

  Host host;
  char const* call;
  Partition const* partition;
  Combine operation;

  static Node subject(Record const& answer) { return answer.to; }

  [[nodiscard, gnu::cold]] List<Record> contract(List<Record> const& records, Group group) const {
    NodeIndex const nodes(host, records);
    List<Record> const leaving = arrivals(records, nodes, group, false);

    List<unsigned char> memory;
    auto paths = carve_host(host, memory, [&](Arena& arena) { return LastSlots::take(arena, nodes.size(), {}); });
    *paths.tally = {};
    launch(host, "thalweg::parts::graph::paths", nodes.size(), [&](std::int64_t i) {
      bool const ends = nodes[i].leaving == NodeIndex::none;
      paths.latest[i] = {static_cast<std::uint32_t>(i),
                         ends ? LastSlots::finished : nodes.of_record(nodes[i].leaving).to};
    });
    paths.solve(host, nodes.size());
    auto const last_of = [&](std::int64_t i) { return nodes[paths.latest[nodes.of_record(i).to].value].node; };
    auto const passes_through = [&](std::int64_t i) {
      return records[i].from != Node() && group.shows(records[i].from) && !group.holds(last_of(i));
    };
    List<Record> shown = selected(host, std::ssize(records), passes_through,
                                  [&](std::int64_t i) { return Record{records[i].from, last_of(i)}; });
    shown.insert(shown.end(), leaving.begin(), leaving.end());
    return shown;
  }

  [[nodiscard, gnu::cold]] List<Record> resolve(List<Record> const& records, Group group) const {
    return arrivals(records, NodeIndex(host, records), group, true);
  }

 private:
  /// All that arrives at each node `within` the group, or at each outside it. Throws a LoopError for a loop.
  [[gnu::cold]] List<Record> arrivals(List<Record> const& records, NodeIndex const& nodes, Group group,
                                      bool within) const {
    // The records are the forest's crossings. After them, each node has a slot from which its total is read.
    using Forest = flow::detail::CrossingForest<Maybe<Value>, CombineMaybe<Combine>, Mode::solo>;
    static_assert(flow::detail::no_slot == NodeIndex::none);
    std::int64_t const count = std::ssize(records);
    List<unsigned char> memory;
    auto forest =
        carve_host(host, memory, [&](Arena& arena) { return Forest::take(arena, count + nodes.size(), {operation}); });
    *forest.tally = {};
    launch(host, "thalweg::parts::graph::forest", count + nodes.size(), [&](std::int64_t i) {
      forest.headings[i] = 0;
      forest.own[i] = i < count ? records[i].amount : Maybe<Value>{};
      forest.first_child[i] = nodes[i < count ? nodes.of_record(i).from : i - count].arrival;
      if (i < count) forest.sibling[i] = nodes.of_record(i).earlier_arrival;
    });
    bool const is_solved = forest.solve(host, count);
    for (std::int64_t i = 0; !is_solved && i < count; ++i) {
      Node const node = records[i].from;
      if (forest.is_on_loop(i))
        throw_loop(call, partition->cell_of(node.seat(), partition->rim_of(node.seat()).own_cell(node.number())));
    }
    auto const is_wanted = [&](std::int64_t i) {
      return group.holds(nodes[i].node) == within && forest.total(count + i).exists;
    };
    return selected(host, nodes.size(), is_wanted,
                    [&](std::int64_t i) { return Record{Node(), nodes[i].node, forest.total(count + i)}; });
  }
};

}  // namespace thalweg::parts
