#pragma once

#include <cstdint>

#include "../../../bits/scalar.hpp"
#include "crossings.hpp"

namespace thalweg::flow::detail {

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

/// The flows that cross seams, as a forest. A crossing's children are the crossings into its tile that feed it,
/// chained through their siblings. So a crossing's sum, over itself, its later siblings and all above them,
/// has at most two inputs.
///
/// In each round a sum absorbs those inputs that have at most one input left, and takes that one over.
/// The rounds are logarithmic in number, and the order of the operations is fixed.
template <class Value, class Combine, Mode M>
struct CrossingForest {
  static constexpr int run = 8;           // slots a thread, which skips eight settled ones at once
  static constexpr int max_rounds = 128;  // a round settles a fifth of what is left, unless there is a loop

  struct Sum {
    Value value;
    std::uint32_t inputs[2];
  };

  struct Tally {
    Faults faults{};
    int unsettled_round = -1;
    int padding = 0;  ///< so that each byte that is read back has been written
  };

  Combine operation;
  std::int8_t* headings;
  Value* own;  ///< what a crossing gathers in its own tile
  std::uint32_t* first_child;
  std::uint32_t* sibling;
  Sum* sums[2];
  std::uint8_t* copies_due;  ///< the rounds until both of `sums` are final, or 2 while the sum is not
  Tally* tally;
  int round = 0;

  static CrossingForest take(Arena& arena, std::int64_t slots, Combine const& operation) {
    return {operation,
            arena.take<std::int8_t>(slots),
            arena.take<Value>(slots),
            arena.take<std::uint32_t>(slots),
            arena.take<std::uint32_t>(slots),
            {arena.take<Sum>(slots), arena.take<Sum>(slots)},
            arena.take<std::uint8_t>(round_up(slots, run)),
            arena.take<Tally>(1)};
  }

  struct Start {};
  struct Absorb {};

  /// False if the crossings run in a loop.
  template <class Exec>
  bool solve(Exec const& exec, std::int64_t slots) {
    assign(exec, copies_due + slots, round_up(slots, run) - slots, {});
    launch<Start>(exec, "thalweg::flow::downstream::start_forest", slots, *this);
    constexpr int rounds_between_looks = M == Mode::solo ? 4 : 6;
    while (round < max_rounds) {
      for (int i = 0; i < rounds_between_looks; ++i, ++round) {
        launch<Absorb>(exec, "thalweg::flow::downstream::absorb", ceil_div(slots, run), *this);
      }
      if (read_back(exec, tally).unsettled_round != round - 1) return true;
    }
    return false;
  }

  /// Once solved, all that flows through a crossing.
  KOKKOS_FORCEINLINE_FUNCTION Value total(std::int64_t slot) const {
    std::uint32_t const child = first_child[slot];
    return child == no_slot ? own[slot] : operation(own[slot], latest()[child].value);
  }

  /// Nothing lies downstream of a loop, so only the crossings on one have no total.
  KOKKOS_FORCEINLINE_FUNCTION bool is_on_loop(std::int64_t slot) const {
    return headings[slot] != no_crossing && first_child[slot] != no_slot && !is_settled(latest()[first_child[slot]]);
  }

  KOKKOS_FUNCTION void operator()(Start /*step*/, std::int64_t slot) const {
    copies_due[slot] = 0;
    if (headings[slot] == no_crossing) return;
    Sum const sum{own[slot], {first_child[slot], sibling[slot]}};
    sums[0][slot] = sum;
    if (is_settled(sum)) {
      sums[1][slot] = sum;
    } else {
      copies_due[slot] = 2;
    }
  }

  KOKKOS_FUNCTION void operator()(Absorb /*step*/, std::int64_t index) const {
    std::uint64_t due = load_eight(copies_due + run * index);
    for (; due != 0; due &= due - 1) absorb(run * index + bits::trailz(due) / 8);  // a count has one bit
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void absorb(std::int64_t slot) const {
    Sum sum = latest()[slot];
    for (std::uint32_t& input : sum.inputs) {
      if (input == no_slot) continue;
      Sum const other = latest()[input];
      if (other.inputs[0] != no_slot && other.inputs[1] != no_slot) continue;
      sum.value = operation(sum.value, other.value);
      input = lesser(other.inputs[0], other.inputs[1]);
    }
    (round % 2 == 0 ? sums[1] : sums[0])[slot] = sum;
    if (is_settled(sum)) {
      --copies_due[slot];
    } else {
      Atomics::announce(&tally->unsettled_round, round);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum const* latest() const { return round % 2 == 0 ? sums[0] : sums[1]; }
  KOKKOS_FORCEINLINE_FUNCTION static bool is_settled(Sum const& sum) {
    return sum.inputs[0] == no_slot && sum.inputs[1] == no_slot;
  }
};

}  // namespace thalweg::flow::detail
