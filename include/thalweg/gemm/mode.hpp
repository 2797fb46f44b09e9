#pragma once

#include "../core/detail/kokkos.hpp"

namespace thalweg {

/// How a factor enters a product: 'N' as it is, 'T' transposed, or 'C' transposed and conjugated. It is made from a
/// character or a string. As in BLAS, the first letter decides, in either case.
struct GemmMode {
  char letter = 'N';

  GemmMode() = default;
  KOKKOS_FORCEINLINE_FUNCTION constexpr GemmMode(char given) : letter(given) {}
  KOKKOS_FORCEINLINE_FUNCTION constexpr GemmMode(char const* text) : letter(text == nullptr ? '\0' : text[0]) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr bool conjugates() const { return letter == 'C' || letter == 'c'; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr bool transposes() const {
    return letter == 'T' || letter == 't' || conjugates();
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_known() const {
    return letter == 'N' || letter == 'n' || transposes();
  }
};

}  // namespace thalweg
