#pragma once

#include <Kokkos_Macros.hpp>
#include <cstdint>

namespace thalweg {

/// The edges of a grid that join, so that the cells along one are neighbours of those along the other.
enum class Wrap : std::uint8_t { none, east_west, north_south, both };

namespace detail {

/// Whether the first column follows the last, and the first row the last.
KOKKOS_FORCEINLINE_FUNCTION constexpr bool wraps_across(Wrap wrap) { return (static_cast<int>(wrap) & 1) != 0; }
KOKKOS_FORCEINLINE_FUNCTION constexpr bool wraps_down(Wrap wrap) { return (static_cast<int>(wrap) & 2) != 0; }

}  // namespace detail
}  // namespace thalweg
