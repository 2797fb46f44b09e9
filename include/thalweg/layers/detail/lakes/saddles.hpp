#pragma once

// The catchments of the pits, and the saddles between them.

#include <cstdint>

#include "../../../flow/detail/pits.hpp"
#include "../../../flow/detail/receivers/find.hpp"
#include "../numbering.hpp"

namespace thalweg::flow::detail {

/// Turns receivers into the ways to the pits: paths end at outlets, and on a flat they go to an earlier cell.
struct WayToPit {
  Grid<std::int8_t const> receivers;
  Grid<std::uint16_t const> found;

  KOKKOS_FORCEINLINE_FUNCTION std::int8_t operator()(int row, int column) const {
    std::uint16_t const around = found(row, column);
    std::int8_t first = no_flow;
    unroll<8>([&](auto k) { first = (around & 0x80U >> k) != 0 ? static_cast<std::int8_t>(7 - k) : first; });
    std::int8_t const steepest = receivers(row, column);
    return (around & surroundings::outlet) != 0 ? no_flow : steepest != no_flow ? steepest : first;
  }
};

/// Two catchments, by their pits' numbers or 0 for the outlets', that meet over a cell.
struct Saddle {
  double level;
  std::uint32_t cell;
  std::int32_t own, other;
  std::int32_t way;  ///< toward the other; it tells a cell's saddles apart
};

/// Around a cell, the neighbours that come earlier (see pits.hpp) form groups of touching cells. Rising water joins
/// each group before it reaches the cell, so only a cell with several groups joins anything new. It is a saddle between
/// the group that it drains to and each other group. An outlet drains to none, so it is a saddle toward every group.
template <class Height, class Label>
struct FindSaddles {
  Grid<Height const> heights;
  Grid<std::uint16_t const> found;
  Grid<std::int8_t const> ways;
  Grid<Label const> labels;
  CellCodes codes;

  KOKKOS_FORCEINLINE_FUNCTION int count(int row, int column) const {
    std::uint16_t const around = found(row, column);
    auto pairs = static_cast<std::uint16_t>(starts_of(ring_of(around)));
    pairs = static_cast<std::uint16_t>((pairs | pairs >> 1U) & 0x55U);  // no two starts are neighbours
    int const groups = (pairs & 1) + (pairs >> 2U & 1) + (pairs >> 4U & 1) + (pairs >> 6U & 1);
    return groups - ((groups > 0) & ((around & surroundings::outlet) == 0));
  }

  KOKKOS_FUNCTION void write(int row, int column, Saddle* saddle) const {
    unsigned const earlier = found(row, column) & surroundings::earlier;
    unsigned const ring = ring_of(found(row, column));
    auto const beside = [&](auto const& grid, int way) {
      return grid.at_wrapped(row + row_step(way), column + column_step(way));
    };
    for (unsigned starts = starts_of(ring); starts != 0; starts &= starts - 1) {
      int lowest = bits::trailz(starts);
      bool is_own = false;
      for (int way = lowest, size = 0; size < 8 && (ring >> way & 1U) != 0; way = (way + 1) % 8, ++size) {
        is_own |= way == ways(row, column);
        if ((earlier >> way & 1U) != 0 && beside(heights, way) < beside(heights, lowest)) lowest = way;
      }
      if (is_own) continue;
      *saddle++ = {static_cast<double>(heights(row, column)) + 0.0, codes(row, column),
                   static_cast<std::int32_t>(labels(row, column)), static_cast<std::int32_t>(beside(labels, lowest)),
                   lowest};
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t turned(std::uint16_t ring, unsigned by) {
    return static_cast<std::uint16_t>((ring << by | ring >> (8 - by)) & 0xFF);
  }

  /// Two straight neighbours touch across the diagonal between them, so that counts too.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t ring_of(std::uint16_t around) {
    auto const earlier = static_cast<std::uint16_t>(around & surroundings::earlier);
    return static_cast<std::uint16_t>(earlier | (turned(earlier, 1) & turned(earlier, 7) & 0b10101010U));
  }

  /// The first direction of each group.
  KOKKOS_FORCEINLINE_FUNCTION static unsigned starts_of(unsigned ring) {
    return (ring & ~turned(static_cast<std::uint16_t>(ring), 1)) | static_cast<unsigned>(ring == 0xFF);
  }
};

struct Pit {
  double height;
  LocalCell cell;
};

/// Lists the pits of one word of their Numbering.
template <class Height>
struct ListPits {
  Grid<Height const> heights;
  Numbering numbering;
  Pit* pits;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    Pit* pit = pits + numbering.before[word];
    for (std::uint64_t rest = numbering.words[word]; rest != 0; rest &= rest - 1) {
      auto const index = static_cast<int>(word * Numbering::word_bits + bits::trailz(rest));
      LocalCell const cell{index / heights.columns, index % heights.columns};
      *pit++ = {static_cast<double>(heights(cell.row, cell.column)), cell};
    }
  }
};

struct Catchments {
  std::vector<Pit> pits;  ///< row by row
  std::vector<Saddle> saddles;
};

/// Gives each cell the number of its pit, from 1, or 0.
template <class Exec, class Height, class Label, class Space, class Scratch>
Catchments find_catchments(char const* call, Exec const& exec, Grid<Height const> const& heights, CellCodes codes,
                           Grid<Label> const& labels, Options<Space> const& options, Workspace<Scratch>& workspace) {
  struct Parts {
    Spacing<SlopeOf<Height>>* spacings;
    Grid<std::uint16_t> found;
    Grid<std::int8_t> ways;
    Numbering numbering;
    Arena steps;
  };
  Parts const parts = carve(exec, workspace, [&](Arena& arena) {
    std::size_t const marks = measure_scratch([&](Arena& own) { take_grid<char>(own, heights); });
    return Parts{arena.take<Spacing<SlopeOf<Height>>>(options.row_cell_sizes.size()),
                 take_grid<std::uint16_t>(arena, heights), take_grid<std::int8_t>(arena, heights),
                 Numbering::take(arena, heights),
                 arena.take_arena(greater(marks, upstream_bytes<Label>(exec, labels)))};
  });
  auto const found = parts.found.read_only();
  auto const ways = parts.ways.read_only();
  find_surroundings(exec, heights, options, parts.found);
  find_receivers<natural_mode<Exec>>(exec, make_descent(call, exec, heights, options, parts.spacings), parts.ways);
  map_cells(exec, "thalweg::flow::lakes::ways", parts.ways, WayToPit{ways, found});
  std::int64_t const pit_count = number_cells(exec, parts.steps, parts.numbering, heights, IsPit{found});
  label_upstream(flow_along(call, exec, ways, parts.steps), parts.numbering, labels);

  constexpr char const* label = "thalweg::flow::lakes::saddles";
  FindSaddles<Height, Label> const rule{heights, found, ways, labels.read_only(), codes};
  std::int64_t const saddle_count =
      list_entries(exec, label, heights, rule, static_cast<Saddle*>(nullptr), parts.numbering.total);
  return {fetched<Pit>(exec, label, pit_count,
                       [&](Pit* pits) {
                         launch(exec, "thalweg::flow::lakes::pits", ceil_div(heights.cells(), Numbering::word_bits),
                                ListPits<Height>{heights, parts.numbering, pits});
                       }),
          fetched<Saddle>(exec, label, saddle_count, [&](Saddle* saddles) {
            list_entries(exec, label, heights, rule, saddles, parts.numbering.total);
          })};
}

}  // namespace thalweg::flow::detail
