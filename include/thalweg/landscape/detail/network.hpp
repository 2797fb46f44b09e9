#pragma once

#include <cstdint>
#include <utility>

#include "../../flow/accumulate.hpp"
#include "../../flow/receivers.hpp"
#include "../options.hpp"
#include "start.hpp"

namespace thalweg::landscape::detail {

struct EndFlowAtFixed {
  CellIndex const* fixed_cells;
  std::int8_t* directions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { directions[fixed_cells[i]] = flow::no_flow; }
};

struct IsPit {
  Grid<std::uint8_t const> fixed;
  Grid<std::int8_t const> directions;

  KOKKOS_FUNCTION int operator()(int row, int column) const {
    return int{directions(row, column) == flow::no_flow} & int{fixed(row, column) == 0};
  }
};

template <class Real>
struct IsSubmerged {
  Grid<Real const> heights;
  Grid<Real const> filled;

  KOKKOS_FUNCTION bool operator()(int row, int column) const { return filled(row, column) > heights(row, column); }
};

struct AreaOfCount {
  Grid<std::uint32_t const> counts;
  double unit;

  KOKKOS_FUNCTION double operator()(int row, int column) const { return counts(row, column) * unit; }
};

template <class Real>
struct RainOnCell {
  CellValues<Real> rain;
  double const* cell_areas;

  KOKKOS_FUNCTION double operator()(int row, int column) const { return rain(row, column) * cell_areas[row]; }
};

/// Where each cell's water goes, and how much land drains through it.
template <class Real, class Exec>
struct Network {
  flow::Options<Exec> grid;
  Field<std::uint8_t, Exec> fixed;
  Field<std::int8_t, Exec> directions;  ///< with the margin that an UpstreamWalk needs
  // A step needs one of `counts` and `areas`. The other is made when it is asked for.
  Field<std::uint32_t, Exec> counts;
  Field<double, Exec> areas;
  DeviceArray<double, Exec> cell_areas;  ///< of each row
  Field<Real, Exec> surface;             ///< that was routed: the heights, or those with their lakes
  // Empty without lakes, and with deposition.
  Field<Real, Exec> water_levels;
  Field<std::uint8_t, Exec> submerged;

  [[gnu::cold]] Network(Exec const& exec, Field<Real, Exec> const& heights, Options<Real, Exec> const& options,
                        flow::Options<Exec> grid_options)
      : grid(std::move(grid_options)),
        fixed(mark_fixed<Real>(exec, heights, grid, options.fixed_sides)),
        fixed_cells_(exec, fixed),
        rain_(OptionAccess::values(options.rain)),
        exponent_(OptionAccess::exponent(options.spread)),
        add_areas_(OptionAccess::area_adder(options)),
        route_lakes_(OptionAccess::lake_router(options)) {
    grid.outlets = fixed;
    if (OptionAccess::spreads(options.spread)) grid.sinks = fixed;  // so that shared flow ends there too
    constexpr std::size_t margin = 2;
    std::size_t const rows = heights.extent(0);
    auto const padded =
        make_field<std::int8_t>(exec, "thalweg::landscape::directions", rows + 2 * margin, heights.extent(1));
    assign(exec, padded.data(), wide(padded.size()), flow::no_data);
    directions = Kokkos::subview(padded, std::pair(margin, margin + rows), Kokkos::ALL);
    cell_areas = device_table(exec, "thalweg::landscape::cell_areas", rows, [&](std::size_t row) {
      auto const [dx, dy] = grid.row_cell_sizes.empty() ? grid.cell_size : grid.row_cell_sizes[row];
      return dx * dy;
    });
    if (route_lakes_ == nullptr || OptionAccess::transport(options) != nullptr) return;
    make_once(exec, "thalweg::landscape::water_levels", water_levels);
    make_once(exec, "thalweg::landscape::submerged", submerged);
  }

  /// Whether A is a number of cells times `unit_area`.
  [[nodiscard]] bool counts_cells() const { return add_areas_ == nullptr; }
  [[nodiscard]] double unit_area() const { return grid.cell_size.dx * grid.cell_size.dy * rain_.number; }

  /// With lakes but no `water_levels`, they are filled in `room`.
  [[gnu::noinline]] void find_receivers(Exec const& exec, Field<Real, Exec> const& heights,
                                        Field<Real, Exec> const& room, Workspace<Exec>& workspace) {
    surface = heights;
    flow::receivers(exec, heights, directions, grid, workspace);
    if (route_lakes_ != nullptr && greatest_of_cells(exec, "thalweg::landscape::find_pits", grid_of(fixed),
                                                     IsPit{input_grid_of(fixed), input_grid_of(directions)}) > 0) {
      surface = water_levels.size() > 0 ? water_levels : room;
      route_lakes_(exec, heights, surface, directions, grid, workspace);
    }
    if (submerged.size() > 0) {
      map_cells(exec, "thalweg::landscape::mark_submerged", grid_of(submerged),
                IsSubmerged<Real>{input_grid_of(heights), input_grid_of(surface)});
    }
    launch(exec, "thalweg::landscape::end_flow", fixed_cells_.count,
           EndFlowAtFixed{fixed_cells_.cells.data(), directions.data()});
  }

  [[gnu::noinline]] void count_cells(Exec const& exec, Workspace<Exec>& workspace) {
    make_once(exec, "thalweg::landscape::accumulation", counts);
    flow::accumulate(exec, directions, counts, grid, workspace);
  }

  /// Where cells are counted, they must have been.
  [[gnu::noinline]] void measure_areas(Exec const& exec, Workspace<Exec>& workspace) {
    constexpr char const* label = "thalweg::landscape::areas";
    make_once(exec, label, areas);
    if (counts_cells()) return map_cells(exec, label, grid_of(areas), AreaOfCount{input_grid_of(counts), unit_area()});
    map_cells(exec, label, grid_of(areas), RainOnCell<Real>{rain_, cell_areas.data()});
    add_areas_(exec, {surface, directions, areas, grid, exponent_}, workspace);
  }

 private:
  template <class View>
  void make_once(Exec const& exec, char const* label, View& field) const {
    if (field.size() == 0) field = make_field<ValueOf<View>>(exec, label, fixed.extent(0), fixed.extent(1));
  }

  FixedCells<Exec> fixed_cells_;
  CellValues<Real> rain_;
  double exponent_;
  AddAreas<Real, Exec> add_areas_;
  RouteLakes<Real, Exec> route_lakes_;
};

}  // namespace thalweg::landscape::detail
