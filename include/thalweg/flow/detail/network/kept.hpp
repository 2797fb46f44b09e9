#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "nodes.hpp"

namespace thalweg::flow::detail {

/// All of a Network but the ranks of its Views.
template <class Exec>
class KeptNetwork {
 public:
  static constexpr char const* call = "flow::Network";

  /// `rule_for(nodes)` is a rule of `map_cells` that gives each node's next.
  template <class Model, class RuleFor>
  KeptNetwork(Exec const& exec, Grid<Model> const& model, bool is_list, RuleFor const& rule_for,
              NodeIndex piece_size = tile_sizes::network_piece<natural_mode<Exec>>)
      : is_list_(is_list) {
    Frame const frame = Frame::suiting(model);
    order_ = {frame, frame(model).rows, frame(model).columns};
    if (order_.count() > max_side) refuse(call, "there are ", order_.count(), " nodes; the limit is ", max_side);
    NodeList next;
    {
      DeviceArray<NodeIndex, Exec> const on_device(exec, "thalweg::flow::network",
                                                   static_cast<std::size_t>(order_.count()));
      auto const nodes = order_.stack_at(on_device.data()).first;
      map_cells(exec, "thalweg::flow::network::next", nodes, rule_for(nodes));
      next = download(exec, on_device.data(), order_.count());
    }
    keep(exec, std::move(next), piece_size);
  }

  [[nodiscard]] LocalCell extents() const { return order_.frame.turn(order_.rows, order_.columns); }

  template <class Share>
  void require_shares(Exec const& exec, Stack<Share const> const& kept) const {
    for (std::int64_t tracer = 0; tracer < kept.tracers; ++tracer) {
      auto const grid = kept.of(tracer);
      if (auto const cell =
              first_cell(exec, "thalweg::flow::network::check", grid, IsNoShare<Share>{grid, has_data()})) {
        refuse(call, "the share kept at ", place_of(*cell), kept.tracers > 1 ? concatenate(" by tracer ", tracer) : "",
               " is ", +read_back(exec, &grid(cell->row, cell->column)), "; it must be from 0 to 1");
      }
    }
  }

  /// Values that are not doubles in the order of the nodes go through scratch memory.
  template <bool HasLosses, class Source, class Share, class Total>
  void accumulate(Exec const& exec, Stack<Source const> const& sources, Stack<Share const> const& kept,
                  Stack<Total> const& totals) {
    bool const copies_kept = HasLosses && !order_.suits(kept);
    auto [sums, shares, for_tiers] = carve(exec, workspace_, [&](Arena& arena) {
      auto const take = [&](bool wanted, std::int64_t tracers) {
        return order_.stack_at(arena.take<double>(wanted ? order_.count() * tracers : 0), tracers);
      };
      return Parts{take(!order_.suits(totals), totals.tracers), take(copies_kept, kept.tracers),
                   arena.take_arena(tiers_.bytes(totals.tracers))};
    });
    if constexpr (std::is_same_v<Total, double>) sums = order_.suits(totals) ? totals : sums;
    auto in_order = shares.read_only();
    if constexpr (std::is_same_v<Share, double>) in_order = copies_kept ? in_order : kept;
    if (copies_kept) copy(exec, kept, shares, true);
    copy(exec, sources, sums, false);
    tiers_.template add_up<HasLosses>(exec, for_tiers, totals.tracers, order_.values_of(sums),
                                      order_.values_of(in_order));
    if (!order_.suits(totals)) copy(exec, sums.read_only(), totals, true);
  }

 private:
  struct Parts {
    Stack<double> sums;
    Stack<double> shares;
    Arena for_tiers;
  };

  [[gnu::noinline]] void keep(Exec const& exec, NodeList next, NodeIndex piece_size) {
    if (auto const unknown = std::ranges::find(next, unknown_node); unknown != next.end()) {
      LocalCell const cell = order_.cell_of(unknown - next.begin());
      if (!is_list_) Faults{.unknown_code = Frame{}.key(cell.row, cell.column)}.throw_if_any(call);
      throw DirectionError(
          concatenate(call, ": ", place_of(cell), " drains to an index past the last, ", next.size() - 1),
          {cell.column, 0});
    }
    has_data_ = device_table(exec, "thalweg::flow::network", next.size(),
                             [&](std::size_t node) { return static_cast<std::uint8_t>(next[node] != missing_node); });
    std::ranges::replace(next, missing_node, no_node);
    NodeList order = donors_first(next);
    if (order.size() < next.size()) {
      for (NodeIndex const node : order) next[node] = no_node;
      LocalCell const cell =
          order_.cell_of(std::ranges::find_if(next, [](NodeIndex to) { return to != no_node; }) - next.begin());
      throw LoopError(concatenate(call, ": the flow runs in a loop through ", place_of(cell)),
                      is_list_ ? Cell{cell.column, 0} : Cell{cell.row, cell.column});
    }
    tiers_ = {exec, std::move(next), std::move(order), piece_size};
    workspace_.reserve(exec, measure_scratch([&](Arena& arena) { arena.take_arena(tiers_.bytes(1)); }));
  }

  [[nodiscard]] std::string place_of(LocalCell cell) const {
    return is_list_ ? concatenate("node ", cell.column) : concatenate("row ", cell.row, ", column ", cell.column);
  }

  [[nodiscard]] Grid<std::uint8_t const> has_data() const {
    return order_.stack_at(has_data_.data()).first.read_only();
  }

  template <class From, class To>
  void copy(Exec const& exec, Stack<From const> const& from, Stack<To> const& to, bool keeps_nan) const {
    using AnyLines = LinesOn<Exec, 8>;
    AnyLines const lines{false, order_.rows, order_.columns};
    auto const in_frame = [&](auto stack) { return stack.first = order_.frame(stack.first), stack; };
    launch_flat(exec, "thalweg::flow::network::copy", lines.items() * to.tracers,
                CopyValues<From, To, AnyLines>{in_frame(from), in_frame(to), has_data_.data(), lines, lines.items(),
                                               keeps_nan});
  }

  bool is_list_;
  NodeOrder order_;
  DeviceArray<std::uint8_t, Exec> has_data_;
  Tiers<Exec> tiers_;
  Workspace<Exec> workspace_;
};

}  // namespace thalweg::flow::detail
