#pragma once

// As the calls of namespace flow, given this rank's rectangle of each View and of the options. Slopes and steepness
// have the same bits; the other two are sums, as the lengths are.

#include "../layers/detail/horn.hpp"
#include "../layers/detail/profiles.hpp"
#include "lengths.hpp"

namespace thalweg::mpi {
namespace detail {

template <class Exec, class Scratch, class Directions, class Heights, class Space>
auto bed_of(LayerCall<Exec, Scratch>& call, Directions const& directions, Heights const& heights,
            flow::Options<Space> const& options) {
  flow::detail::Bed<ValueOf<Directions>, ValueOf<Heights>> bed{input_grid_of(directions),
                                                               surface_of<double>(heights, options)};
  bed.halo = call.halo_of(bed, not_a_number<double>);
  return bed;
}

}  // namespace detail

template <ExecutionSpace Exec, flow::Raster Heights, flow::FloatingRaster Slopes, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
void slope(Exec const& exec, Domain const& domain, Heights const& heights, Slopes const& slopes,
           flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::slope", exec, domain, options.wrap, workspace);
  call.begin(types_of<Heights>, "heights", heights, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "heights", heights, "slopes", slopes, options);
  });
  auto const surface = surface_of<double>(heights, options);
  auto const halo = call.halo_of(surface, not_a_number<double>);
  call.locally([&] {
    map_cells(exec, "thalweg::flow::slope", grid_of(slopes),
              flow::detail::HornSlope<ValueOf<Heights>>{surface, flow::detail::RowSizes::from(exec, options, workspace),
                                                        halo});
  });
  call.settle();
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Areas, flow::Raster Chis,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void chi(Exec const& exec, Domain const& domain, Directions const& directions, Areas const& areas, double theta,
         Chis const& chis, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::chi", exec, domain, options.wrap, workspace);
  begin_steps(call, directions, "chis", chis, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "areas", areas, "chis", chis, options);
    flow::detail::require_concavity(call.name(), theta);
  });
  auto const results = grid_of(chis);
  call.map("thalweg::flow::chi::weigh", results,
           flow::detail::ChiStep<ValueOf<Areas>>{results.read_only(), input_grid_of(areas), theta});
  call.upstream(input_grid_of(directions), results.read_only(), flow::detail::Plus{}, results, not_a_number<double>);
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::MaskRaster Streams, flow::Raster Heights,
          flow::Raster Profiles, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void smooth_profiles(Exec const& exec, Domain const& domain, Directions const& directions, Streams const& streams,
                     Heights const& heights, Profiles const& profiles, flow::Options<Space> const& options = {},
                     Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::smooth_profiles", exec, domain, options.wrap, workspace);
  begin_steps(call, directions, "profiles", profiles, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "streams", streams, "profiles", profiles, options);
    flow::detail::require_valid_apart<Exec>(call.name(), "heights", heights, "profiles", profiles, options);
  });
  auto const results = grid_of(profiles);
  auto const bed = bed_of(call, directions, heights, options);
  using Bed = std::remove_const_t<decltype(bed)>;
  auto const level = call.template take<std::int8_t>(results);
  auto const stretches = level.read_only();
  call.map("thalweg::flow::profiles::level", level,
           flow::detail::LevelDirection<Bed>{bed, flow::detail::unsigned_grid_of(streams).read_only()});
  call.upstream(stretches, results.read_only(), flow::detail::Plus{}, results, 0.0);
  call.template downstream<flow::detail::StoreShare>(stretches, results.read_only(), flow::detail::Larger{}, results,
                                                     0.0);

  auto const drops = call.template take<float>(results);
  call.map("thalweg::flow::profiles::drops", drops, flow::detail::DropAtFoot<Bed>{bed, stretches});
  call.upstream(stretches, drops.read_only(), flow::detail::Plus{}, drops, 0.F);
  call.map(
      "thalweg::flow::profiles::tilt", results,
      flow::detail::TiltedHeight<ValueOf<Heights>>{bed.surface, stretches, results.read_only(), drops.read_only()});
  call.settle();
}

template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::Raster Heights, flow::Raster Areas,
          flow::FloatingRaster Steepness, class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void ksn(Exec const& exec, Domain const& domain, Directions const& directions, Heights const& heights,
         Areas const& areas, double theta, Steepness const& steepness, flow::Options<Space> const& options = {},
         Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::ksn", exec, domain, options.wrap, workspace);
  call.begin(types_of<Heights>, "directions", directions, options, [&] {
    flow::detail::require_valid_steepness<Exec>(call.name(), directions, heights, areas, theta, steepness, options);
  });
  auto const bed = bed_of(call, directions, heights, options);
  call.locally([&] {
    map_cells(exec, "thalweg::flow::ksn", grid_of(steepness),
              flow::detail::NormalisedSlope<ValueOf<Directions>, ValueOf<Heights>, ValueOf<Areas>>{
                  bed, input_grid_of(areas), theta, flow::detail::RowSizes::from(exec, options, workspace)});
  });
  call.settle();
}

}  // namespace thalweg::mpi
