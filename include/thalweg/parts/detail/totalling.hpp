#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "border.hpp"
#include "part_totals.hpp"

namespace thalweg::parts {

/// The steps of one part's `combine_downstream`. Neighbours tell each other what they send of their own. Only what a
/// part relays, from one neighbour to the next, is left to the RimFlows, and few of a rim's cells relay anything.
template <Mode M, class Direction, class Value, class Combine, class Source, class Store = flow::detail::StoreTotals>
class Totalling {
 public:
  /// A cell's own flow into its halo, and the step to its receiver in the whole grid's orientation.
  struct Outflow {
    Value amount{};
    std::int8_t south = 0;
    std::int8_t east = 0;

    [[nodiscard]] bool exists() const { return south != 0 || east != 0; }
  };

  Rims<Outflow> outflows;
  Rims<std::uint8_t> relays;

  /// Then the `outflows` are exchanged. The grids and the source are in the border's frame.
  template <class Exec, class Scratch>
  void gather(char const* call, Exec const& exec, Border const& border, Grid<Direction const> const& directions,
              Source const& source, Combine const& operation, Workspace<Scratch>& workspace) {
    call_ = call;
    border_ = &border;
    part_ = std::make_unique<Local>(carve(exec, workspace, [&](Arena& arena) {
      return Local::take(exec, arena, directions, border.frame(), source, operation);
    }));
    note_outflows(part_->flows_on_rim(call, exec, border.partition().origin_of(border.seat())));
  }

  /// Then the `relays` are exchanged.
  [[gnu::cold]] void take_inflows() {
    Rim const rim = border_->rim();
    inflows_.resize(rim.halo_count());
    relays = {List<std::uint8_t>(rim.own_count()), List<std::uint8_t>(rim.halo_count())};
    each_inflow([&](std::int64_t donor, std::int64_t entry) {
      Maybe<Value> const amount{outflows.halo[donor].amount, true};
      add(inflows_[rim.halo_facing(entry)], amount);
      if (exits_[entry] != stays) relays.own[exits_[entry]] = 1;
    });
  }

  [[gnu::cold]] List<Relay<Value>> list_records() {
    Rim const rim = border_->rim();
    List<bool> gets_relayed(rim.own_count());
    List<Maybe<Value>> relayed(rim.own_count());
    each_inflow([&](std::int64_t donor, std::int64_t entry) {
      if (relays.halo[donor] != 0) gets_relayed[entry] = true;
      if (exits_[entry] != stays) add(relayed[exits_[entry]], {outflows.halo[donor].amount, true});
    });
    List<Relay<Value>> records;
    for (std::int64_t number = 0; number < rim.own_count(); ++number) {
      if (relayed[number].exists) records.push_back({Node(), receiver_of(number), relayed[number]});
      if (!gets_relayed[number] || exits_[number] == stays) continue;
      LocalCell const cell = rim.own_cell(number);
      records.push_back({node_at(border_->seat(), cell, border_->reach(cell)), receiver_of(exits_[number])});
    }
    outflows = {};
    return records;
  }

  template <class Exec>
  void admit(Exec const& exec, List<Relay<Value>> const& answers) {
    Rim const rim = border_->rim();
    for (auto const& answer : answers) {
      LocalCell const cell = border_->turned(border_->partition().rim_of(border_->seat()).own_cell(answer.to.number()));
      add(inflows_[rim.halo_facing(rim.own_number(cell))], answer.amount);
    }
    part_->admit(call_, exec, inflows_);
  }

  template <class Exec, class Total>
  void write(Exec const& exec, Grid<Total> const& results, Total blank) const {
    flow::detail::write_totals<M>(exec, part_->sweep, part_->slabs, results, blank);
  }

 private:
  using Local = PartTotals<M, flow::detail::DownstreamSweep<M, Direction, Value, Combine, Source, Store>, Value>;
  static constexpr std::int32_t stays = RimFlow<Value>::stays;

  void add(Maybe<Value>& total, Maybe<Value> const& more) const {
    total = CombineMaybe<Combine>{part_->sweep.forest.operation}(total, more);
  }

  [[gnu::cold]] void note_outflows(List<RimFlow<Value>> const& flows) {
    Rim const rim = border_->rim();
    outflows = {List<Outflow>(rim.own_count()), List<Outflow>(rim.halo_count())};
    for (std::int64_t number = 0; number < rim.own_count(); ++number) {
      if (flows[number].heading == flow::detail::no_crossing) continue;
      std::int64_t const landing = rim.halo_facing(number) + flows[number].heading;
      if (border_->seat_of(landing) == Partition::no_seat) continue;
      LocalCell const from = border_->turned(rim.own_cell(number));
      LocalCell const to = border_->turned(rim.halo_cell(landing));
      outflows.own[rim.own_number(rim.own_cell(number))] = {flows[number].leaving,
                                                            static_cast<std::int8_t>(to.row - from.row),
                                                            static_cast<std::int8_t>(to.column - from.column)};
    }
    exits_ = List<std::int32_t>(rim.own_count(), stays);
    for (std::int64_t number = 0; number < rim.own_count(); ++number) {
      if (flows[number].exit == stays) continue;
      auto const exit = static_cast<std::int32_t>(rim.own_number(rim.own_cell(flows[number].exit)));
      if (outflows.own[exit].exists()) exits_[number] = exit;
    }
  }

  [[nodiscard]] LocalCell landing_of(Outflow const& outflow, LocalCell from) const {
    LocalCell const step = border_->turned(LocalCell{outflow.south, outflow.east});
    return {from.row + step.row, from.column + step.column};
  }

  /// Calls `body(halo number, own number)` for each flow into this part.
  template <class Body>
  void each_inflow(Body const& body) const {
    Rim const rim = border_->rim();
    for (std::int64_t donor = 0; donor < rim.halo_count(); ++donor) {
      if (!outflows.halo[donor].exists()) continue;
      LocalCell const entry = landing_of(outflows.halo[donor], rim.halo_cell(donor));
      if (rim.contains(entry)) body(donor, rim.own_number(entry));
    }
  }

  /// For a cell of this part or its halo, which the part at `seat` holds.
  [[nodiscard]] Node node_at(int seat, LocalCell cell, int reach = 0) const {
    Partition const& partition = border_->partition();
    LocalCell const there = partition.place_in(seat, partition.cell_of(border_->seat(), border_->turned(cell)));
    return {seat, partition.rim_of(seat).own_number(there), reach};
  }

  [[nodiscard]] Node receiver_of(std::int64_t exit) const {
    LocalCell const cell = landing_of(outflows.own[exit], border_->rim().own_cell(exit));
    return node_at(border_->seat_of(border_->rim().halo_number(cell)), cell);
  }

  char const* call_ = nullptr;
  Border const* border_ = nullptr;
  std::unique_ptr<Local> part_;  // an operation need have no default
  List<std::int32_t> exits_;     // the cell from which a flow that enters at each goes on into the halo
  List<Maybe<Value>> inflows_;
};

}  // namespace thalweg::parts
