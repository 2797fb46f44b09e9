#pragma once

#include <cstdint>
#include <utility>

#include "host_lists.hpp"
#include "nodes.hpp"

namespace thalweg::parts {

/// A graph of records, each of which leads `from` a Node `to` a Node. Node() has the index 0, and the others follow in
/// their order.
class NodeIndex {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  template <class Host, class Record>
  [[gnu::cold]] NodeIndex(Host const& host, List<Record> const& records)
      : records_(list_of<OfRecord>(host, std::ssize(records))) {
    auto const node_at = [&](std::int64_t end) { return end % 2 == 0 ? records[end / 2].from : records[end / 2].to; };
    link(host, sorted(
                   host, 2 * std::ssize(records), [&](std::int64_t end) { return node_at(end) != Node(); },
                   [&](std::int64_t end) { return End(node_at(end), static_cast<std::uint32_t>(end)); }));
  }

  struct OfNode {
    Node node{};
    std::uint32_t leaving = none;  ///< the last record that leads from it
    std::uint32_t arrival = none;  ///< the last that leads to it
  };

  struct OfRecord {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t earlier_arrival = none;  ///< at the same node
  };

  [[nodiscard]] std::int64_t size() const { return std::ssize(nodes_); }
  [[nodiscard]] OfNode const& operator[](std::int64_t index) const { return nodes_[index]; }
  [[nodiscard]] OfRecord const& of_record(std::int64_t record) const { return records_[record]; }

 private:
  using End = std::pair<Node, std::uint32_t>;  // twice a record's number, plus 1 for its `to`

  template <class Host>
  [[gnu::cold]] void link(Host const& host, List<End> const& ends) {
    auto const firsts = selected(
        host, std::ssize(ends), [&](std::int64_t i) { return i == 0 || ends[i].first != ends[i - 1].first; },
        [](std::int64_t i) { return static_cast<std::size_t>(i); });
    nodes_ = list_of<OfNode>(host, std::ssize(firsts) + 1);
    launch(host, "thalweg::parts::graph::link", std::ssize(firsts), [&](std::int64_t run) {
      auto const index = static_cast<std::uint32_t>(run + 1);
      OfNode& own = nodes_[index] = {ends[firsts[run]].first};
      for (std::size_t i = firsts[run]; i < ends.size() && ends[i].first == own.node; ++i) {
        std::uint32_t const record = ends[i].second / 2;
        if (ends[i].second % 2 == 0) {
          records_[own.leaving = record].from = index;
        } else {
          records_[record].to = index;
          records_[record].earlier_arrival = std::exchange(own.arrival, record);
        }
      }
    });
  }

  List<OfNode> nodes_;
  List<OfRecord> records_;
};

}  // namespace thalweg::parts
