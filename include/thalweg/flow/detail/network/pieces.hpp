#pragma once

// Cuts a forest into pieces that can be added up at the same time. It runs once, on the host.
//
// A piece is a small tree. Flow from other pieces enters it at one node only, and runs down its spine to its root. So
// between pieces the same problem is left, on a forest that is many times smaller.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace thalweg::flow::detail {

using NodeIndex = std::uint32_t;
using NodeList = std::vector<NodeIndex>;
inline constexpr NodeIndex no_node = ~NodeIndex{0};

/// Each node before the next on its path. Those on a loop are left out.
inline NodeList donors_first(NodeList const& next) {
  NodeList waiting(next.size());
  for (NodeIndex const to : next) {
    if (to != no_node) ++waiting[to];
  }
  NodeList order;
  order.reserve(next.size());
  for (NodeIndex node = 0; node < next.size(); ++node) {
    if (waiting[node] == 0) order.push_back(node);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (NodeIndex const to = next[order[i]]; to != no_node && --waiting[to] == 0) order.push_back(to);
  }
  return order;
}

struct Edge {
  NodeIndex from, to;
};

/// Its edges and its spine end where the next piece's begin. Several whole trees may share a piece, which has no root.
struct Piece {
  NodeIndex first_edge = 0;
  NodeIndex first_of_spine = 0;
  NodeIndex root = no_node;  ///< if that drains to another piece
};

// In the smaller forest a piece has two nodes: for what it gathers itself, and for what enters it. After those come
// junctions, which keep the number of a node's donors small.
constexpr NodeIndex own_node(std::size_t piece) { return static_cast<NodeIndex>(2 * piece); }
constexpr NodeIndex entry_node(std::size_t piece) { return own_node(piece) + 1; }

struct Cut {
  std::vector<Piece> pieces;  ///< and one more, for the ends
  std::vector<Edge> edges;    ///< within each piece, in the order in which to add
  NodeList spines;
  NodeList next;  ///< of the smaller forest; empty if no flow passes between pieces
};

/// Grows the pieces from the sources down.
class Cutter {
 public:
  /// Pieces are closed at `size` nodes, and have at most four times as many. `order` is `donors_first`.
  Cutter(NodeList const& next, NodeList const& order, NodeIndex size)
      : next_(next), order_(order), size_(size), nodes_(next.size()) {
    for (NodeIndex const node : order) grow(node);
  }

  Cut cut() {
    Cut result;
    NodeList const roots = number_pieces();
    list_edges(result, roots.size());
    for (std::size_t piece = 0; piece < roots.size(); ++piece) {
      NodeIndex const root = roots[piece];
      for (NodeIndex node = nodes_[root].entry; node != no_node; node = node == root ? no_node : next_[node])
        result.spines.push_back(node);
      result.pieces[piece + 1].first_of_spine = static_cast<NodeIndex>(result.spines.size());
      if (next_[root] != no_node) result.pieces[piece].root = root;
    }
    if (!result.spines.empty()) result.next = join_pieces(roots);
    return result;
  }

 private:
  /// What a node has gathered of its piece.
  struct Growth {
    NodeIndex entry = no_node;
    NodeIndex piece = no_node;
    std::uint16_t size = 1;
    std::uint16_t size_of_spine = 0;  // of the last donor's piece that has an entry
    std::uint8_t inflows = 0;         // its donors that are, or lie below, the root of another piece: 0, 1 or more
    bool is_closed = false;
  };

  void grow(NodeIndex node) {
    Growth& own = nodes_[node];
    if (own.inflows == 1 && own.entry != no_node) {
      own.size = static_cast<std::uint16_t>(own.size + own.size_of_spine);
    } else if (own.inflows > 0) {
      own.entry = node;
    }
    if (next_[node] == no_node) return;
    Growth& below = nodes_[next_[node]];
    own.is_closed = own.size >= size_ || below.size >= 2 * size_;
    if (own.is_closed || own.entry != no_node) {
      below.inflows = below.inflows == 0 ? 1 : 2;
      below.entry = own.is_closed ? no_node : own.entry;
      below.size_of_spine = own.size;
    } else {
      below.size = static_cast<std::uint16_t>(below.size + own.size);
    }
  }

  [[nodiscard]] bool is_root(NodeIndex node) const {
    Growth const& own = nodes_[node];
    return next_[node] == no_node || own.is_closed || (own.entry != no_node && nodes_[next_[node]].inflows > 1);
  }

  /// In the order of their roots, so that pieces with near numbers lie near in memory. Returns a root of each.
  NodeList number_pieces() {
    NodeList roots;
    NodeIndex shared = no_node;
    NodeIndex in_shared = size_;
    for (NodeIndex node = 0; node < next_.size(); ++node) {
      if (!is_root(node)) continue;
      Growth& own = nodes_[node];
      bool const is_whole = next_[node] == no_node && own.entry == no_node;
      if (is_whole && own.size == 1) continue;
      if (!is_whole || in_shared >= size_) roots.push_back(node);
      own.piece = static_cast<NodeIndex>(roots.size() - 1);
      if (!is_whole) continue;
      if (in_shared >= size_) shared = own.piece, in_shared = 0;
      own.piece = shared;
      in_shared += own.size;
    }
    return roots;
  }

  void list_edges(Cut& result, std::size_t pieces) {
    NodeList starts(pieces + 2);
    for (std::size_t rest = order_.size(); rest > 0; --rest) {
      NodeIndex const node = order_[rest - 1];
      Growth& own = nodes_[node];
      own.is_closed = own.piece != no_node || next_[node] == no_node;
      if (own.is_closed) continue;
      own.piece = nodes_[next_[node]].piece;
      ++starts[own.piece + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    result.edges.resize(starts.back());
    for (NodeIndex const node : order_) {
      if (!nodes_[node].is_closed) result.edges[starts[nodes_[node].piece + 1]++] = {node, next_[node]};
    }
    for (std::size_t piece = 0; piece <= pieces; ++piece) result.pieces.push_back({starts[piece]});
  }

  [[nodiscard]] NodeList join_pieces(NodeList const& roots) const {
    constexpr int most_donors = 8;
    NodeList smaller(2 * roots.size(), no_node);
    // Once a piece's entry is full, a junction takes the last place and the later donors.
    NodeList open(roots.size());
    std::vector<int> donors(roots.size());
    auto const lead = [&](NodeIndex from, NodeIndex piece) {
      if (donors[piece] == 0) open[piece] = entry_node(piece);
      if (++donors[piece] == most_donors) {
        smaller.push_back(open[piece]);
        open[piece] = static_cast<NodeIndex>(smaller.size() - 1);
        donors[piece] = 1;
      }
      smaller[from] = open[piece];
    };
    for (std::size_t piece = 0; piece < roots.size(); ++piece) {
      NodeIndex const below = next_[roots[piece]];
      if (below == no_node) continue;
      lead(own_node(piece), nodes_[below].piece);
      if (nodes_[roots[piece]].entry != no_node) lead(entry_node(piece), nodes_[below].piece);
    }
    return smaller;
  }

  NodeList const& next_;
  NodeList const& order_;
  NodeIndex size_;
  std::vector<Growth> nodes_;
};

}  // namespace thalweg::flow::detail
