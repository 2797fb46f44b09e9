#pragma once

// From runoff on the cells to water on the cells.

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "../../../raster/detail/branchless.hpp"
#include "../../../raster/detail/search.hpp"
#include "pouring.hpp"
#include "tallies.hpp"

namespace thalweg::flow::detail {

/// What falls on a cell: 0 on nodata and for NaN.
template <class Height, class Depth>
struct Runoff {
  Surface<Height, double> surface;
  Grid<Depth const> depths;  ///< without data, it is `everywhere`
  double everywhere;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    double const depth = depths.data == nullptr ? everywhere : static_cast<double>(depths(row, column));
    return is_nan(depth) || is_nan(surface(row, column)) ? 0 : depth + 0.0;
  }
};

/// As integers, depths keep their order, and negative ones come after infinity.
template <class AnyRunoff>
struct RankOfRunoff {
  AnyRunoff runoff;
  std::uint64_t least = 0;

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t operator()(int row, int column) const {
    std::uint64_t const rank = bits_of(runoff(row, column));
    return rank >= least ? rank : 0;
  }
};

template <class Label>
struct IsNoLeaf {
  Grid<Label const> catchments;
  std::uint64_t leaves;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int row, int column) const { return catchments(row, column) > leaves; }
};

template <class AnyRunoff, class Label>
struct GatherRunoff {
  AnyRunoff runoff;
  Grid<Label const> catchments;
  AreaUnits units;
  Pool* pools;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Run const& run) const {
    PoolAdder sums;
    run.each([&](int row, int column) { sums.add(pools + catchments(row, column), units(row), runoff(row, column)); });
    sums.flush();
  }
};

/// The water over each cell, at the levels of the pools.
template <class Height, class Label>
struct WaterDepths {
  Surface<Height, double> surface;
  Grid<Label const> catchments;
  AreaUnits units;
  std::int32_t const* surfaces;
  Pool* pools;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    return greater(pool_at(row, column)->level - surface(row, column), 0.0);  // keeps a NaN
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Run const& run) const {
    PoolAdder sums;
    run.each([&](int row, int column) {
      if (double const depth = (*this)(row, column); depth > 0) sums.add(pool_at(row, column), units(row), depth);
    });
    sums.flush();
  }

  KOKKOS_FORCEINLINE_FUNCTION Pool* pool_at(int row, int column) const {
    return pools + surfaces[catchments(row, column)];
  }
};

template <class Height>
struct HeightsOfPits {
  Grid<Height const> heights;
  Pit* pits;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    pits[i].height = static_cast<double>(heights(pits[i].cell.row, pits[i].cell.column));
  }
};

template <class Exec, class Height, class Label>
class Settling {
 public:
  Settling(char const* call, Exec const& exec, Surface<Height, double> surface, Grid<Label const> catchments,
           AreaUnits units, std::vector<Lake> const& lakes)
      : call_(call),
        exec_(exec),
        surface_(surface),
        catchments_(catchments),
        units_(units),
        lakes_(lakes),
        leaves_(count_leaves(call, lakes)),
        pouring_(lakes) {
    if (auto const cell =
            first_cell(exec, label, catchments, IsNoLeaf<Label>{catchments, static_cast<std::uint64_t>(leaves_)})) {
      refuse(call, "the catchment at row ", cell->row, ", column ", cell->column, " is none of the lakes around a pit");
    }
  }

  template <class AnyRunoff>
  WaterBalance pour(AnyRunoff const& runoff) {
    using Rank = RankOfRunoff<AnyRunoff>;
    std::uint64_t const most = greatest_of_cells(exec_, label, catchments_, Rank{runoff});
    if (most >= bits_of(HUGE_VAL)) {
      LocalCell const cell = first_cell(exec_, label, catchments_, Rank{runoff, most}).value_or(LocalCell{});
      refuse(call_, "the runoff at row ", cell.row, ", column ", cell.column, " is ", real_of(most),
             "; it must be finite and at least 0");
    }
    ByNumber<Pool> fallen(static_cast<std::size_t>(leaves_) + 1, Pool::between(0, real_of(most)));
    Lent const lent(exec_, label, fallen);
    launch_runs(exec_, label, catchments_, GatherRunoff<AnyRunoff, Label>{runoff, catchments_, units_, lent.data()});
    lent.bring_back();
    for (std::int32_t leaf = 0; leaf <= leaves_; ++leaf) pouring_.pour(leaf, fallen(leaf).volume_in(units_.unit));
    return pouring_.balance();
  }

  /// A lake's volume is convex in its level, and linear between its cells' heights. So Newton's steps from above come
  /// to the exact level, and have done so once no more cells fall dry.
  template <class Depth>
  void write_depths(Grid<Depth> const& depths, double least_cell_area) const {
    auto surfaces = pouring_.surfaces();
    ByNumber<Pool> pools(surfaces.size());
    ByNumber<double> levels(surfaces.size(), -HUGE_VAL);
    std::vector<Sinking> sinking = start_levels(surfaces, least_cell_area, levels);
    Lent const lent_surfaces(exec_, label, surfaces);
    auto const water = [&](Pool* lent) {
      return WaterDepths<Height, Label>{surface_, catchments_, units_, lent_surfaces.data(), lent};
    };
    while (!sinking.empty()) {
      for (Sinking const& lake : sinking) pools(lake.number) = Pool::between(lake.bottom, levels(lake.number));
      Lent const lent(exec_, label, pools);
      launch_runs(exec_, label, catchments_, water(lent.data()));
      lent.bring_back();
      std::erase_if(sinking, [&](Sinking& lake) {
        Pool const pool = std::exchange(pools(lake.number), {});
        if (pool.area == 0 || pool.area == std::exchange(lake.area, pool.area)) return true;
        double const excess = pool.volume_in(units_.unit) - lake.volume;
        levels(lake.number) -= greater(excess, 0.0) / (static_cast<double>(pool.area) * units_.unit);
        return false;
      });
    }
    for (std::size_t number = 0; number < pools.size(); ++number) pools[number].level = levels[number];
    Lent const lent(exec_, label, pools);
    map_cells(exec_, label, depths, water(lent.data()));
    fence(exec_, label);
  }

 private:
  static constexpr char const* label = "thalweg::flow::settle";

  /// A lake that is neither full nor dry.
  struct Sinking {
    std::int32_t number;
    double bottom, volume;
    std::int64_t area = 0;
  };

  /// Sets the levels of the full lakes, and upper bounds for the others.
  std::vector<Sinking> start_levels(ByNumber<std::int32_t> const& surfaces, double least_cell_area,
                                    ByNumber<double>& levels) const {
    std::vector<Pit> pits;
    for (Lake const& lake : lakes_) {
      if (lake.pit.row < 0 || lake.pit.row >= catchments_.rows || lake.pit.column < 0 ||
          lake.pit.column >= catchments_.columns) {
        refuse(call_, "the pit of lake ", pits.size() + 1, " is outside the grid");
      }
      pits.push_back({0, {static_cast<int>(lake.pit.row), static_cast<int>(lake.pit.column)}});
    }
    Lent const lent(exec_, label, pits);
    launch(exec_, label, std::ssize(pits), HeightsOfPits<Height>{surface_.heights, lent.data()});
    lent.bring_back();

    std::vector<Sinking> sinking;
    for (std::int32_t number = 1; number <= std::ssize(lakes_); ++number) {
      auto const& holding = pouring_.holding(number);
      auto const index = static_cast<std::size_t>(number - 1);
      if (surfaces(number) != number || (number > leaves_ && holding.full_children < 2)) continue;
      double const floor = number > leaves_ ? holding.floor : pits[index].height;
      double const highest = floor + holding.own / greater(holding.floor_area, least_cell_area);
      levels(number) = holding.room == 0 ? lakes_[index].level : lesser(lakes_[index].level, highest);
      if (holding.room > 0 && holding.own > 0)
        sinking.push_back({number, pits[index].height, holding.below + holding.own});
    }
    return sinking;
  }

  char const* call_;
  Exec const& exec_;
  Surface<Height, double> surface_;
  Grid<Label const> catchments_;
  AreaUnits units_;
  std::vector<Lake> const& lakes_;
  std::int32_t leaves_;
  Pouring pouring_;
};

template <class Exec, class Heights, class Labels, class Depth, class Depths, class Space, class Scratch>
WaterBalance settle(Exec const& exec, Heights const& heights, Labels const& catchments, std::vector<Lake> const& lakes,
                    Grid<Depth const> const& runoff, double everywhere, Depths const& depths,
                    Options<Space> const& options, Workspace<Scratch>& workspace) {
  using Height = ValueOf<Heights>;
  constexpr char const* call = "flow::settle";
  ProfilingRegion const region("thalweg::flow::settle");
  require_valid_apart<Exec>(call, "heights", heights, "depths", depths, options);
  require_valid_apart<Exec>(call, "catchments", catchments, "depths", depths, options);
  QuietArithmetic const quiet;
  AreaUnits units =
      carve(exec, workspace, [&](Arena& arena) { return AreaUnits::take(arena, options.row_cell_sizes.size()); });
  units.set(exec, wide(heights.size()), options);
  double least_area = options.row_cell_sizes.empty() ? options.cell_size.dx * options.cell_size.dy : HUGE_VAL;
  for (CellSize const size : options.row_cell_sizes) least_area = lesser(least_area, size.dx * size.dy);

  Surface<Height, double> const surface{input_grid_of(heights), Nodata<Height>::from(options.nodata)};
  Settling settling(call, exec, surface, unsigned_grid_of(catchments).read_only(), units, lakes);
  WaterBalance const balance = settling.pour(Runoff<Height, Depth>{surface, runoff, everywhere});
  settling.write_depths(grid_of(depths), least_area);
  return balance;
}

}  // namespace thalweg::flow::detail
