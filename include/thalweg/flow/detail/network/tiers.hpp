#pragma once

// Adds up a forest that is cut into pieces. Each tier's pieces are added up alone, and hand on to the smaller forest of
// the next tier. Then what enters each piece is passed down its spine. Shares are only ever multiplied, so the sums are
// stable however small those are. Nothing here waits for a kernel.

#include <cstdint>
#include <utility>
#include <vector>

#include "../../../raster/detail/launch.hpp"
#include "pieces.hpp"

namespace thalweg::flow::detail {

using namespace thalweg::detail;

/// A value for each node and tracer.
template <class T>
struct NodeValues {
  T* data = nullptr;
  std::int64_t node_stride = 0;
  std::int64_t tracer_stride = 0;

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](NodeIndex node) const { return data[node * node_stride]; }
  KOKKOS_FORCEINLINE_FUNCTION NodeValues of(std::int64_t tracer) const {
    return {data + tracer * tracer_stride, node_stride};
  }
  [[nodiscard]] NodeValues<T const> read_only() const { return {data, node_stride, tracer_stride}; }
};

/// The kernels of one tier. An item is a piece and a tracer.
template <bool HasLosses>
struct TierSums {
  struct Gather {};
  struct PassDown {};

  Piece const* pieces;
  Edge const* edges;
  NodeIndex const* spines;
  std::int64_t piece_count;
  std::int64_t tracers;
  NodeValues<double> totals;
  NodeValues<double const> kept;
  NodeValues<double> smaller_totals;  ///< without data in the last tier
  NodeValues<double> smaller_kept;

  /// The items past the pieces start the junctions.
  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(Gather /*step*/, std::int64_t item) const {
    std::int64_t const piece = item / tracers;
    std::int64_t const tracer = item % tracers;
    auto const start = [&](std::int64_t node, double total, double share) {
      smaller_totals.of(tracer)[static_cast<NodeIndex>(node)] = total;
      if constexpr (HasLosses) smaller_kept.of(tracer)[static_cast<NodeIndex>(node)] = share;
    };
    if (piece >= piece_count) return start(piece_count + piece, 0, 1);

    auto const own = totals.of(tracer);
    Piece const first = pieces[piece];
    Piece const end = pieces[piece + 1];
    auto const add_edges = [&](NodeValues<double> const sums) {
      THALWEG_UNROLL(4)
      for (NodeIndex i = first.first_edge; i < end.first_edge; ++i) {
        Edge const edge = edges[i];
        sums[edge.to] += share_at(edge.from, tracer) * sums[edge.from];
      }
    };
    own.node_stride == 1 ? add_edges({own.data, 1}) : add_edges(own);
    if (smaller_totals.data == nullptr) return;
    bool const drains = first.root != no_node;
    double through = 1;
    for (NodeIndex i = first.first_of_spine; HasLosses && drains && i < end.first_of_spine; ++i)
      through *= share_at(spines[i], tracer);
    start(2 * piece, drains ? own[first.root] : 0, drains ? share_at(first.root, tracer) : 0);
    start(2 * piece + 1, 0, through);
  }

  KOKKOS_FUNCTION void operator()(PassDown /*step*/, std::int64_t item) const {
    std::int64_t const piece = item / tracers;
    std::int64_t const tracer = item % tracers;
    double flow = smaller_totals.of(tracer)[static_cast<NodeIndex>(2 * piece + 1)];
    for (NodeIndex i = pieces[piece].first_of_spine; i < pieces[piece + 1].first_of_spine; ++i) {
      totals.of(tracer)[spines[i]] += flow;
      flow *= share_at(spines[i], tracer);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION double share_at([[maybe_unused]] NodeIndex node,
                                              [[maybe_unused]] std::int64_t tracer) const {
    return HasLosses ? kept.of(tracer)[node] : 1;
  }
};

template <class Exec>
class Tiers {
 public:
  Tiers() = default;

  /// `order` is `donors_first`, and has every node.
  Tiers(Exec const& exec, NodeList next, NodeList order, NodeIndex piece_size) {
    while (!next.empty()) {
      Cut cut = Cutter(next, order, piece_size).cut();
      tiers_.push_back({copy_of(exec, cut.pieces), copy_of(exec, cut.edges), copy_of(exec, cut.spines),
                        std::ssize(cut.pieces) - 1, std::ssize(cut.next)});
      next = std::move(cut.next);
      order = donors_first(next);
    }
  }

  /// What `add_up` takes from its arena.
  [[nodiscard]] std::size_t bytes(std::int64_t tracers) const {
    return measure_scratch([&](Arena& arena) {
      for (Tier const& tier : tiers_) take_values(arena, tier, tracers), take_values(arena, tier, tracers);
    });
  }

  /// Turns each node's source into its total.
  template <bool HasLosses>
  void add_up(Exec const& exec, Arena arena, std::int64_t tracers, NodeValues<double> totals,
              NodeValues<double const> kept, std::size_t first_tier = 0) const {
    using Sums = TierSums<HasLosses>;
    if (first_tier == tiers_.size()) return;
    Tier const& tier = tiers_[first_tier];
    Sums const sums{tier.pieces.data(),
                    tier.edges.data(),
                    tier.spines.data(),
                    tier.piece_count,
                    tracers,
                    totals,
                    kept,
                    take_values(arena, tier, tracers),
                    take_values(arena, tier, tracers)};
    std::int64_t const items = greater(tier.piece_count, tier.smaller_nodes - tier.piece_count);
    launch_flat<typename Sums::Gather>(exec, "thalweg::flow::network::gather", items * tracers, sums);
    if (tier.smaller_nodes == 0) return;
    add_up<HasLosses>(exec, arena, tracers, sums.smaller_totals, sums.smaller_kept.read_only(), first_tier + 1);
    launch_flat<typename Sums::PassDown>(exec, "thalweg::flow::network::pass_down", tier.piece_count * tracers, sums);
  }

 private:
  struct Tier {
    DeviceArray<Piece, Exec> pieces;
    DeviceArray<Edge, Exec> edges;
    DeviceArray<NodeIndex, Exec> spines;
    std::int64_t piece_count;
    std::int64_t smaller_nodes;
  };

  template <class T>
  static DeviceArray<T, Exec> copy_of(Exec const& exec, std::vector<T> const& values) {
    DeviceArray<T, Exec> copy(exec, "thalweg::flow::network", values.size());
    upload(exec, copy.data(), values);
    return copy;
  }

  static NodeValues<double> take_values(Arena& arena, Tier const& tier, std::int64_t tracers) {
    if (tier.smaller_nodes == 0) return {};
    return {arena.take<double>(tier.smaller_nodes * tracers), tracers, 1};
  }

  std::vector<Tier> tiers_;
};

}  // namespace thalweg::flow::detail
