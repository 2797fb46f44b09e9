#pragma once

#include <cstdint>
#include <utility>

#include "detail/numbering.hpp"
#include "detail/rules.hpp"

namespace thalweg::flow {

/// Numbers the cells where paths end from 1, row by row, and gives each cell the number of its path's end; nodata
/// cells get 0. Returns the number of basins, which the labels' type must hold.
template <ExecutionSpace Exec, DirectionRaster Directions, IntegerRaster Labels, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
std::int64_t basins(Exec const& exec, Directions const& directions, Labels const& labels,
                    Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::basins";
  ProfilingRegion const region("thalweg::flow::basins");
  require_valid_apart<Exec>(call, "directions", directions, "labels", labels, options);

  auto const given = input_grid_of(directions, options.wrap);
  auto const results = unsigned_grid_of(labels, options.wrap);
  auto const [numbering, steps] = carve(exec, workspace, [&](Arena& arena) {
    std::size_t const marks = measure_scratch([&](Arena& own) { take_grid<char>(own, results); });
    return std::pair{Numbering::take(arena, results),
                     arena.take_arena(greater(marks, upstream_bytes<ValueOf<Labels>>(exec, results)))};
  });
  std::int64_t const count = number_cells(exec, steps, numbering, results, EndsPath<ValueOf<Directions>>{given, given});
  require_room<ValueOf<Labels>>(call, count, "basins", "labels");
  label_upstream(flow_along(call, exec, given, steps), numbering, results);
  return count;
}

/// Gives each cell i + 1, where `points(i)` is the first point on its path, or 0 if there is none. So a point's
/// whole watershed is its own cells and those of the points upstream. A point outside the grid or on nodata is refused.
template <ExecutionSpace Exec, DirectionRaster Directions, CellList Cells, IntegerRaster Labels, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void watersheds(Exec const& exec, Directions const& directions, Cells const& points, Labels const& labels,
                Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Label = std::make_unsigned_t<ValueOf<Labels>>;
  using Seeds = LabelPoints<Label>;
  constexpr char const* call = "flow::watersheds";
  ProfilingRegion const region("thalweg::flow::watersheds");
  require_valid_apart<Exec>(call, "directions", directions, "labels", labels, options);
  require_reachable<Exec, Cells>();
  require_room<ValueOf<Labels>>(call, points.extent(0), "points", "labels");

  auto const flow = flow_along(call, exec, input_grid_of(directions, options.wrap), workspace);
  Seeds const seeds{points_of<Cell const>(points), unsigned_grid_of(labels)};
  require_on_grid(call, exec, seeds.points, flow.directions.shape(), flow.directions, workspace);
  seeds.write(exec);
  flow.upstream(seeds.labels.read_only(), FirstLabel{}, seeds.labels, Label{0});
}

}  // namespace thalweg::flow
