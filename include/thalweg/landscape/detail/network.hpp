#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "../../flow/accumulate.hpp"
#include "../../flow/receivers.hpp"
#include "../options.hpp"
#include "start.hpp"

namespace thalweg::landscape::detail {

struct EndFlowAtFixed {
  std::uint8_t const* fixed;
  std::int8_t* directions;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    std::int8_t const direction = directions[cell];
    directions[cell] = fixed[cell] != 0 ? std::int8_t{flow::no_flow} : direction;
  }
};

template <class Real>
struct MarkSubmerged {
  Real const* heights;
  Real const* filled;
  std::uint8_t* submerged;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const { submerged[cell] = filled[cell] > heights[cell]; }
};

struct AreasOfRows {
  double const* row_areas;
  CellIndex columns;
  double* areas;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    areas[cell] = row_areas[static_cast<CellIndex>(cell) / columns];
  }
};

struct AreasOfCounts {
  std::uint32_t const* counts;
  double cell_area;
  double* areas;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const { areas[cell] = counts[cell] * cell_area; }
};

/// Where each cell's water goes, and how much land drains through it.
template <class Real, class Exec>
struct Network {
  flow::Options<Exec> grid;
  Field<std::uint8_t, Exec> fixed;
  Field<std::int8_t, Exec> directions;  ///< with the margin that an UpstreamWalk needs
  // Equal cells need only `counts`, and others only `areas`. The other is made when it is asked for.
  Field<std::uint32_t, Exec> counts;
  Field<double, Exec> areas;
  DeviceArray<double, Exec> row_areas;
  // Empty without lakes.
  Field<Real, Exec> water_levels;
  Field<std::uint8_t, Exec> submerged;

  Network(Exec const& exec, Field<Real, Exec> const& heights, flow::Options<Exec> options, Workspace<Exec>& workspace)
      : grid(std::move(options)), fixed(mark_fixed<Real>(exec, heights, grid, workspace)) {
    grid.outlets = fixed;
    constexpr std::size_t margin = 2;
    std::size_t const rows = heights.extent(0);
    auto const padded =
        make_field<std::int8_t>(exec, "thalweg::landscape::directions", rows + 2 * margin, heights.extent(1));
    assign(exec, padded.data(), padded.size(), flow::no_data);
    directions = Kokkos::subview(padded, std::pair(margin, margin + rows), Kokkos::ALL);
    if (has_equal_cells()) return;
    std::vector<double> table(rows);
    for (std::size_t row = 0; row < rows; ++row) table[row] = grid.row_cell_sizes[row].dx * grid.row_cell_sizes[row].dy;
    row_areas = {exec, "thalweg::landscape::row_areas", table};
  }

  [[nodiscard]] bool has_equal_cells() const { return grid.row_cell_sizes.empty(); }
  [[nodiscard]] double cell_area() const { return grid.cell_size.dx * grid.cell_size.dy; }

  [[gnu::noinline]] void find_receivers(Exec const& exec, Field<Real, Exec> const& heights,
                                        Options<Real, Exec> const& options, Workspace<Exec>& workspace) {
    if (auto const fill_and_route = OptionAccess::lake_router(options)) {
      make_once(exec, "thalweg::landscape::water_levels", water_levels);
      make_once(exec, "thalweg::landscape::submerged", submerged);
      fill_and_route(exec, heights, water_levels, directions, grid, workspace);
      launch_cells(exec, "thalweg::landscape::mark_submerged", fixed.size(),
                   MarkSubmerged<Real>{heights.data(), water_levels.data(), submerged.data()});
    } else {
      flow::receivers(exec, heights, directions, grid, workspace);
    }
    launch_cells(exec, "thalweg::landscape::end_flow", fixed.size(), EndFlowAtFixed{fixed.data(), directions.data()});
  }

  [[gnu::noinline]] void count_cells(Exec const& exec, Workspace<Exec>& workspace) {
    make_once(exec, "thalweg::landscape::accumulation", counts);
    flow::accumulate(exec, directions, counts, grid, workspace);
  }

  /// Equal cells must have been counted.
  [[gnu::noinline]] void measure_areas(Exec const& exec, Options<Real, Exec> const& options,
                                       Workspace<Exec>& workspace) {
    constexpr char const* label = "thalweg::landscape::areas";
    make_once(exec, "thalweg::landscape::areas", areas);
    if (has_equal_cells()) {
      launch_cells(exec, label, areas.size(), AreasOfCounts{counts.data(), cell_area(), areas.data()});
    } else {
      launch_cells(exec, label, areas.size(),
                   AreasOfRows{row_areas.data(), static_cast<CellIndex>(areas.extent(1)), areas.data()});
      OptionAccess::accumulator(options.row_cell_sizes)(exec, directions, areas, workspace);
    }
  }

 private:
  template <class View>
  void make_once(Exec const& exec, char const* label, View& field) const {
    if (field.size() == 0) field = make_field<ValueOf<View>>(exec, label, fixed.extent(0), fixed.extent(1));
  }
};

}  // namespace thalweg::landscape::detail
