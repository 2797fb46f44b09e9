#pragma once

// The rules as kernels take them. A rule chooses a cell's receivers, and gives each way down a weight. A receiver's
// share is its weight over the sum, and a lone receiver's weight is exactly 1.

#include <cmath>
#include <cstdint>

#include "../../../bits/scalar.hpp"
#include "../../../raster/detail/branchless.hpp"
#include "../../../raster/detail/launch.hpp"
#include "../../options.hpp"
#include "../../spread_rules.hpp"

namespace thalweg::flow::detail {

/// A cell's outflow is 32 bits: one for each direction that has a receiver, two for a Misfit, and the rest for the
/// rule. It is worked on in 64, as doubles are, so that loops vectorise.
using Outflow = std::uint64_t;
inline constexpr Outflow receiver_bits = 0xFF;
inline constexpr unsigned misfit_shift = 8;
inline constexpr unsigned rule_shift = 10;

KOKKOS_FORCEINLINE_FUNCTION constexpr Outflow toward(int way) { return Outflow{1} << (way & 7); }
KOKKOS_FORCEINLINE_FUNCTION constexpr bool leads(Outflow outflow, int way) { return (outflow & toward(way)) != 0; }

/// What a rule multiplies a drop by, in each of the first four directions and so the last four.
struct Factors {
  double of_way[4];

  KOKKOS_FORCEINLINE_FUNCTION double along(int way) const { return of_way[way & 3]; }

  static Factors of_slopes(CellSize size) {
    double const diagonal = std::hypot(size.dx, size.dy);
    return {{1 / size.dx, 1 / diagonal, 1 / size.dy, 1 / diagonal}};
  }
};

/// Freeman's rule, and Quinn's. An outflow has the leading bits of a scale, which brings the steepest slope to just
/// below 1. So no power overflows.
struct BySlope {
  static constexpr double greatest_exponent = 100'000;
  static constexpr unsigned dropped_bits = 31;

  double exponent;
  bool by_contour;

  static BySlope from(char const* call, Freeman rule) {
    if (!(rule.exponent >= 0 && rule.exponent <= greatest_exponent)) {
      refuse(call, "the exponent is ", rule.exponent, "; it must be from 0 to ", +greatest_exponent);
    }
    return {rule.exponent, false};
  }
  static BySlope from(char const* /*call*/, Quinn /*rule*/) { return {1, true}; }

  [[nodiscard]] Factors factors_of(CellSize size) const {
    return by_contour ? Factors{{size.dy / size.dx / 2, 0.25, size.dx / size.dy / 2, 0.25}} : Factors::of_slopes(size);
  }

  /// A drop toward a missing cell is NaN.
  KOKKOS_FORCEINLINE_FUNCTION static Outflow choose(double const (&drops)[8], Factors const& factors) {
    Outflow receivers = 0;
    double steepest = 0;
    unroll<8>([&](auto k) {
      double const slope = drops[k] * factors.along(k);
      receivers |= pick(slope > 0, toward(k), 0);
      steepest = pick(slope > steepest, slope, steepest);
    });
    double const scale = pick((receivers & (receivers - 1)) != 0, 1 / steepest, HUGE_VAL);
    return receivers | bits_of(scale) >> (dropped_bits + rule_shift) << rule_shift;
  }

  /// The outflow of a cell that follows its direction.
  KOKKOS_FORCEINLINE_FUNCTION static Outflow lone(Outflow receiver) {
    return receiver | bits_of(HUGE_VAL) >> dropped_bits;
  }

  /// `weigh` turns this into the weight of a cell's way down. `drop(way)` gives the cell's drops.
  template <class Drop>
  KOKKOS_FORCEINLINE_FUNCTION static double measure(Outflow outflow, int way, Factors const& factors,
                                                    Drop const& drop) {
    double const share =
        fabs(drop(way)) * factors.along(way) * real_of(outflow >> rule_shift << (dropped_bits + rule_shift));
    return pick(share < 1, share, 1.0);  // a lone receiver's is infinite, or NaN on a flat
  }

  KOKKOS_FORCEINLINE_FUNCTION bool has_to_weigh() const { return exponent != 1; }
  KOKKOS_FORCEINLINE_FUNCTION double weigh(double share) const { return power_of_fraction(share, exponent); }
};

/// Tarboton's rule. A facet lies between a cell, a straight neighbour and a diagonal one beside that.
struct ByFacet {
  static ByFacet from(char const* /*call*/, DInfinity /*rule*/) { return {}; }

  [[nodiscard]] static Factors factors_of(CellSize size) { return Factors::of_slopes(size); }

  /// Among equals the first facet wins, anticlockwise from east.
  KOKKOS_FORCEINLINE_FUNCTION static Outflow choose(double const (&drops)[8], Factors const& factors) {
    Outflow receivers = 0;
    double steepest = 0;  // squared
    unroll<8>([&](auto facet) {
      int const straight = (12 - (facet + 1) / 2 * 2) % 8;
      int const diagonal = 11 - facet / 2 * 2;
      double const along = drops[straight] * factors.along(straight);
      double const aside = (drops[diagonal % 8] - drops[straight]) * factors.along(straight + 2);
      bool const is_within = aside * factors.along(straight + 2) < along * factors.along(straight);
      double const on_edge = pick(aside > 0, drops[diagonal % 8] * factors.along(1), along);
      // No compiler can fuse this sum, so all backends break ties alike.
      double const inner_square = pick(is_within, along * along, 0.0) + pick(is_within, aside * aside, 0.0);
      double const square = pick((aside > 0) & is_within, inner_square, on_edge * fabs(on_edge));
      Outflow const ways = pick(aside > 0, toward(diagonal) | pick(is_within, toward(straight), 0), toward(straight));
      bool const wins = (square > steepest) & !is_nan(aside);
      receivers = pick(wins, ways, receivers);
      steepest = pick(wins, square, steepest);
    });
    return receivers;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Outflow lone(Outflow receiver) { return receiver; }

  /// The tangent of the angle between the fall and the step to the other receiver, or 1 if there is none.
  template <class Drop>
  KOKKOS_FORCEINLINE_FUNCTION static double measure(Outflow outflow, int way, Factors const& factors,
                                                    Drop const& drop) {
    auto const others = static_cast<std::uint32_t>(outflow ^ toward(way));
    int const other = bits::trailz(others | 0x100U << way) & 7;
    int const straight = way + (way & 1) * (other - way);
    double const aspect = factors.along(straight) / factors.along(straight + 2);
    double const aside = fabs(drop(way) - drop(other));
    double const opposite = pick(way == straight, fabs(drop(way) * aspect * aspect - aside), aside);
    return pick(others == 0, 1.0, opposite / (drop(other) * aspect));
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool has_to_weigh() { return true; }
  KOKKOS_FORCEINLINE_FUNCTION static double weigh(double tangent) { return eighths_of_turn(tangent); }
};

template <class Rule>
using KernelRule = std::conditional_t<std::same_as<Rule, DInfinity>, ByFacet, BySlope>;

/// A rule's Factors in each row of the grid.
struct RowFactors {
  Factors* rows;
  std::int64_t step;  ///< 0 if all are alike

  static RowFactors take(Arena& arena, std::size_t row_cell_sizes) {
    return {arena.take<Factors>(greater<std::size_t>(row_cell_sizes, 1)), row_cell_sizes > 0};
  }

  template <class Exec, class Rule, class Space>
  void set(Exec const& exec, Rule const& rule, Options<Space> const& options) const {
    QuietArithmetic const quiet;
    auto const& sizes = options.row_cell_sizes;
    upload_table(exec, rows, greater<std::size_t>(sizes.size(), 1),
                 [&](std::size_t row) { return rule.factors_of(sizes.empty() ? options.cell_size : sizes[row]); });
  }

  KOKKOS_FORCEINLINE_FUNCTION Factors const& operator()(int row) const { return rows[row * step]; }
};

}  // namespace thalweg::flow::detail
