#pragma once

// The graph along which flow spreads: each cell's receivers, and the number of its donors.

#include <cstdint>

#include "../../../raster/detail/search.hpp"
#include "../forest/crossings.hpp"
#include "../terrain.hpp"
#include "rules.hpp"

namespace thalweg::flow::detail {

/// What can be wrong with a cell's direction.
enum class Misfit : std::uint8_t { none, unknown_code, nodata, climbs };

/// Each cell's outflow. In a sink, and where the rule finds no way down, the receiver is that of the direction. Grids
/// are in the frame.
template <class Rule, class Height, class Direction>
struct FindOutflows {
  using Tiles = tile_sizes::Outflows;
  static constexpr int threads = tile_sizes::team_threads;
  static constexpr int width = Tiles::tile_columns;

  struct Local {
    double surface[Tiles::area];
    std::int64_t steps[8];                        // within it
    std::int32_t cells[Tiles::tile_rows][width];  // the direction, and then the outflow
    // A cell's factors are the product of its row's and its column's, of which one is 1.
    double factors[2][3][Tiles::longest_side];
  };

  Frame frame;
  Grid<Height const> heights;
  Nodata<Height> nodata;
  Grid<Direction const> directions;
  Grid<std::uint8_t const> sinks;  ///< may have no data
  RowFactors factors;
  Grid<std::uint32_t> outflows;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    Tile const tile = Tiles{heights.shape()}.tile(index);
    load(crew, local, tile);
    crew.sync();
    crew.template each_cell<width>(tile.rows, [&](int r, int c) {
      auto const factor = [&](int way) { return local.factors[0][way][r] * local.factors[1][way][c]; };
      local.cells[r][c] =
          static_cast<std::int32_t>(outflow_at(local.surface + Tiles::at(r, c), local.steps, local.cells[r][c],
                                               {{factor(0), factor(1), factor(2), factor(1)}}));
    });
    each_in_window<width>(crew, outflows, tile.top, tile.left, tile.rows, [&](int r, int c, std::uint32_t& outflow) {
      outflow = static_cast<std::uint32_t>(local.cells[r][c]);
    });
  }

 private:
  static constexpr int in_sink = 32;  // is added to the direction

  template <class Crew>
  KOKKOS_FUNCTION void load(Crew const& crew, Local& local, Tile const& tile) const {
    auto const put = [&](int r, int c, Height height) {
      local.surface[r * Tiles::pitch + c] =
          pick(nodata.marks(height), not_a_number<double>, static_cast<double>(height));
    };
    auto const put_off_grid = [&](int r, int c) { local.surface[r * Tiles::pitch + c] = not_a_number<double>; };
    each_in_window<Tiles::pitch>(crew, heights, tile.top - 1, tile.left - 1, tile.rows + 2, put,
                                 wrapping(heights, tile.top - 1, tile.left - 1, put, put_off_grid));
    each_in_window<width>(crew, directions, tile.top, tile.left, tile.rows, [&](int r, int c, Direction direction) {
      local.cells[r][c] = static_cast<std::int32_t>(greater<Direction>(no_data - 1, lesser<Direction>(direction, 8)));
    });
    if (sinks.data != nullptr) {
      each_in_window<width>(crew, sinks, tile.top, tile.left, tile.rows,
                            [&](int r, int c, std::uint8_t mark) { local.cells[r][c] += mark != 0 ? in_sink : 0; });
    }
    crew.each_on_edge(8, [&](int way) { local.steps[way] = frame.offset(way, Tiles::pitch); });
    crew.each_on_edge(Tiles::longest_side, [&](int i) {
      int const row = frame.transposed ? tile.left + lesser(i, tile.columns - 1) : tile.top + lesser(i, tile.rows - 1);
      unroll<3>([&](auto way) {
        local.factors[frame.transposed][way][i] = factors(row).along(way);
        local.factors[!frame.transposed][way][i] = 1;
      });
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Outflow outflow_at(double const* own, std::int64_t const* steps, std::int64_t code,
                                                 Factors const& of_cell) const {
    bool const is_in_sink = code > in_sink / 2;
    auto const direction = code - static_cast<std::int64_t>(pick(is_in_sink, std::uint64_t{in_sink}, 0));
    double drops[8];
    Outflow follows = 0;
    Outflow climbs = 0;
    unroll<8>([&](auto k) {
      drops[k] = *own - own[steps[k]];
      Outflow const directed = pick(direction == k(), toward(k), 0);
      follows |= pick(drops[k] >= 0, directed, 0);
      climbs |= pick(drops[k] < 0, directed, 0);
    });
    follows |= pick(is_in_sink, climbs, 0);
    climbs = pick(is_in_sink, 0, climbs);
    Outflow const spread = pick(is_in_sink, 0, Rule::choose(drops, of_cell));
    auto const misfit = [](Misfit kind) { return static_cast<Outflow>(kind) << misfit_shift; };
    Outflow outflow = pick((spread & receiver_bits) != 0, spread, Rule::lone(follows));
    outflow = pick(climbs != 0, misfit(Misfit::climbs), outflow);
    outflow = pick(is_nan(*own) != (direction == no_data), misfit(Misfit::nodata), outflow);
    return pick((direction < no_data) | (direction > 7), misfit(Misfit::unknown_code), outflow);
  }
};

/// A cell that has donors starts with their number plus this, which stays. So a source is never mistaken for a cell
/// whose donors are done.
inline constexpr std::uint8_t no_source = 16;

struct CountDonors {
  Grid<std::uint32_t const> outflows;

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Around<IsInner> const& cell) const {
    std::uint32_t count = 0;
    unroll<8>([&](auto k) { count += cell(outflows, row_step(k), column_step(k), 0) >> (k + 4) % 8 & 1U; });
    return count + (count > 0 ? no_source : 0U);
  }
};

struct IsMisfit {
  Grid<std::uint32_t const> outflows;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(int row, int column) const {
    return outflows(row, column) >> misfit_shift & 3U;
  }
};

template <class Exec>
void require_fit(char const* call, Exec const& exec, Grid<std::uint32_t const> const& outflows) {
  auto const cell = first_cell(exec, "thalweg::flow::spread::check", outflows, IsMisfit{outflows});
  if (!cell) return;
  auto const misfit = static_cast<Misfit>(read_back(exec, &outflows(cell->row, cell->column)) >> misfit_shift);
  if (misfit == Misfit::unknown_code) Faults{.unknown_code = Frame{}.key(cell->row, cell->column)}.throw_if_any(call);
  throw DirectionError(
      concatenate(call, ": the direction at row ", cell->row, ", column ", cell->column,
                  misfit == Misfit::climbs ? " leads uphill" : " and the height there are not both nodata",
                  "; give the heights and the options that were routed"),
      {cell->row, cell->column});
}

/// The first step of a spread, and its scratch memory.
template <class Rule, Mode M>
struct Outflows {
  RowFactors factors;
  Grid<std::uint32_t> grid;
  Slabs slabs;

  template <class Exec, class Model>
  static Outflows take(Exec const& exec, Arena& arena, Grid<Model> const& model, std::size_t row_cell_sizes) {
    return {RowFactors::take(arena, row_cell_sizes), take_padded_grid<std::uint32_t>(arena, model),
            Slabs::take<FindOutflows<Rule, float, std::int8_t>>(exec, arena, model.cells())};
  }

  /// Throws for the first direction that does not fit the heights.
  template <class Exec, class Height, class Direction, class Space>
  void find(char const* call, Exec const& exec, Rule const& rule, Grid<Height const> const& heights,
            Grid<Direction const> const& directions, Options<Space> const& options) const {
    Frame const frame = Frame::suiting(heights);
    factors.set(exec, rule, options);
    launch_crews<M>(exec, "thalweg::flow::spread::outflows", tile_sizes::Outflows{frame(heights).shape()}.tiles(),
                    slabs,
                    FindOutflows<Rule, Height, Direction>{frame, frame(heights), Nodata<Height>::from(options.nodata),
                                                          frame(directions), frame(MaskAccess::marks(options.sinks)),
                                                          factors, frame(grid)});
    require_fit(call, exec, grid.read_only());
  }
};

}  // namespace thalweg::flow::detail
