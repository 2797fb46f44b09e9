#pragma once

#include <cstdint>
#include <utility>

#include "erosion_factors.hpp"
#include "slope_laws.hpp"
#include "upstream.hpp"

namespace thalweg::landscape::detail {

/// Erodes cells whose receivers are done.
template <class Real, class Law>
struct ErodeCell {
  Law law;
  Real const* factors;
  Real* heights;
  /// What each cell's donors erode towards: the heights themselves, or with lakes the surface of the water.
  Real* levels;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(CellIndex cell, CellIndex receiver) const {
    auto const [height, base, factor] = fetch(cell, receiver);
    store(cell, receiver, height, base + law(height - base, factor));
  }

  /// The same with a BatchLaw, in three loops, of which the one with the arithmetic vectorises.
  void operator()(CellIndex const* cells, CellIndex const* receivers, int count) const {
    Real bases[most_at_once];
    Real drops[most_at_once];
    Real terms[most_at_once];
    THALWEG_DETAIL_ROLLED
    for (int i = 0; i < count; ++i) {
      auto const [height, base, factor] = fetch(cells[i], receivers[i]);
      bases[i] = base;
      drops[i] = height - base;
      terms[i] = factor;
    }
    law(drops, terms, count);
    for (int i = 0; i < count; ++i) store(cells[i], receivers[i], heights[cells[i]], bases[i] + terms[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void expect(CellIndex cell) const {
    prefetch(heights + cell);
    prefetch(factors + cell);
  }

 private:
  /// A cell that is not to be eroded is its own base.
  struct Equation {
    Real height;
    Real base;
    Real factor;
  };

  KOKKOS_FORCEINLINE_FUNCTION Equation fetch(CellIndex cell, CellIndex receiver) const {
    Real const height = heights[cell];
    Real const factor = factors[cell];
    Real const lower = lesser(height, levels[receiver]);
    return {height, factor > 0 ? lower : height, factor};
  }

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

  void apply(Exec const& exec, Network<Real, Exec> const& network, Field<Real, Exec> const& heights,
             Workspace<Exec>& workspace) const {
    auto const scratch = carve(exec, workspace, [&](Arena& arena) { return take_scratch(exec, arena, network); });
    factors_.find(exec, network, scratch.factors);
    Real* const levels = (network.water_levels.size() > 0 ? network.water_levels : heights).data();
    auto const erode = [&]<class Law>(Law law) {
      scratch.walk.run(exec, "thalweg::landscape::erode",
                       ErodeCell<Real, Law>{law, scratch.factors, heights.data(), levels});
    };
    if constexpr (runs_on_host<Exec>) {
      erode(BatchLaw{n_});
    } else {
      with_law<Real>(n_, erode);
    }
  }

 private:
  using Walk = UpstreamWalk<natural_mode<Exec>>;

  struct Scratch {
    Real* factors;
    Walk walk;
  };

  static Scratch take_scratch(Exec const& exec, Arena& arena, Network<Real, Exec> const& network) {
    return {arena.take<Real>(network.directions.size()), Walk::take(exec, arena, input_grid_of(network.directions))};
  }

  ErosionFactors<Real, Exec> factors_;
  double n_;
};

}  // namespace thalweg::landscape::detail
