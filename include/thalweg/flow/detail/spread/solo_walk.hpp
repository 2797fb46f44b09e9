#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "walk.hpp"

namespace thalweg::flow::detail {

/// What a way carries into another tile.
struct Delivery {
  std::uint16_t place;
  std::uint8_t way;
  double flow;

  friend bool operator<(Delivery const& a, Delivery const& b) { return 8 * a.place + a.way < 8 * b.place + b.way; }
};

/// For each byte, the numbers of its set bits, a byte each from the lowest.
inline constexpr auto set_bits_of = [] {
  std::array<std::uint64_t, 256> table{};
  for (std::size_t set = 1; set < table.size(); ++set)
    table[set] = table[set & (set - 1)] << 8U | static_cast<unsigned>(bits::trailz(set));
  return table;
}();

/// The drops from a cell whose neighbours all lie at fixed steps in memory.
template <class Height>
struct InnerDrops {
  Height const* own;
  std::int64_t const* steps;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int way) const {
    return static_cast<double>(*own) - static_cast<double>(own[steps[way]]);
  }
};

/// A CPU's walk. A thread owns a tile, and adds each cell's shares to its receivers' `flows`, which end as the totals.
/// That weighs each way once, where pulling would weigh it twice. Ways are listed in batches, so their weights fill a
/// vector's lanes even along a single river.
///
/// What leaves the tile is delivered in the next round, in a fixed order. So the order of all additions follows from
/// the terrain, and not from the threads.
template <class Walk>
struct SoloSpread : Walk {
  using Tiles = tile_sizes::Spread<Mode::solo>;
  using Height = typename Walk::Height;
  using Mail = Inboxes<Tiles, Delivery>;
  static constexpr int batch = 256;
  static constexpr int group = 32;  ///< of cells
  static constexpr int most_ways = batch + 8 * group;
  static constexpr int lanes = 32;  ///< of several vectors, whose long chains of arithmetic overlap

  struct Way {
    std::int64_t from, to;  // in the scratch grids
    std::int32_t cell;      // its number in the batch
  };
  struct Exit {
    LocalCell cell;
    std::uint8_t way;
  };

  struct Local {
    std::uint16_t order[Tiles::tile_rows * Tiles::tile_columns + 1];  // the places of the cells that are ready
    alignas(64) double weights[most_ways + lanes];
    double sums[batch + group];  // of each cell's weights
    Way ways[most_ways];
    Exit exits[most_ways];  // of the ways that leave the tile
    std::int64_t steps[8];
    std::int64_t height_steps[8];
    int place_steps[8];
    int listed, done;  // in `order`
    int count;         // of the ways
  };

  Mail inboxes;

  /// Three ways can lead into each cell on a seam.
  static std::int64_t inbox_capacity(Tiles const& tiling) {
    return 6 * ((tiling.tiles_down() > 1 ? tiling.tile(0).columns : 0) +
                (tiling.tiles_across() > 1 ? tiling.tile(0).rows : 0));
  }

  void operator()(Solo /*crew*/, Local& local, std::int64_t job) const {
    std::int64_t const index = inboxes.tile_of(job);
    Tile const tile = inboxes.tiling.tile(index);
    auto const step_in = [](auto const& grid, int way) {
      return row_step(way) * grid.row_stride + column_step(way) * grid.column_stride;
    };
    for (int way = 0; way < 8; ++way) {
      local.steps[way] = step_in(Walk::flows, way);
      local.height_steps[way] = step_in(Walk::heights, way);
      local.place_steps[way] = Frame{}.offset(way, 256);
    }
    local.listed = inboxes.round == 0 ? list_sources(local, tile) : read_inbox(local, tile, index);
    for (local.done = 0; local.done < local.listed;) {
      int const ways = list_ways(local, tile);
      if (Walk::rule.has_to_weigh()) weigh(local, ways);
      carry(local, ways);
    }
  }

 private:
  static constexpr std::int64_t elsewhere = -1;

  [[gnu::noinline]] int list_sources(Local& local, Tile const tile) const {
    auto const counts = Walk::waiting;
    int count = 0;
    for (int r = 0; r < tile.rows; ++r) {
      for (int c = 0; c < tile.columns; ++c) {
        local.order[count] = static_cast<std::uint16_t>(256 * r + c);
        count += counts(tile.top + r, tile.left + c) == 0;
      }
    }
    return count;
  }

  [[gnu::noinline]] int read_inbox(Local& local, Tile const& tile, std::int64_t index) const {
    std::int64_t const letters = std::exchange(inboxes.count_of(index), 0);
    Delivery* const first = inboxes.letters_of(index, letters);
    std::sort(first, first + letters);
    int count = 0;
    for (Delivery const* delivery = first; delivery != first + letters; ++delivery) {
      auto const [row, column] = Mail::cell_at(tile, delivery->place);
      Walk::flows(row, column) += delivery->flow;
      local.order[count] = delivery->place;
      count += --Walk::waiting(row, column) == no_source;
    }
    return count;
  }

  /// Lists and measures a batch of ways, and lists the cells that they leave with no donor to wait for. A loop over one
  /// cell's ways would be mispredicted, so those of several are first written out as bytes, and then taken in one loop.
  [[gnu::noinline, gnu::flatten]] int list_ways(Local& local, Tile const tile) const {
    Walk const walk = *this;  // byte stores cannot alias a local copy
    struct {
      std::int64_t from;
      Height const* height;
      Factors const* factors;
      std::uint32_t outflow;
      int place;
    } cells[group];
    std::uint8_t codes[8 * group];  // 8 times the cell's number, plus the direction

    local.count = 0;
    for (int number = 0; local.done < local.listed && local.count < batch && number < batch;) {
      int const first = local.done;
      int const size = lesser(group, local.listed - first);
      int coded = 0;
      for (int i = 0; i < size; ++i) {
        int const place = local.order[first + i];
        LocalCell const cell = Mail::cell_at(tile, local.order[first + i]);
        std::int64_t const from = cell.row * walk.flows.row_stride + cell.column * walk.flows.column_stride;
        std::uint32_t const outflow = walk.outflows.data[from];
        if (cell.row == tile.top || cell.row == tile.top + tile.rows - 1 || cell.column == tile.left ||
            cell.column == tile.left + tile.columns - 1) [[unlikely]] {
          list_ways_on_rim(local, tile, cell, number + i);
          continue;
        }
        cells[i] = {from, &walk.heights(cell.row, cell.column), &walk.factors(cell.row), outflow, place};
        prefetch(cells[i].height);
        prefetch<Soon::written>(walk.flows.data + from);
        std::uint64_t const eight =
            set_bits_of[outflow & receiver_bits] + static_cast<std::uint64_t>(i) * 0x0808080808080808U;
        memcpy(codes + coded, &eight, 8);
        coded += bits::popcnt(outflow & receiver_bits);
      }
      int listed = local.listed;
      int const count = local.count;
      for (int i = 0; i < coded; ++i) {
        int const way = codes[i] % 8;
        auto const& cell = cells[codes[i] / 8];
        std::int64_t const to = cell.from + local.steps[way];
        local.weights[count + i] =
            Walk::Rule::measure(cell.outflow, way, *cell.factors, InnerDrops<Height>{cell.height, local.height_steps});
        local.ways[count + i] = {cell.from, to, number + codes[i] / 8};
        local.order[listed] = static_cast<std::uint16_t>(cell.place + local.place_steps[way]);
        listed += --walk.waiting.data[to] == no_source;
        // Most cells are reached after their tile has left the cache.
        prefetch(walk.outflows.data + to);
        prefetch(cell.height + 2 * local.height_steps[way]);
        prefetch(walk.flows.data + to);
      }
      local.listed = listed;
      local.count += coded;
      local.done += size;
      number += size;
    }
    return local.count;
  }

  [[gnu::noinline]] void list_ways_on_rim(Local& local, Tile const& tile, LocalCell cell, int number) const {
    auto const index_of = [&](LocalCell at) { return &this->flows(at.row, at.column) - this->flows.data; };
    std::uint32_t const outflow = Walk::outflows(cell.row, cell.column);
    for (std::uint32_t rest = outflow & receiver_bits; rest != 0; rest &= rest - 1) {
      int const way = bits::trailz(rest);
      LocalCell const next = Walk::beside(cell, way);
      bool const stays = Rim{tile.rows, tile.columns}.contains({next.row - tile.top, next.column - tile.left});
      local.weights[local.count] = Walk::measure(cell, outflow, way);
      local.exits[local.count] = {next, static_cast<std::uint8_t>(way)};
      local.ways[local.count++] = {index_of(cell), stays ? index_of(next) : elsewhere, number};
      if (stays && --Walk::waiting(next.row, next.column) == no_source)
        local.order[local.listed++] = Mail::place_of(next);
    }
  }

  [[gnu::noinline, gnu::flatten]] void weigh(Local& local, int ways) const {
    auto const own_rule = Walk::rule;
    std::fill_n(local.weights + ways, lanes, 1.0);
    for (int first = 0; first < ways; first += lanes) {
      for (int i = 0; i < lanes; ++i) local.weights[first + i] = own_rule.weigh(local.weights[first + i]);
    }
  }

  [[gnu::noinline]] void carry(Local& local, int ways) const {
    double* const totals = Walk::flows.data;
    double sum = 0;
    for (int i = 0, last = -1; i < ways; ++i) {
      int const cell = local.ways[i].cell;
      local.sums[cell] = sum = pick(cell == last, sum, 0.0) + local.weights[i];
      last = cell;
    }
    for (int i = 0; i < ways; ++i) {
      Way const way = local.ways[i];
      double const flow = totals[way.from] * (local.weights[i] / local.sums[way.cell]);
      if (way.to != elsewhere) [[likely]] {
        totals[way.to] += flow;
      } else {
        Exit const exit = local.exits[i];
        inboxes.leave(exit.cell, {Mail::place_of(exit.cell), exit.way, flow});
      }
    }
  }
};

}  // namespace thalweg::flow::detail
