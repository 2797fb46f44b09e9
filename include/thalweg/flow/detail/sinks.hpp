#pragma once

// A sink is routed as a flat of its own, whose one outlet is its lowest cell.

#include <cstdint>

#include "flats/stages.hpp"
#include "pits.hpp"

namespace thalweg::flow::detail {

/// Joins the touching cells of the sinks into trees, each of whose roots comes first by height and then row by row.
template <class Height>
struct JoinSinks {
  Grid<Height const> heights;
  Grid<std::int8_t const> level;  ///< `no_flow` in the sinks, and `no_data` elsewhere
  Grid<std::uint32_t> parents;
  CellCodes codes;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Run const& run) const {
    run.each([&](int row, int column) {
      if (level(row, column) == no_data) return;
      unroll<1>(0, 4, [&](int way) {
        int r = row + row_step(way);
        int c = column + column_step(way);
        if (level.wrap_onto(r, c) && level(r, c) != no_data) join(codes(row, column), codes(r, c));
      });
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t* parent_of(std::uint32_t code) const {
    return &parents(codes.cell(code).row, codes.cell(code).column);
  }
  KOKKOS_FORCEINLINE_FUNCTION Height height_of(std::uint32_t code) const {
    return heights(codes.cell(code).row, codes.cell(code).column);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t root_of(std::uint32_t code) const {
    for (std::uint32_t parent = 0; (parent = Atomics::peek(parent_of(code))) != code;) {
      std::uint32_t const beyond = Atomics::peek(parent_of(parent));
      if (beyond != parent) Atomics::post(parent_of(code), beyond);
      code = beyond;
    }
    return code;
  }

  KOKKOS_FORCEINLINE_FUNCTION void join(std::uint32_t a, std::uint32_t b) const {
    while ((a = root_of(a)) != (b = root_of(b))) {
      bool const is_first = height_of(a) != height_of(b) ? height_of(a) < height_of(b) : a < b;
      std::uint32_t const later = is_first ? b : a;
      if (Kokkos::atomic_compare_exchange(parent_of(later), later, is_first ? a : b) == later) return;
    }
  }
};

template <class Direction>
struct LevelSinks {
  Grid<Direction const> directions;
  Grid<std::uint8_t const> sinks;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int row, int column) const {
    bool const is_valid = directions(row, column) != no_data;
    return sinks(row, column) != 0 && is_valid ? no_flow : no_data;
  }
};

struct IsRoot {
  Grid<std::uint32_t const> parents;
  CellCodes codes;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int row, int column) const {
    return parents(row, column) == codes(row, column);
  }
};

template <class Direction>
struct PreferSinks {
  Grid<Direction const> directions;
  Grid<std::int8_t const> in_sinks;

  KOKKOS_FORCEINLINE_FUNCTION Direction operator()(int row, int column) const {
    return in_sinks(row, column) != no_data ? in_sinks(row, column) : directions(row, column);
  }
};

template <Mode M, class Exec, class Height, class Direction, class Scratch>
void end_in_sinks(char const* call, Exec const& exec, Grid<Height const> const& heights,
                  Grid<std::uint8_t const> const& sinks, Grid<Direction> const& directions,
                  Workspace<Scratch>& workspace) {
  struct Parts {
    Grid<std::int8_t> level;
    Grid<std::uint32_t> parents;
    Grid<std::uint8_t> roots;
    RouteStages<std::int8_t, M> flats;
  };
  if (heights.cells() == 0) return;
  auto const codes = CellCodes::of(call, heights.rows, heights.columns);
  Frame const frame = Frame::suiting(heights);
  auto const [level, parents, roots, flats] = carve(exec, workspace, [&](Arena& arena) {
    return Parts{take_grid<std::int8_t>(arena, heights), take_grid<std::uint32_t>(arena, heights),
                 take_grid<std::uint8_t>(arena, heights),
                 RouteStages<std::int8_t, M>::take(exec, arena, frame(heights).shape(), 0)};
  });
  map_cells(exec, "thalweg::flow::sinks::level", level, LevelSinks<Direction>{directions.read_only(), sinks});
  map_cells(exec, "thalweg::flow::sinks::start", parents, codes);
  launch_runs(exec, "thalweg::flow::sinks::join", level, JoinSinks<Height>{heights, level.read_only(), parents, codes});
  map_cells(exec, "thalweg::flow::sinks::roots", roots, IsRoot{parents.read_only(), codes});
  flats.flood_flats(exec, frame(level).read_only(), frame(level), frame, OutletRule{frame(roots).read_only()});
  flats.direct_flats(exec, frame(level), frame);
  map_cells(exec, "thalweg::flow::sinks::write", directions,
            PreferSinks<Direction>{directions.read_only(), level.read_only()});
}

}  // namespace thalweg::flow::detail
