#pragma once

// A user's own values and operators, which have no identity in their defaults.

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace thalweg::test {

/// x -> scale x + shift, modulo 2^32. Composing them is associative, but shows any change of order.
struct Affine {
  std::uint32_t scale, shift;
  friend bool operator==(Affine const&, Affine const&) = default;
};

struct Compose {
  KOKKOS_FUNCTION Affine operator()(Affine f, Affine g) const {
    return {f.scale * g.scale, f.scale * g.shift + f.shift};
  }
};

struct Box {
  int top, left, bottom, right;
  friend bool operator==(Box const&, Box const&) = default;
};

struct Enclose {
  KOKKOS_FUNCTION Box operator()(Box a, Box b) const {
    return {a.top < b.top ? a.top : b.top, a.left < b.left ? a.left : b.left, a.bottom > b.bottom ? a.bottom : b.bottom,
            a.right > b.right ? a.right : b.right};
  }
};

}  // namespace thalweg::test
