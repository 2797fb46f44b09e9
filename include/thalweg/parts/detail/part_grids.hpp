#pragma once

#include <cstdint>

#include "../../flow/detail/terrain.hpp"
#include "../../raster/detail/launch.hpp"
#include "list.hpp"

namespace thalweg::parts {

using namespace thalweg::detail;

/// A part's own edges never wrap: its halo does.
template <class Space>
flow::detail::OutletRule outlets_of_part(flow::Options<Space> const& options, Frame frame) {
  auto outlets = flow::detail::OutletRule::from(options, frame);
  outlets.mask.wrap = outlets.sinks.wrap = Wrap::none;
  return outlets;
}

template <class Rule, class T>
struct PackRim {
  Rim rim;
  Rule rule;
  T* packed;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    LocalCell const cell = rim.own_cell(number);
    packed[number] = rule(cell.row, cell.column);
  }
};

/// `rule(row, column)`, or a grid's value, for each own number. `room` is scratch for as many.
template <class Exec, class Rule, class T>
List<T> values_on_rim(Exec const& exec, Rim rim, Rule const& rule, T* room) {
  launch(exec, "thalweg::parts::pack_rim", rim.own_count(), PackRim<Rule, T>{rim, rule, room});
  return download(exec, room, rim.own_count());
}

}  // namespace thalweg::parts
