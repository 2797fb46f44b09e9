#pragma once

#include <cstdint>

#include "../pits.hpp"

namespace thalweg::flow::detail {

/// The cheapest way to a cell so far, which starts at the pit's cell `origin`.
struct Visit {
  std::uint32_t cell = CellCodes::none;
  float cost = 0;
  std::uint32_t origin = 0;
};

/// A window of `side` x `side` cells, or of the grid's rows or columns if those are fewer. A cell's slot follows from
/// its row and column modulo the side, so the window goes wherever a search does.
struct TrailShape {
  int row_mask, column_mask, width;
  std::int64_t slots;

  static TrailShape of(std::int64_t side, int rows, int columns) {
    auto const mask = [side](int count) { return side < count ? static_cast<int>(side - 1) : -1; };
    auto const width = static_cast<int>(lesser<std::int64_t>(side, columns));
    return {mask(rows), mask(columns), width, lesser<std::int64_t>(side, rows) * width};
  }
};

/// What one search has seen. Its memory must start as empty Visits, and `clear` leaves it so.
class Trail {
 public:
  /// Each array has a place for each slot.
  KOKKOS_FUNCTION Trail(TrailShape shape, CellCodes codes, Visit* visits, std::uint8_t* ways_back, std::uint64_t* keys)
      : shape_(shape), codes_(codes), visits_(visits), ways_back_(ways_back), keys_(keys) {}

  /// Whether two cells have met in one slot.
  KOKKOS_FORCEINLINE_FUNCTION bool is_too_small() const { return is_too_small_; }
  KOKKOS_FORCEINLINE_FUNCTION float cost_of(LocalCell cell) const { return visits_[slot_of(cell)].cost; }
  KOKKOS_FORCEINLINE_FUNCTION int way_back_from(LocalCell cell) const { return ways_back_[slot_of(cell)]; }

  KOKKOS_FORCEINLINE_FUNCTION bool would_take(LocalCell cell, std::uint32_t code, float cost) const {
    Visit const& known = visits_[slot_of(cell)];
    return (known.cell != code) | (cost < known.cost);
  }

  /// For a visit that it `would_take`.
  KOKKOS_FORCEINLINE_FUNCTION void offer(LocalCell cell, Visit visit, int way_back) {
    int const slot = slot_of(cell);
    if (visits_[slot].cell != visit.cell && visits_[slot].cell != CellCodes::none)
      return static_cast<void>(is_too_small_ = true);
    visits_[slot] = visit;
    ways_back_[slot] = static_cast<std::uint8_t>(way_back);
    if (waiting_ + taken_ == shape_.slots) drop_outdated();
    rise(waiting_++, key_of(visit));
  }

  /// Among equals, the first row by row. False if none is left.
  KOKKOS_FORCEINLINE_FUNCTION bool take_cheapest(Visit& visit) {
    while (waiting_ > 0) {
      std::uint64_t const key = pop();
      visit = visit_of(key);
      if (key_of(visit) != key) continue;
      keys_[shape_.slots - ++taken_] = key;
      return true;
    }
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION void clear() {
    for (int i = 0; i < waiting_; ++i) visit_of(keys_[i]).cell = CellCodes::none;
    for (int i = 1; i <= taken_; ++i) visit_of(keys_[shape_.slots - i]).cell = CellCodes::none;
    waiting_ = taken_ = 0;
    is_too_small_ = false;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int slot_of(LocalCell cell) const {
    return (cell.row & shape_.row_mask) * shape_.width + (cell.column & shape_.column_mask);
  }
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t key_of(Visit const& visit) {
    return std::uint64_t{__builtin_bit_cast(std::uint32_t, visit.cost)} << 32U | visit.cell;
  }
  KOKKOS_FORCEINLINE_FUNCTION Visit& visit_of(std::uint64_t key) const {
    return visits_[slot_of(codes_.cell(static_cast<std::uint32_t>(key)))];
  }

  KOKKOS_FORCEINLINE_FUNCTION void rise(int place, std::uint64_t key) {
    for (; place > 0 && key < keys_[(place - 1) / 2]; place = (place - 1) / 2) keys_[place] = keys_[(place - 1) / 2];
    keys_[place] = key;
  }

  /// The gap sinks to the bottom with no branch to mispredict, and the last key seldom rises far from there.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t pop() {
    std::uint64_t const least = keys_[0];
    std::uint64_t const last = keys_[--waiting_];
    int gap = 0;
    for (int child = 1; child < waiting_; child = 2 * gap + 1) {
      child += static_cast<int>(keys_[child + 1] < keys_[child]);
      keys_[gap] = keys_[child];
      gap = child;
    }
    rise(gap, last);
    return least;
  }

  /// Removes the keys that a cheaper visit has replaced. Each cell then has one at most, which leaves room for more.
  THALWEG_NOINLINE KOKKOS_FUNCTION void drop_outdated() {
    int const count = waiting_;
    waiting_ = 0;
    for (int i = 0; i < count; ++i) {
      if (key_of(visit_of(keys_[i])) == keys_[i]) rise(waiting_++, keys_[i]);
    }
  }

  TrailShape shape_;
  CellCodes codes_;
  Visit* visits_;
  std::uint8_t* ways_back_;
  std::uint64_t* keys_;  // a heap of the cells that wait, from the front, and the cells taken, from the back
  int waiting_ = 0;
  int taken_ = 0;
  bool is_too_small_ = false;
};

}  // namespace thalweg::flow::detail
