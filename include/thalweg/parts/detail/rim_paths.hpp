#pragma once

#include <cstdint>

#include "../../flow/detail/forest/upstream_graph.hpp"
#include "node_index.hpp"
#include "partition.hpp"

namespace thalweg::parts {

[[noreturn]] inline void throw_loop(char const* call, Cell cell) {
  flow::detail::Faults::throw_loop(call, Frame{}.key(static_cast<int>(cell.row), static_cast<int>(cell.column)));
}

/// A node is a cell of a part's halo. Its result is `value` joined with the result of `to`, unless that is Node().
template <class Value>
struct RimPath {
  Node from;
  Node to;
  Value value;
};

/// The paths that lead from part to part. A group shows the stretches between the nodes on its rim, and a node's answer
/// is its whole path.
template <class Host, class Value, class Combine>
struct RimPaths {
  using Record = RimPath<Value>;

  Host host;
  char const* call;
  Partition const* partition;
  Combine operation;

  static Node subject(Record const& answer) { return answer.from; }

  [[nodiscard]] List<Record> contract(List<Record> const& records, Group group) const {
    return joined(records, &group);
  }

  [[nodiscard]] List<Record> resolve(List<Record> const& records, Group /*group*/) const {
    return joined(records, nullptr);
  }

  struct Join {
    Combine operation;

    KOKKOS_FUNCTION Record operator()(Record const& upper, Record const& lower) const {
      return {upper.from, lower.to, operation(upper.value, lower.value)};
    }
  };

 private:
  /// The paths from each node that `showing` shows to the next, or else the whole paths of all. A later record replaces
  /// an earlier one from the same node. Throws a LoopError for a loop.
  [[gnu::cold]] List<Record> joined(List<Record> const& records, Group const* showing) const {
    using Paths = flow::detail::SlotPaths<Record, Join>;
    NodeIndex const nodes(host, records);
    std::int64_t const count = std::ssize(records);
    List<unsigned char> memory;
    auto paths = carve_host(host, memory, [&](Arena& arena) { return Paths::take(arena, count, {operation}); });
    *paths.tally = {};
    launch(host, "thalweg::parts::graph::paths", count, [&](std::int64_t i) {
      std::uint32_t const next = nodes[nodes.of_record(i).to].leaving;
      bool const stops = next == NodeIndex::none || (showing != nullptr && showing->shows(records[next].from));
      paths.latest[i] = {records[i], stops ? Paths::finished : next};
    });
    bool const is_solved = paths.solve(host, count);
    for (std::int64_t i = 0; !is_solved && i < count; ++i) {
      if (paths.latest[i].next == Paths::finished) continue;
      Node const node = records[paths.latest[i].next].from;
      throw_loop(call, partition->cell_of(node.seat(), partition->rim_of(node.seat()).halo_cell(node.number())));
    }
    auto const is_wanted = [&](std::int64_t i) {
      return nodes[nodes.of_record(i).from].leaving == i && (showing == nullptr || showing->shows(records[i].from));
    };
    return selected(host, count, is_wanted, [&](std::int64_t i) { return paths.latest[i].value; });
  }
};

}  // namespace thalweg::parts
