#pragma once

#include <cstdint>

#include "crossings.hpp"

namespace thalweg::flow::detail {

/// The paths that start at seam slots, as lists that pointer jumping shortens. A round reads one copy and writes
/// the other, so the order of the operations is fixed.
template <class Value, class Combine>
struct SlotPaths {
  static constexpr std::uint32_t finished = ~std::uint32_t{0};
  static constexpr int stretches_a_round = 4;

  /// A path's value, up to but not including the slot `next`.
  struct Stretch {
    Value value;
    std::uint32_t next;
  };

  struct Tally {
    Faults faults{};
    int unfinished_round = -1;
    int padding = 0;  ///< so that each byte that is read back has been written
  };

  Combine operation;
  Stretch* latest;
  Stretch* spare;
  Tally* tally;
  int round = 0;
  std::uint32_t first_end = finished;  ///< a path stops before any slot from this one on

  static SlotPaths take(Arena& arena, std::int64_t slots, Combine const& operation) {
    return {operation, arena.take<Stretch>(slots), arena.take<Stretch>(slots), arena.take<Tally>(1)};
  }

  /// False if there is a loop. Each `next` below `first_end` then lies on one.
  template <class Exec>
  bool solve(Exec const& exec, std::int64_t slots) {
    for (std::int64_t reach = 1; reach < slots; reach *= stretches_a_round, ++round) {
      launch(exec, "thalweg::flow::upstream::jump", slots, *this);
      std::swap(latest, spare);
      if (read_back(exec, tally).unfinished_round != round) return true;
    }
    return slots == 0;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    Stretch path{latest[slot].value, latest[slot].next};  // a whole copy would read the padding, which is not written
    for (int joined = 1; joined < stretches_a_round && path.next < first_end; ++joined) {
      Stretch const& rest = latest[path.next];
      path = {operation(path.value, rest.value), rest.next};
    }
    spare[slot] = path;
    if (path.next < first_end) Atomics::announce(&tally->unfinished_round, round);
  }
};

}  // namespace thalweg::flow::detail
