#pragma once

#include <cstdint>

#include "walk.hpp"

namespace thalweg::flow::detail {

/// A GPU's walk. A team starts from the cells of a tile that are ready, and follows the flow wherever it is the last to
/// arrive, so it never waits. A thread takes one way into or out of a cell. After so many steps or cells, what is still
/// ready is left for the next round, which shares it out afresh.
///
/// A cell adds up its donors' shares in the order of the directions, so no bit depends on when that is done, or by
/// whom. It leaves in `flows` what a way of weight 1 carries.
template <class Walk, class Total>
struct TeamSpread : Walk {
  using Tiles = tile_sizes::Spread<Mode::team>;
  using Walk::flows;
  using Walk::outflows;
  using Walk::waiting;
  static constexpr int threads = 128;
  static constexpr int most_cells = Tiles::tile_rows * Tiles::tile_columns;
  static constexpr int most_steps = 96;
  static constexpr int cells_a_step = 32;

  struct Ready {
    LocalCell cell;
    std::uint32_t outflow;
  };

  struct Local {
    Ready queue[most_cells];
    double own_weights[cells_a_step];
    double terms[8 * cells_a_step];  // what comes in by a way, or the weight of one that leads out
    int queued;
  };

  using Mail = Inboxes<Tiles, std::uint16_t>;
  Mail inboxes;
  Grid<Total> totals{};

  static std::int64_t inbox_capacity(Tiles const& tiling) { return tiling.tile(0).rows * tiling.tile(0).columns; }

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t job) const {
    start(crew, local, inboxes.tile_of(job));
    int done = 0;
    for (int step = 0; step < most_steps && done < lesser(local.queued, int{most_cells}); ++step) {
      int const count = lesser(lesser(local.queued, int{most_cells}) - done, int{cells_a_step});
      Ready const* const ready = local.queue + done;
      crew.each(8 * count, [&](int i) {
        if (i % 8 == 0)
          local.own_weights[i / 8] = Atomics::peek(&flows(ready[i / 8].cell.row, ready[i / 8].cell.column));
        local.terms[i] = term(ready[i / 8], i % 8);
      });
      crew.sync();
      crew.each(count, [&](int i) { finish(ready[i], local.own_weights[i], local.terms + 8 * i); });
      crew.sync();
      crew.each(8 * count, [&](int i) { release(local, ready[i / 8], i % 8); });
      crew.sync();
      done += count;
    }
    crew.each(lesser(local.queued, int{most_cells}) - done, [&](int i) { leave(local.queue[done + i].cell); });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Ready ready_at(LocalCell cell) const { return {cell, outflows(cell.row, cell.column)}; }

  KOKKOS_FORCEINLINE_FUNCTION void leave(LocalCell cell) const { inboxes.leave(cell, Mail::place_of(cell)); }

  /// Takes `less` from a cell's count in `waiting`, through the word that holds it, and returns the old count.
  KOKKOS_FORCEINLINE_FUNCTION unsigned count_down(LocalCell cell, unsigned less) const {
    std::int64_t const place = &waiting(cell.row, cell.column) - waiting.data;
    auto* const word = reinterpret_cast<std::uint32_t*>(waiting.data) + place / 4;
    auto const shift = static_cast<unsigned>(place % 4 * 8);
    return (less == 0 ? Atomics::peek(word) : Atomics::add(word, 0U - (less << shift))) >> shift & 0xFFU;
  }

  template <class Crew>
  KOKKOS_FUNCTION void start(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = inboxes.tiling.tile(index);
    auto const left = static_cast<int>(inboxes.count_of(index));
    if (crew.rank() == 0) local.queued = left;
    crew.sync();
    if (crew.rank() == 0) inboxes.count_of(index) = 0;
    crew.each(left, [&](int i) { local.queue[i] = ready_at(Mail::cell_at(tile, inboxes.letters_of(index, left)[i])); });
    crew.each(inboxes.round == 0 ? most_cells : 0, [&](int i) {
      LocalCell const at = Frame{flows.row_stride == 1}.turn(i / Tiles::tile_columns, i % Tiles::tile_columns);
      if (at.row >= tile.rows || at.column >= tile.columns) return;
      LocalCell const cell{tile.top + at.row, tile.left + at.column};
      if (count_down(cell, 0) == 0) local.queue[Atomics::add(&local.queued, 1)] = ready_at(cell);
    });
    crew.sync();
  }

  KOKKOS_FORCEINLINE_FUNCTION double term(Ready const& ready, int k) const {
    LocalCell const cell = ready.cell;
    LocalCell const other = Walk::beside(cell, k);
    // These loads overlap. A flow that is not yet written is not used.
    prefetch(&Walk::heights(other.row, other.column));
    Outflow const theirs = outflows(other.row, other.column);
    double const flow = Atomics::peek(&flows(other.row, other.column));
    bool const comes_in = leads(theirs, k + 4);
    if (!comes_in && !leads(ready.outflow, k)) return 0;
    Outflow const outflow = comes_in ? theirs : ready.outflow;
    bool const is_lone = (outflow & (outflow - 1) & receiver_bits) == 0;
    if (is_lone) return comes_in ? flow : 1;
    double weight = Walk::measure(comes_in ? other : cell, outflow, comes_in ? k ^ 4 : k);
    if (Walk::rule.has_to_weigh()) weight = Walk::rule.weigh(weight);
    return comes_in ? flow * weight : weight;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(Ready const& ready, double total, double const* terms) const {
    double weights = 0;
    unroll<8>([&](auto k) {
      total += leads(ready.outflow, k) ? 0 : terms[k];
      weights += leads(ready.outflow, k) ? terms[k] : 0;
    });
    if (weights > 0) Atomics::post(&flows(ready.cell.row, ready.cell.column), total / weights);
    Atomics::publish();
    totals(ready.cell.row, ready.cell.column) = static_cast<Total>(total);
  }

  KOKKOS_FORCEINLINE_FUNCTION void release(Local& local, Ready const& ready, int k) const {
    if (!leads(ready.outflow, k)) return;
    Ready const next = ready_at(Walk::beside(ready.cell, k));
    if (count_down(next.cell, 1) != no_source + 1) return;
    Atomics::publish();  // another team may have done a donor
    if (int const place = Atomics::add(&local.queued, 1); place < most_cells) {
      local.queue[place] = next;
    } else {
      leave(next.cell);
    }
  }
};

}  // namespace thalweg::flow::detail
