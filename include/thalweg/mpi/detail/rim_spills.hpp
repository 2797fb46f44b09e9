#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../../flow/detail/fill_in_order.hpp"
#include "nodes.hpp"

namespace thalweg::mpi::detail {

using namespace flow::detail;

/// The passes between the basins on the ranks' rims. Node() is the ocean. A group shows a spanning forest of the
/// basins on its own rim, and a basin's answer is a pass straight to the ocean, at the level where it spills.
template <class Height>
struct RimSpills {
  using Level = typename Levels<Height>::Level;

  struct Record {
    Node from;
    Node to;
    Level level;
  };

  static Node subject(Record const& answer) { return answer.from; }

  [[nodiscard]] std::vector<Record> contract(std::vector<Record> const& records, Group group) const {
    return Merged(records, &group).forest;
  }

  [[nodiscard]] std::vector<Record> resolve(std::vector<Record> const& records, Group group) const {
    Merged const merged(records, nullptr);
    std::vector<Record> answers;
    for (std::uint32_t i = 0; i < merged.nodes.size(); ++i) {
      bool const drains = merged.nodes[merged.root[i]] == Node();
      if (drains && group.holds(merged.nodes[i])) answers.push_back({merged.nodes[i], Node(), merged.spill[i]});
    }
    return answers;
  }

 private:
  /// Each basin merged into one of those that are kept, as in a tile.
  struct Merged {
    NodeIndex nodes;
    std::vector<std::uint32_t> root;
    std::vector<Level> spill;
    std::vector<Record> forest;

    /// Keeps the basins that `group` shows, or given none, the ocean alone.
    [[gnu::noinline]] Merged(std::vector<Record> const& records, Group const* group)
        : nodes(records), root(nodes.size()), spill(nodes.size(), Levels<Height>::bottom) {
      std::vector<Pass<std::uint32_t, Level>> passes(records.size());
      for (std::size_t i = 0; i < records.size(); ++i) passes[i] = {nodes.from(i), nodes.to(i), records[i].level};
      std::sort(passes.begin(), passes.end(), [](auto const& a, auto const& b) { return a.level < b.level; });
      for (std::uint32_t i = 0; i < nodes.size(); ++i) root[i] = i;
      std::vector<std::uint32_t> target(nodes.size());
      std::vector<std::uint32_t> linked(nodes.size());
      merge_in_order(
          Merger<std::uint32_t, Height>{root.data(), spill.data(), nullptr, target.data()}, linked.data(), nodes.size(),
          passes.data(), InOrder{}, static_cast<int>(passes.size()),
          [&](std::uint32_t i) { return group != nullptr ? group->shows(nodes[i]) : nodes[i] == Node(); },
          [&](std::uint32_t a, std::uint32_t b, Level level) { forest.push_back({nodes[a], nodes[b], level}); });
    }
  };

  struct InOrder {
    int operator[](int i) const { return i; }
  };
};

}  // namespace thalweg::mpi::detail
