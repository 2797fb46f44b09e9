#pragma once

// As the calls of namespace flow, with the same labels, given this rank's rectangle of each View.

#include <cstdint>

#include "../layers/detail/rules.hpp"
#include "detail/layer.hpp"

namespace thalweg::mpi {

/// Every rank gets the count of the whole grid.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::IntegerRaster Labels, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
std::int64_t basins(Exec const& exec, Domain const& domain, Directions const& directions, Labels const& labels,
                    flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  LayerCall call("thalweg::mpi::basins", exec, domain, options.wrap, workspace);
  call.begin(types_of<Directions, Labels>, "directions", directions, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, "labels", labels, options);
  });
  auto const given = input_grid_of(directions);
  flow::detail::EndsPath<ValueOf<Directions>> const ends{given, call.bordered(given)};
  return call.template label_upstream<ValueOf<Labels>>(given, ends, "basins", flow::detail::unsigned_grid_of(labels));
}

/// Every rank passes all the points, as cells of the whole grid.
template <ExecutionSpace Exec, flow::DirectionRaster Directions, flow::CellList Cells, flow::IntegerRaster Labels,
          class Space = Exec, AnyWorkspace Scratch = Workspace<Exec>>
void watersheds(Exec const& exec, Domain const& domain, Directions const& directions, Cells const& points,
                Labels const& labels, flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  using Label = std::make_unsigned_t<ValueOf<Labels>>;
  require_reachable<Exec, Cells>();
  LayerCall call("thalweg::mpi::watersheds", exec, domain, options.wrap, workspace);
  auto const given = input_grid_of(directions);
  flow::detail::LabelPoints<Label> seeds{flow::detail::points_of<Cell const>(points),
                                         flow::detail::unsigned_grid_of(labels)};
  auto const terms = [&] { return concatenate(points.extent(0), " points and ", types_of<Directions, Labels>()); };
  call.begin(terms, "directions", directions, options, [&] {
    flow::detail::require_valid_apart<Exec>(call.name(), "directions", directions, "labels", labels, options);
    flow::detail::require_room<ValueOf<Labels>>(call.name(), points.extent(0), "points", "labels");
    seeds.points.origin = {static_cast<int>(domain.rectangle().top), static_cast<int>(domain.rectangle().left)};
    GridShape const whole{static_cast<int>(domain.shape().rows), static_cast<int>(domain.shape().columns)};
    flow::detail::require_on_grid(call.name(), exec, seeds.points, whole, given, workspace);
  });
  call.settle();
  call.locally([&] { seeds.write(exec); });
  call.upstream(given, seeds.labels.read_only(), flow::detail::FirstLabel{}, seeds.labels, Label{0});
}

}  // namespace thalweg::mpi
