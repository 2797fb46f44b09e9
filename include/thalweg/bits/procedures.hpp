#pragma once

// The bit procedures as function objects, for `apply` and `Apply`.

#include "scalar.hpp"

namespace thalweg::bits {

#define THALWEG_DETAIL_PROCEDURE(Name, function)                                          \
  struct Name {                                                                           \
    template <class... Arguments>                                                         \
    KOKKOS_FORCEINLINE_FUNCTION constexpr auto operator()(Arguments... arguments) const { \
      return function(arguments...);                                                      \
    }                                                                                     \
  }

THALWEG_DETAIL_PROCEDURE(BitSize, bit_size);
THALWEG_DETAIL_PROCEDURE(Not, not_);
THALWEG_DETAIL_PROCEDURE(Iand, iand);
THALWEG_DETAIL_PROCEDURE(Ior, ior);
THALWEG_DETAIL_PROCEDURE(Ieor, ieor);
THALWEG_DETAIL_PROCEDURE(MergeBits, merge_bits);
THALWEG_DETAIL_PROCEDURE(Shiftl, shiftl);
THALWEG_DETAIL_PROCEDURE(Shiftr, shiftr);
THALWEG_DETAIL_PROCEDURE(Shifta, shifta);
THALWEG_DETAIL_PROCEDURE(Ishft, ishft);
THALWEG_DETAIL_PROCEDURE(Ishftc, ishftc);
THALWEG_DETAIL_PROCEDURE(Dshiftl, dshiftl);
THALWEG_DETAIL_PROCEDURE(Dshiftr, dshiftr);
THALWEG_DETAIL_PROCEDURE(Btest, btest);
THALWEG_DETAIL_PROCEDURE(Ibset, ibset);
THALWEG_DETAIL_PROCEDURE(Ibclr, ibclr);
THALWEG_DETAIL_PROCEDURE(Ibits, ibits);
THALWEG_DETAIL_PROCEDURE(Leadz, leadz);
THALWEG_DETAIL_PROCEDURE(Trailz, trailz);
THALWEG_DETAIL_PROCEDURE(Popcnt, popcnt);
THALWEG_DETAIL_PROCEDURE(Poppar, poppar);
THALWEG_DETAIL_PROCEDURE(Bge, bge);
THALWEG_DETAIL_PROCEDURE(Bgt, bgt);
THALWEG_DETAIL_PROCEDURE(Ble, ble);
THALWEG_DETAIL_PROCEDURE(Blt, blt);

template <Integer T = int>
THALWEG_DETAIL_PROCEDURE(Maskl, maskl<T>);

template <Integer T = int>
THALWEG_DETAIL_PROCEDURE(Maskr, maskr<T>);

#undef THALWEG_DETAIL_PROCEDURE

/// Returns what `mvbits` would leave in `to`.
struct Mvbits {
  template <class From, class FromPos, class Len, class T, class ToPos>
  KOKKOS_FORCEINLINE_FUNCTION constexpr T operator()(From from, FromPos frompos, Len len, T to, ToPos topos) const {
    mvbits(from, frompos, len, to, topos);
    return to;
  }
};

}  // namespace thalweg::bits
