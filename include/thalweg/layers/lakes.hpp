#pragma once

// The hierarchy of depressions. Heights are taken in double, areas are in the unit of the cell sizes, and a volume is
// an area times a height. The list of lakes is on the host. All results are the same on every backend.

#include <cmath>
#include <concepts>
#include <vector>

#include "detail/lakes/settling.hpp"
#include "detail/lakes/sizes.hpp"
#include "lake.hpp"

namespace thalweg::flow {

/// Joins the catchments of the pits at their lowest saddles, and returns the lakes. `catchments` gets the lake around
/// the pit that each cell drains to, and `labels` the smallest lake that covers it; both are 0 where there is none.
template <ExecutionSpace Exec, Raster Heights, IntegerRaster Catchments, IntegerRaster Labels, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
std::vector<Lake> lakes(Exec const& exec, Heights const& heights, Catchments const& catchments, Labels const& labels,
                        Options<Space> const& options = {}, Scratch&& workspace = {}) {
  static_assert(std::same_as<ValueOf<Catchments>, ValueOf<Labels>> && sizeof(ValueOf<Labels>) >= 4,
                "thalweg: flow::lakes needs catchments and labels of one type, with at least 32 bits");
  constexpr char const* call = "flow::lakes";
  detail::ProfilingRegion const region("thalweg::flow::lakes");
  detail::require_valid_apart<Exec>(call, "heights", heights, "catchments", catchments, options);
  detail::require_valid_apart<Exec>(call, "heights", heights, "labels", labels, options);
  detail::require_distinct(call, "catchments", catchments, "labels", labels);
  if (heights.size() == 0) return {};

  detail::QuietArithmetic const quiet;
  auto const given = detail::input_grid_of(heights, options.wrap);
  auto const pits = detail::unsigned_grid_of(catchments, options.wrap);
  auto const codes = detail::CellCodes::of(call, given.rows, given.columns);
  auto hierarchy =
      detail::Merging(detail::find_catchments(call, exec, given, codes, pits, options, workspace), codes).result();
  detail::measure_lakes(exec, given, hierarchy, pits, detail::unsigned_grid_of(labels), options, workspace);
  return std::move(hierarchy.lakes);
}

/// The pits that are real: each lies at least `least_depth` below the level at which its lake spills to an outlet or
/// meets one with a lower pit. With these as sinks, `fill` raises no cell by that much.
inline std::vector<Cell> deep_pits(std::vector<Lake> const& all, double least_depth) {
  detail::require_not_negative("flow::deep_pits", "the depth", least_depth);
  detail::count_leaves("flow::deep_pits", all);
  std::vector<Cell> pits;
  for (Lake const& lake : all) {
    bool const is_last = lake.parent == 0 || all[static_cast<std::size_t>(lake.parent - 1)].pit != lake.pit;
    if (is_last && lake.depth >= least_depth) pits.push_back(lake.pit);
  }
  return pits;
}

/// Fill, spill and merge: the depth of water on each cell once a depth of `runoff` on every cell has come to rest. It
/// is 0 on dry land and NaN on nodata. `catchments` and `all` are from `lakes`, with the same heights and options.
template <ExecutionSpace Exec, Raster Heights, IntegerRaster Catchments, FloatingRaster Depths, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
WaterBalance settle(Exec const& exec, Heights const& heights, Catchments const& catchments,
                    std::vector<Lake> const& all, double runoff, Depths const& depths,
                    Options<Space> const& options = {}, Scratch&& workspace = {}) {
  if (!(std::isfinite(runoff) && runoff >= 0))
    detail::refuse("flow::settle", "the runoff is ", runoff, "; it must be finite and at least 0");
  return detail::settle(exec, heights, catchments, all, detail::Grid<double const>{}, runoff, depths, options,
                        workspace);
}

/// The same with a runoff for each cell, where NaN is 0. `depths` may be `runoff` itself.
template <ExecutionSpace Exec, Raster Heights, IntegerRaster Catchments, Raster Runoff, FloatingRaster Depths,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
WaterBalance settle(Exec const& exec, Heights const& heights, Catchments const& catchments,
                    std::vector<Lake> const& all, Runoff const& runoff, Depths const& depths,
                    Options<Space> const& options = {}, Scratch&& workspace = {}) {
  detail::require_valid_call<Exec>("flow::settle", "runoff", runoff, "depths", depths, options);
  detail::require_distinct_or_identical("flow::settle", "runoff", runoff, "depths", depths);
  return detail::settle(exec, heights, catchments, all, detail::input_grid_of(runoff), 0, depths, options, workspace);
}

}  // namespace thalweg::flow
