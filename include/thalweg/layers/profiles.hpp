#pragma once

// River profiles. A step has the drainage area of the cell that it starts in, as in the landscape model, so that the
// model's steady state is exactly a straight line against chi.

#include "detail/profiles.hpp"

namespace thalweg::flow {

/// The integral of area^-theta along each cell's path, from its end: a length, for a reference area of 1. It is NaN on
/// nodata, and upstream of an area that is not above 0.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Areas, Raster Chis, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void chi(Exec const& exec, Directions const& directions, Areas const& areas, double theta, Chis const& chis,
         Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  constexpr char const* call = "flow::chi";
  ProfilingRegion const region("thalweg::flow::chi");
  require_valid_lengths<Exec>(call, directions, chis, options, "chis");
  require_valid_apart<Exec>(call, "areas", areas, "chis", chis, options);
  require_concavity(call, theta);

  auto const flow = flow_along(call, exec, input_grid_of(directions, options.wrap), workspace);
  auto const results = grid_of(chis);
  measure_steps(exec, Bordered(flow.directions), results, options, workspace);
  map_cells(exec, "thalweg::flow::chi::weigh", results,
            ChiStep<ValueOf<Areas>>{results.read_only(), input_grid_of(areas), theta});
  flow.upstream(results.read_only(), Plus{}, results, not_a_number<double>);
}

/// The heights of the stream cells, with each level stretch tilted to fall evenly from its upper end to the next lower
/// cell. Others keep their height, and cells off the streams get NaN. Smoothing never makes a path climb.
template <ExecutionSpace Exec, DirectionRaster Directions, MaskRaster Streams, Raster Heights, Raster Profiles,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void smooth_profiles(Exec const& exec, Directions const& directions, Streams const& streams, Heights const& heights,
                     Profiles const& profiles, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  constexpr char const* call = "flow::smooth_profiles";
  ProfilingRegion const region("thalweg::flow::smooth_profiles");
  require_valid_lengths<Exec>(call, directions, profiles, options, "profiles");
  require_valid_apart<Exec>(call, "streams", streams, "profiles", profiles, options);
  require_valid_apart<Exec>(call, "heights", heights, "profiles", profiles, options);

  auto const given = input_grid_of(directions, options.wrap);
  auto const results = grid_of(profiles, options.wrap);
  measure_steps(exec, Bordered(given), results, options, workspace);
  tilt_stretches(
      call, exec,
      Bed<ValueOf<Directions>, Height>{given, {input_grid_of(heights), Nodata<Height>::from(options.nodata)}},
      unsigned_grid_of(streams).read_only(), results, workspace);
}

/// The normalised steepness: the slope to the receiver times area^theta. It is NaN where a path ends, where either
/// height is missing, and where the area is not above 0. Heights and cell sizes must have one unit.
template <ExecutionSpace Exec, DirectionRaster Directions, Raster Heights, Raster Areas, FloatingRaster Steepness,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void ksn(Exec const& exec, Directions const& directions, Heights const& heights, Areas const& areas, double theta,
         Steepness const& steepness, Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Height = ValueOf<Heights>;
  constexpr char const* call = "flow::ksn";
  ProfilingRegion const region("thalweg::flow::ksn");
  require_valid_steepness<Exec>(call, directions, heights, areas, theta, steepness, options);
  map_cells(
      exec, "thalweg::flow::ksn", grid_of(steepness),
      NormalisedSlope<ValueOf<Directions>, Height, ValueOf<Areas>>{
          {input_grid_of(directions, options.wrap), {input_grid_of(heights), Nodata<Height>::from(options.nodata)}},
          input_grid_of(areas),
          theta,
          RowSizes::from(exec, options, workspace)});
}

}  // namespace thalweg::flow
