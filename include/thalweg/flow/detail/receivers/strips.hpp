#pragma once

#include <cstdint>

#include "job.hpp"

namespace thalweg::flow::detail {

/// Whether any of many heights is extreme.
template <class Height>
struct Extremes {
  Descent<Height> const& descent;
  bool found = false;

  KOKKOS_FORCEINLINE_FUNCTION void add(SlopeOf<Height> height) { found |= descent.is_extreme(height); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool any() const { return found; }
};

/// For floats, a GPU has a minimum and a maximum, which take half the instructions.
template <>
struct Extremes<float> {
  Descent<float> const& descent;
  float most = 0;
  std::uint32_t least = ~0U;

  KOKKOS_FORCEINLINE_FUNCTION void add(float height) {
    most = std::fmax(most, std::fabs(height));
    least = lesser(least, order_of(height));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool any() const {
    return most > descent.most_safe || least < order_of(descent.least_safe);
  }

  /// Grows with the magnitude, but 0 comes last.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t order_of(float height) {
    return 2 * __builtin_bit_cast(std::uint32_t, height) - 1;
  }
};

/// Receivers on a GPU. A thread keeps a strip and its halo in registers. Heights need no alignment.
template <class Job>
struct StripReceivers {
  using Height = typename Job::Height;
  using Real = typename Job::Real;
  using Direction = typename Job::Direction;
  static constexpr int rows = tile_sizes::GpuReceivers<Real>::rows;
  static constexpr int columns = tile_sizes::GpuReceivers<Real>::columns;

  struct alignas(lesser<std::size_t>(16, columns * sizeof(Direction))) Run {
    Direction codes[columns];
  };

  Job const& job;
  Tile strip;

  KOKKOS_FORCEINLINE_FUNCTION void solve() const {
    auto const& heights = job.heights;
    bool is_solved = false;
    if (heights.rows >= rows && heights.columns >= columns && heights.column_stride == 1 && job.descent.is_tunable() &&
        !touches_edge_that_wraps()) {
      bool const by_row = job.descent.row_spacings != nullptr;
      is_solved = job.frame.transposed ? (by_row ? try_window<true, true>() : try_window<true, false>())
                                       : (by_row ? try_window<false, true>() : try_window<false, false>());
    }
    if (!is_solved) job.solve_plainly(strip);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool touches_edge_that_wraps() const {
    auto const& grid = job.heights;
    return (wraps_down(grid.wrap) && (strip.top == 0 || strip.top + strip.rows == grid.rows)) ||
           (wraps_across(grid.wrap) && (strip.left == 0 || strip.left + strip.columns == grid.columns));
  }

  /// False if a height calls for the plain rule. A strip that is cut short is solved as part of a whole one. So the
  /// grid's edge takes no longer than its inside, and no branch keeps arithmetic from overlapping the later loads.
  template <bool Transposed, bool ByRow>
  KOKKOS_FORCEINLINE_FUNCTION bool try_window() const {
    auto const& descent = job.descent;
    auto const& heights = job.heights;
    int const top = lesser(strip.top, heights.rows - rows);
    int const left = lesser(strip.left, heights.columns - columns);
    auto const* const first = &heights(top, left);
    Real window[rows + 2][columns + 2];
    Extremes<Height> extremes{descent};
    unroll<rows + 2>([&](int r) {
      unroll<columns + 2>([&](int c) {
        bool const is_inside = (r > 0 || top > 0) & (r <= rows || top + rows < heights.rows) & (c > 0 || left > 0) &
                               (c <= columns || left + columns < heights.columns);
        std::int64_t const offset = (r - 1) * heights.row_stride + c - 1;
        if constexpr (std::is_floating_point_v<Height>) {
          window[r][c] = descent.widen(is_inside ? first[offset] : not_a_number<Real>);
        } else {
          window[r][c] = is_inside ? descent.widen(first[offset]) : not_a_number<Real>;
        }
        extremes.add(window[r][c]);
      });
    });
    Run runs[rows];
    Real slopes[rows][columns];
    unroll<rows>([&](int r) {
      unroll<columns>([&](int c) {
        auto const spacing = ByRow ? descent.row_spacings[Transposed ? left + c : top + r] : descent.spacing;
        auto const [direction, slope] = receiver_in<Transposed>(window, r + 1, c + 1, spacing);
        runs[r].codes[c] = static_cast<Direction>(direction);
        slopes[r][c] = slope;
      });
    });

    auto const& directions = job.directions;
    Direction* const to = &directions(top, left);
    bool const is_whole = strip.rows == rows && strip.columns == columns;
    auto const each = [&](auto const& body) {
      if (is_whole) {
        unroll<rows>([&](int r) { unroll<columns>([&](int c) { body(r, c); }); });
      } else {
        unroll<rows>([&](int r) {
          unroll<columns>([&](int c) {
            if (top + r >= strip.top && top + r < strip.top + strip.rows && left + c >= strip.left &&
                left + c < strip.left + strip.columns)
              body(r, c);
          });
        });
      }
    };
    if (is_whole && directions.column_stride == 1 && directions.row_stride % columns == 0 &&
        reinterpret_cast<std::uintptr_t>(to) % alignof(Run) == 0) {
      unroll<rows>([&](int r) { *reinterpret_cast<Run*>(to + r * directions.row_stride) = runs[r]; });
    } else {
      each([&](int r, int c) { to[r * directions.row_stride + c * directions.column_stride] = runs[r].codes[c]; });
    }
    if (extremes.any()) return false;
    each([&](int r, int c) { job.report(Transposed, top + r, left + c, {runs[r].codes[c], slopes[r][c]}); });
    return true;
  }
};

}  // namespace thalweg::flow::detail
