#pragma once

#include <thalweg/flow.hpp>

#include "compute/device.hpp"

namespace terrain {

namespace spanning = thalweg::flow;

/// Calls `call(where...)` with the first arguments that the calls of namespace `spanning` take in this program.
template <class Call>
auto on_grid(Extent const& /*own*/, Call const& call) {
  return call(Exec());
}

}  // namespace terrain
