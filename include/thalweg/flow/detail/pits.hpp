#pragma once

// Cells in the order of their heights, and among equals row by row. In that order even a flat has a way down, and a pit
// is a cell that comes before all its neighbours and is no outlet.

#include <cstdint>

#include "entries.hpp"
#include "terrain.hpp"

namespace thalweg::flow::detail {

/// A cell's surroundings are 16 bits. Bit k is set if the neighbour in direction k is `earlier` in that order, and two
/// more mark an outlet and a cell without data. A pit has no bit set.
namespace surroundings {
inline constexpr std::uint16_t earlier = 0xFF;
inline constexpr std::uint16_t outlet = 0x100;
inline constexpr std::uint16_t missing = 0x200;
}  // namespace surroundings

/// A cell as 32 bits that sort row by row.
struct CellCodes {
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::int64_t most_cells = (std::int64_t{1} << 30);
  int shift = 0;

  static CellCodes of(char const* call, int rows, int columns) {
    if (std::int64_t{rows} * columns > most_cells)
      refuse(call, "the grid is ", rows, " x ", columns, "; the limit is ", +most_cells, " cells");
    CellCodes codes;
    while (columns > 1 << codes.shift) ++codes.shift;
    return codes;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(int row, int column) const {
    return static_cast<std::uint32_t>(row << shift | column);
  }
  KOKKOS_FORCEINLINE_FUNCTION LocalCell cell(std::uint32_t code) const {
    return {static_cast<int>(code >> shift), static_cast<int>(code & ((1U << shift) - 1))};
  }
};

template <class Height>
struct LookAround {
  Grid<Height const> heights;
  Nodata<Height> nodata;
  std::uint16_t beside_edge;  ///< the bits that a cell gets for lying beside the edge, or beside nodata
  std::uint16_t beside_nodata;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Around<IsInner> const& cell) const {
    Height const own = heights(cell.row, cell.column);
    std::uint32_t found = 0;
    std::uint32_t gaps = 0;
    unroll<8>([&](auto k) {
      int row = cell.row + row_step(k);
      int column = cell.column + column_step(k);
      if (!IsInner && !heights.wrap_onto(row, column)) return static_cast<void>(found |= beside_edge);
      Height const other = heights(row, column);
      bool const wins_ties = IsInner ? k < 4 : row < cell.row || (row == cell.row && column < cell.column);
      found |= static_cast<std::uint32_t>(wins_ties ? other <= own : other < own) << k;
      gaps |= static_cast<std::uint32_t>(nodata.marks(other)) << k;
    });
    found = (found & ~gaps) | (gaps != 0 ? beside_nodata : 0U);
    std::uint32_t const is_missing = nodata.marks(own);
    return (found & (is_missing - 1)) | is_missing * surroundings::missing;
  }
};

struct MarkOutlets {
  Grid<std::uint16_t const> found;
  OutletRule outlets;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int row, int column) const {
    return found(row, column) |
           (found(row, column) != surroundings::missing && outlets.marks(row, column) ? surroundings::outlet : 0);
  }
};

template <class Exec, class Height, class Space>
void find_surroundings(Exec const& exec, Grid<Height const> const& heights, Options<Space> const& options,
                       Grid<std::uint16_t> const& found) {
  auto const outlets = OutletRule::from(options, Frame{});
  auto const beside = [](std::uint8_t traits) { return traits != 0 ? surroundings::outlet : std::uint16_t{0}; };
  map_cells(exec, "thalweg::flow::surroundings", found,
            LookAround<Height>{heights, Nodata<Height>::from(options.nodata), beside(outlets.off_grid),
                               beside(outlets.missing)});
  if (outlets.has_marks())
    map_cells(exec, "thalweg::flow::surroundings::marks", found, MarkOutlets{found.read_only(), outlets});
}

struct IsPit {
  Grid<std::uint16_t const> found;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int row, int column) const { return found(row, column) == 0; }
};

/// For `list_entries`.
struct PitCodes {
  IsPit is_pit;
  CellCodes codes;

  KOKKOS_FORCEINLINE_FUNCTION int count(int row, int column) const { return is_pit(row, column); }
  KOKKOS_FORCEINLINE_FUNCTION void write(int row, int column, std::uint32_t* entry) const {
    *entry = codes(row, column);
  }
};

}  // namespace thalweg::flow::detail
