#pragma once

#include <on_grid.hpp>

namespace terrain {

/// The layer that `call(where..., directions, inputs..., results, options)` makes.
template <class T, class Call, class... Inputs>
Raster<T> layer_along(Directions const& directions, thalweg::flow::Options<Exec> const& options, Call const& call,
                      Inputs const&... inputs) {
  auto const given = upload(directions);
  return made_like<T>(directions, [&](auto const& results) {
    on_grid(directions, [&](auto const&... where) { call(where..., given, inputs..., results, options); });
  });
}

/// The same for a call that needs no distances.
template <class T, class Call, class... Inputs>
Raster<T> pattern_along(Directions const& directions, Call const& call, Inputs const&... inputs) {
  return layer_along<T>(directions, options_along(directions), call, inputs...);
}

}  // namespace terrain
