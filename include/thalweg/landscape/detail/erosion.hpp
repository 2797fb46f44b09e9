#pragma once

#include <cstdint>
#include <utility>

#include "erosion_factors.hpp"
#include "slope_laws.hpp"
#include "upstream.hpp"

namespace thalweg::landscape::detail {

/// An even uplift that a GPU adds as it erodes, to save a pass over the heights.
template <class Real>
struct DueUplift {
  Real fall = 0;  ///< minus the rise
  std::uint8_t const* fixed = nullptr;
};

/// Erodes cells whose receivers are done.
template <class Real, class Law>
struct ErodeCell {
  /// A cell that is not to be eroded is its own base.
  struct Terms {
    Real height;
    Real level;  ///< of the receiver
    Real factor;

    KOKKOS_FORCEINLINE_FUNCTION Real base() const { return factor > 0 ? lesser(height, level) : height; }
  };

  Law law;
  Real const* factors;
  Real* heights;
  /// What each cell's donors erode towards: the heights themselves, or with lakes the surface of the water.
  Real* levels;
  DueUplift<Real> due;

  KOKKOS_FORCEINLINE_FUNCTION Terms fetch(CellIndex cell, CellIndex receiver) const {
    // Taking +0 away changes no bit, not even of -0.
    Real const fall = receiver == cell && due.fixed[cell] != 0 ? 0 : due.fall;
    return {heights[cell] - fall, levels[receiver], factors[cell]};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(CellIndex cell, CellIndex receiver, Terms const& terms) const {
    store(cell, receiver, terms.height, terms.base() + law(terms.height - terms.base(), terms.factor));
  }

  /// The same with a BatchLaw and no uplift, in three loops, of which the one with the arithmetic vectorises.
  void operator()(CellIndex const* cells, CellIndex const* receivers, int count) const {
    Real bases[most_at_once];
    Real drops[most_at_once];
    Real results[most_at_once];
    THALWEG_DETAIL_ROLLED
    for (int i = 0; i < count; ++i) {
      Terms const terms{heights[cells[i]], levels[receivers[i]], factors[cells[i]]};
      bases[i] = terms.base();
      drops[i] = terms.height - bases[i];
      results[i] = terms.factor;
    }
    law(drops, results, count);
    for (int i = 0; i < count; ++i) store(cells[i], receivers[i], heights[cells[i]], bases[i] + results[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void expect(CellIndex cell) const {
    prefetch(heights + cell);
    prefetch(factors + cell);
  }

 private:
  /// Rounding must not raise a cell, and where there is no drop the solution may be NaN.
  KOKKOS_FORCEINLINE_FUNCTION void store(CellIndex cell, CellIndex receiver, Real before, Real solution) const {
    Real const height = lesser(before, solution);
    heights[cell] = height;
    if (levels != heights) levels[cell] = receiver == cell ? height : greater(height, levels[receiver]);
  }
};

/// Implicit stream-power erosion.
template <class Real, class Exec>
class Erosion {
 public:
  Erosion(Exec const& exec, Options<Real, Exec> const& options, Network<Real, Exec> const& network)
      : factors_(exec, options, network), n_(options.n) {}

  static std::size_t scratch_bytes(Exec const& exec, Network<Real, Exec> const& network) {
    return measure_scratch([&](Arena& arena) { take_scratch(exec, arena, network); });
  }

  /// `fall` is as in DueUplift, and 0 on a CPU.
  void apply(Exec const& exec, Network<Real, Exec> const& network, Field<Real, Exec> const& heights, Real fall,
             Workspace<Exec>& workspace) const {
    auto const scratch = carve(exec, workspace, [&](Arena& arena) { return take_scratch(exec, arena, network); });
    factors_.find(exec, network, scratch.factors);
    scratch.walk.find_donors(exec);
    Real* const levels = (network.water_levels.size() > 0 ? network.water_levels : heights).data();
    auto const erode = [&]<class Law>(Law law) {
      scratch.walk.run(
          exec, "thalweg::landscape::erode",
          ErodeCell<Real, Law>{law, scratch.factors, heights.data(), levels, {fall, network.fixed.data()}});
    };
    if constexpr (runs_on_host<Exec>) {
      erode(BatchLaw{n_});
    } else {
      with_law<Real>(n_, erode);
    }
  }

  [[nodiscard]] FactorRule<Real> factors(Network<Real, Exec> const& network) const { return factors_.rule(network); }

 private:
  using Walk = UpstreamWalk<natural_mode<Exec>>;

  struct Scratch {
    Real* factors;
    Walk walk;
  };

  static Scratch take_scratch(Exec const& exec, Arena& arena, Network<Real, Exec> const& network) {
    return {arena.take<Real>(network.directions.size()),
            Walk::take(exec, arena, input_grid_of(network.directions, network.grid.wrap))};
  }

  ErosionFactors<Real, Exec> factors_;
  double n_;
};

}  // namespace thalweg::landscape::detail
