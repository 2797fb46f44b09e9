#pragma once

// The factors are found for all cells at once, so that the walk up a river, in which each cell waits for the last, has
// as little to do as can be.

#include <cmath>
#include <cstdint>

#include "factor_rule.hpp"
#include "network.hpp"

namespace thalweg::landscape::detail {

/// `Plain` also promises no lakes.
template <class Real, bool Plain>
struct FindFactors {
  FactorRule<Real> rule;
  std::uint8_t const* submerged;  ///< null without lakes

  KOKKOS_FUNCTION Real operator()(int row, int column) const {
    auto const factor = static_cast<Real>(rule.template of<Plain>(row, column));
    return !Plain && submerged != nullptr && submerged[row * rule.columns + column] != 0 ? 0 : factor;
  }
};

template <class Real, class Exec>
class ErosionFactors {
 public:
  ErosionFactors(Exec const& exec, Options<Real, Exec> const& options, Network<Real, Exec> const& network)
      : k_(OptionAccess::values(options.k)), m_(options.m) {
    auto const& grid = network.grid;
    flow::CellSize const* const sizes = grid.row_cell_sizes.empty() ? &grid.cell_size : grid.row_cell_sizes.data();
    QuietArithmetic const quiet;
    std::size_t const codes = direction_codes * greater<std::size_t>(grid.row_cell_sizes.size(), 1);
    weights_ = device_table(exec, "thalweg::landscape::weights", codes, [&](std::size_t i) {
      int const direction = static_cast<int>(i % direction_codes) + flow::no_data;
      if (direction < 0) return 0.0;
      auto const [dx, dy] = sizes[i / direction_codes];
      return options.dt / std::pow(std::hypot(column_step(direction) * dx, row_step(direction) * dy), options.n);
    });

    if (!network.counts_cells()) return;
    constexpr char const* label = "thalweg::landscape::area_powers";
    auto const entries = lesser<std::size_t>(network.fixed.size(), AreaPowers::most_tabled) + 1;
    powers_ = {exec, label, entries};
    launch(exec, label, wide(entries), rule(network).powers);
  }

  [[nodiscard]] FactorRule<Real> rule(Network<Real, Exec> const& network) const {
    return {k_,
            {network.unit_area(), m_, powers_.data()},
            weights_.data(),
            network.grid.row_cell_sizes.empty() ? 0 : direction_codes,
            network.directions.data(),
            network.counts_cells() ? network.counts.data() : nullptr,
            network.areas.data(),
            network.fixed.extent_int(1)};
  }

  /// A cell that is not to be eroded gets 0 or NaN.
  void find(Exec const& exec, Network<Real, Exec> const& network, Real* factors) const {
    Grid<std::uint8_t> const model = grid_of(network.fixed);
    auto const find_with = [&](auto const& kernel) {
      map_cells(exec, "thalweg::landscape::factors", Grid<Real>{factors, model.columns, 1, model.rows, model.columns},
                kernel);
    };
    if (!k_.varies && network.counts_cells() && network.submerged.size() == 0) {
      find_with(FindFactors<Real, true>{rule(network), nullptr});
    } else {
      find_with(FindFactors<Real, false>{rule(network), network.submerged.data()});
    }
  }

 private:
  CellValues<Real> k_;
  double m_;
  DeviceArray<double, Exec> weights_;
  DeviceArray<double, Exec> powers_;
};

}  // namespace thalweg::landscape::detail
