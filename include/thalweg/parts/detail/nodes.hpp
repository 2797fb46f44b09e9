#pragma once

#include <cstdint>

namespace thalweg::parts {

/// A node of a graph that spans the parts: the seat of its part, and its number there. Its reach is the lowest level
/// whose group holds all its neighbours, and is no part of its identity.
class Node {
 public:
  /// The one node that belongs to no part, and that every group keeps.
  Node() = default;
  Node(int seat, std::int64_t number, int reach = 0)
      : bits_((static_cast<std::uint64_t>(seat) << number_bits | static_cast<std::uint64_t>(number)) << reach_bits |
              static_cast<std::uint64_t>(reach)) {}

  [[nodiscard]] int seat() const { return static_cast<int>(identity() >> number_bits); }
  [[nodiscard]] std::int64_t number() const { return static_cast<std::int64_t>(identity() % (1ULL << number_bits)); }
  [[nodiscard]] int reach() const { return static_cast<int>(bits_ % (1U << reach_bits)); }

  friend bool operator==(Node a, Node b) { return a.identity() == b.identity(); }
  friend bool operator<(Node a, Node b) { return a.identity() < b.identity(); }

 private:
  static constexpr unsigned reach_bits = 5;
  static constexpr unsigned number_bits = 32;

  [[nodiscard]] std::uint64_t identity() const { return bits_ >> reach_bits; }

  std::uint64_t bits_ = ~std::uint64_t{0};
};

/// The parts whose seats agree with `seat` above their lowest `level` bits.
struct Group {
  static constexpr int top_level = 24;
  static constexpr int max_seats = 1 << top_level;

  int seat = 0;
  int level = top_level;

  [[nodiscard]] bool holds(Node node) const { return node.seat() >> level == seat >> level; }
  /// Whether parts outside the group know of the node.
  [[nodiscard]] bool shows(Node node) const { return node.reach() > level; }
};

}  // namespace thalweg::parts
