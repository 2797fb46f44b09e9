#pragma once

#include <cstdint>

#include "crossings.hpp"

namespace thalweg::flow::detail {

/// Combines values downstream within one tile, each cell after all its donors (Kahn's order).
/// The order of the operations depends on the directions alone.
template <class Tiles, class Value>
struct TileTotals {
  using Links = TileLinks<Tiles>;
  static constexpr int width = Tiles::tile_columns;

  Value values[Links::places];
  Links links;
  std::uint16_t order[Tiles::tile_rows * width + 1];
  union {
    std::uint8_t waiting[round_up(Links::places, 4)];  ///< each cell's donors that are not done
    std::uint32_t waiting_words[ceil_div(Links::places, 4)];
  };
  int leaves;

  /// Needs links and values. False if some cells are on a loop, and so still `waiting`. A crew of one leaves its
  /// `order`.
  template <class Crew, class Combine>
  KOKKOS_FUNCTION bool combine(Crew const& crew, Tile const& tile, Combine const& operation) {
    if constexpr (Crew::alone) {
      crew.template each_cell<width>(tile.rows, [&](int r, int c) {
        auto const cell = static_cast<std::uint16_t>(Tiles::at(r, c));
        std::uint8_t donors = 0;
        unroll<8>([&](auto k) { donors += links.next[Tiles::at(r, c) + step(k)] == cell; });
        waiting[Tiles::at(r, c)] = donors;
      });
      return push_in_turn(tile, operation) == tile.rows * tile.columns;
    } else {
      return pull_from_donors(crew, tile, operation);
    }
  }

  /// As `combine` for a team's sum of ones, which needs no values. Meanwhile each value also holds its cell's waiting
  /// donors and link, so that a step of a walk is one atomic addition.
  template <class Crew>
  KOKKOS_FUNCTION bool count_cells(Crew const& crew, Tile const& tile) {
    constexpr unsigned donor = 1U << 13U;
    constexpr unsigned link = 16 * donor;
    static_assert(Links::places <= donor);
    auto const each_cell = [&](auto const& body) {
      crew.template each_cell<width>(tile.rows, [&](int r, int c) { body(Tiles::at(r, c)); });
    };
    each_cell([&](int cell) { values[cell] = 1 + link * links.next[cell]; });
    crew.sync();
    each_cell([&](int cell) {
      if (Links::is_cell(links.next[cell])) Atomics::add(values + links.next[cell], donor);
    });
    walk_from_leaves(
        crew, tile, [&](int cell) { return values[cell] % link < donor; }, [&](int leaf) { return values[leaf]; },
        [&](unsigned& own) {
          unsigned const change = own % donor - donor;
          own = own < link * Links::end ? Atomics::add(values + own / link, change) + change : donor;
          return own % link < donor;
        });
    bool waits = false;
    each_cell([&](int cell) {
      waits |= (waiting[cell] = static_cast<std::uint8_t>(values[cell] % link / donor)) != 0;
      values[cell] %= donor;
    });
    return !crew.any(waits);
  }

  /// As `combine` for a crew of one, given the `order` that it left for the same links.
  template <class Combine>
  KOKKOS_FORCEINLINE_FUNCTION void repeat(std::uint16_t const* cells, int count, Combine const& operation) {
    for (int i = 0; i < count; ++i) {
      std::uint16_t const receiver = links.next[cells[i]];
      if (Links::is_cell(receiver)) values[receiver] = operation(values[receiver], values[cells[i]]);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int step(int direction) {
    return Frame{}.offset(direction, Tiles::pitch);
  }

  template <class Combine>
  KOKKOS_FUNCTION int push_in_turn(Tile const& tile, Combine const& operation) {
    int count = 0;
    for (int r = 0; r < tile.rows; ++r) {
      for (int cell = Tiles::at(r, 0); cell < Tiles::at(r, tile.columns); ++cell) {
        order[count] = static_cast<std::uint16_t>(cell);
        count += waiting[cell] == 0;
      }
    }
    for (int i = 0; i < count; ++i) {
      std::uint16_t const cell = order[i];
      std::uint16_t const receiver = links.next[cell];
      if (!Links::is_cell(receiver)) continue;
      values[receiver] = operation(values[receiver], values[cell]);
      order[count] = receiver;
      count += --waiting[receiver] == 0;
    }
    return count;
  }

  /// Each thread starts from cells without donors, and follows the flow wherever it is the last to arrive.
  /// `move_on(walker)` leaves a finished cell, and tells whether that was so.
  template <class Crew, class IsLeaf, class Start, class MoveOn>
  KOKKOS_FORCEINLINE_FUNCTION void walk_from_leaves(Crew const& crew, Tile const& tile, IsLeaf const& is_leaf,
                                                    Start const& start, MoveOn const& move_on) {
    if (crew.rank() == 0) leaves = 0;
    crew.sync();
    crew.template each_cell<width>(tile.rows, [&](int r, int c) {
      if (c < tile.columns && is_leaf(Tiles::at(r, c)))
        order[Atomics::add(&leaves, 1)] = static_cast<std::uint16_t>(Tiles::at(r, c));
    });
    crew.sync();
    // One loop for all of a thread's walks, so that the others in its warp need not wait for the end of one.
    int const end = leaves;
    if (int leaf = crew.rank(); leaf < end) {
      // nvcc may load beyond a test, so the place is always in the list.
      auto const start_at = [&](int place) { return start(order[lesser(place, end - 1)]); };
      for (auto walker = start_at(leaf), next = start_at(leaf + crew.size()); leaf < end;) {
        if (!move_on(walker)) {
          walker = next;
          leaf += crew.size();
          next = start_at(leaf + crew.size());
        }
      }
    }
    crew.sync();
  }

  template <class Crew, class Combine>
  KOKKOS_FUNCTION bool pull_from_donors(Crew const& crew, Tile const& tile, Combine const& operation) {
    auto const unit = [](unsigned cell) { return 1U << 8 * (cell % 4); };
    crew.each(ceil_div(Links::places, 4), [&](int i) { waiting_words[i] = 0; });
    crew.sync();
    crew.template each_cell<width>(tile.rows, [&](int r, int c) {
      unsigned const receiver = links.next[Tiles::at(r, c)];
      if (receiver < Links::end) Atomics::add(waiting_words + receiver / 4, unit(receiver));
    });
    walk_from_leaves(
        crew, tile, [&](int cell) { return waiting[cell] == 0; }, [](int leaf) { return leaf; },
        [&](int& cell) {
          unsigned const receiver = links.next[cell];
          if (receiver >= Links::end) return false;
          unsigned const before =
              Atomics::add_and_hand_over<Among::team>(waiting_words + receiver / 4, 0U - unit(receiver));
          if ((before & 0xFFU * unit(receiver)) != unit(receiver)) return false;
          cell = static_cast<int>(receiver);
          Value total = values[cell];
          unroll<8>([&](auto k) {
            if (links.next[cell + step(k)] == receiver) total = operation(total, values[cell + step(k)]);
          });
          values[cell] = total;
          return true;
        });
    bool waits = false;
    crew.each(ceil_div(Links::places, 4), [&](int i) { waits |= waiting_words[i] != 0; });
    return !crew.any(waits);
  }
};

}  // namespace thalweg::flow::detail
