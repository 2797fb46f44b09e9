#pragma once

// All pits are searched at once, each by a thread. Most searches are tiny, so they first get many small trails. Those
// that outgrow one start again with trails of twice the side, of which the same memory holds a quarter as many.

#include <cstdint>

#include "search.hpp"

namespace thalweg::flow::detail {

struct BreachScratch {
  std::uint32_t* pits;   ///< each becomes `none` once it is searched
  std::int64_t* counts;  ///< of the pits that have been handed out, and of those left
  RowSizes::Size* sizes;
  Grid<std::uint16_t> surroundings;  ///< until the pits are listed; then the trails take their place
  Visit* visits;
  std::uint64_t* keys;
  std::uint8_t* ways_back;

  /// No two pits are neighbours, so each 2 x 2 block of cells holds at most one.
  template <class Model>
  static BreachScratch take(Arena& arena, Grid<Model> const& model, std::size_t row_cell_sizes) {
    auto* const pits = arena.take<std::uint32_t>(std::int64_t{ceil_div(model.rows, 2)} * ceil_div(model.columns, 2));
    auto* const counts = arena.take<std::int64_t>(2);
    auto* const sizes = arena.take<RowSizes::Size>(row_cell_sizes);
    auto const before = arena.mark();
    auto const surroundings = take_grid<std::uint16_t>(arena, model);
    arena.rewind(before);
    return {pits,
            counts,
            sizes,
            surroundings,
            arena.take<Visit>(model.cells()),
            arena.take<std::uint64_t>(model.cells()),
            arena.take<std::uint8_t>(model.cells())};
  }
};

template <class Height>
struct SearchPits {
  BreachSearch<Height> search;
  BreachScratch scratch;
  std::int64_t pit_count;
  TrailShape shape{};
  std::int64_t batch = 1;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    BreachSearch<Height> const own = search;  // byte stores cannot alias a local copy
    std::int64_t const first_slot = worker * shape.slots;
    Trail trail(shape, own.codes, scratch.visits + first_slot, scratch.ways_back + first_slot,
                scratch.keys + first_slot);
    for (std::int64_t first = 0; (first = Atomics::add(scratch.counts, batch)) < pit_count;) {
      for (std::int64_t i = first; i < lesser(first + batch, pit_count); ++i) {
        if (scratch.pits[i] == CellCodes::none) continue;
        if (own(scratch.pits[i], trail)) {
          scratch.pits[i] = CellCodes::none;
        } else {
          Atomics::add(scratch.counts + 1, std::int64_t{1});
        }
        trail.clear();
      }
    }
  }
};

template <Mode M, class Exec, class Height, class Space, class Scratch>
void breach(char const* call, Exec const& exec, Grid<Height const> const& heights, Grid<Height> const& breached,
            double reach, double depth, Options<Space> const& options, Workspace<Scratch>& workspace) {
  auto const codes = CellCodes::of(call, heights.rows, heights.columns);
  auto const scratch = carve(exec, workspace, [&](Arena& arena) {
    return BreachScratch::take(arena, heights, options.row_cell_sizes.size());
  });
  map_cells(exec, "thalweg::flow::breach::copy", breached, heights);
  find_surroundings(exec, heights, options, scratch.surroundings);
  std::int64_t left = list_entries(exec, "thalweg::flow::breach::list_pits", heights,
                                   PitCodes{{scratch.surroundings.read_only()}, codes}, scratch.pits, scratch.counts);

  SearchPits<Height> kernel{
      {heights, breached, Nodata<Height>::from(options.nodata), OutletRule::from(options, Frame{}),
       RowSizes::at(exec, options, scratch.sizes), codes, reach, depth},
      scratch,
      left};
  std::int64_t clean_slots = 0;
  for (std::int64_t side = tile_sizes::first_trail<M>; left > 0; side *= 2) {
    kernel.shape = TrailShape::of(side, heights.rows, heights.columns);
    std::int64_t const workers =
        lesser(lesser<std::int64_t>(left, exec.concurrency()), heights.cells() / kernel.shape.slots);
    kernel.batch =
        M == Mode::solo && left == kernel.pit_count ? 64 : lesser<std::int64_t>(1 + kernel.pit_count / left / 8, 4096);
    if (std::int64_t const used = workers * kernel.shape.slots; used > clean_slots) {
      assign(exec, scratch.visits + clean_slots, used - clean_slots, Visit{});
      clean_slots = used;
    }
    assign(exec, scratch.counts, 2, std::int64_t{0});
    launch(exec, "thalweg::flow::breach::search", workers, kernel);
    left = read_back(exec, scratch.counts + 1);
  }
}

}  // namespace thalweg::flow::detail
