#pragma once

#include <concepts>
#include <optional>
#include <vector>

#include "choices.hpp"
#include "sides.hpp"

namespace thalweg::landscape {

/// The terms of dh/dt = uplift - k A^m S^n + deposition Qs / A + div(diffusivity grad h), and the grid. The defaults
/// are the standard problem of Barnes (2019).
template <std::floating_point Real = double, ExecutionSpace Exec = Kokkos::DefaultExecutionSpace>
struct Options {
  Parameter<Real, typename Exec::memory_space> k = 0.009608995471851454;
  double m = 0.8;
  double n = 2;
  Parameter<Real, typename Exec::memory_space> uplift = 0.002;
  double dt = 1000;
  Parameter<Real, typename Exec::memory_space> diffusivity = 0;
  Depressions<Real, Exec> depressions{};
  /// Unless it is the number 0, depressions hold lakes, and the model keeps a budget.
  Deposition<Real, Exec> deposition{};
  Rain<Real, Exec> rain{};
  /// A is then shared among several neighbours. Slopes and sediment still follow the steepest.
  Spread<Real, Exec> spread{};
  /// For `erosion_rate`, `sediment_flux`, `sediment_thickness` and `summary`.
  bool keeps_budget = false;

  flow::CellSize cell_size{};
  /// A std::vector with one size a row, as for longitude and latitude. Unless empty, it replaces `cell_size`.
  RowCellSizes<Exec, Real> row_cell_sizes{};
  /// A given height that marks missing cells, as NaN always does.
  std::optional<long double> nodata{};
  /// Cells beside nodata are then not fixed.
  bool nodata_is_wall = false;
  /// If given, its valid cells are the only fixed ones. It is read once.
  flow::Mask<typename Exec::memory_space> fixed{};
  /// The other sides are walls. A side that wraps is never fixed.
  Sides fixed_sides{true, true, true, true};
  Wrap wrap = Wrap::none;
};

namespace detail {

struct OptionAccess {
  template <class Real, class MemorySpace>
  static CellValues<Real> values(Parameter<Real, MemorySpace> const& parameter) {
    return {parameter.number_, parameter.cells_.owner != nullptr, parameter.cells_.grid};
  }

  template <class Choice>
  static auto values(Choice const& choice) {
    return values(choice.values_);
  }

  template <class Exec, class Real>
  static std::vector<flow::CellSize> const& sizes(RowCellSizes<Exec, Real> const& rows) {
    return rows.sizes_;
  }

  /// Null without deposition.
  template <class Real, class Exec>
  static auto transport(Options<Real, Exec> const& options) {
    auto const given = values(options.deposition);
    return given.varies || given.number != 0 ? options.deposition.solve_ : nullptr;
  }

  template <class Real, class Exec>
  static Depressions<Real, Exec> const& lakes(Options<Real, Exec> const& options) {
    return transport(options) != nullptr ? options.deposition.lakes_ : options.depressions;
  }

  // Null where water ends in depressions.
  template <class Real, class Exec>
  static RouteLakes<Real, Exec> lake_router(Options<Real, Exec> const& options) {
    return lakes(options).route_;
  }
  template <class Real, class Exec>
  static auto lake_bytes(Options<Real, Exec> const& options) {
    return lakes(options).bytes_;
  }

  /// Null where it will do to count cells.
  template <class Real, class Exec>
  static AddAreas<Real, Exec> area_adder(Options<Real, Exec> const& options) {
    if (spreads(options.spread)) return options.spread.add_;
    if (!sizes(options.row_cell_sizes).empty()) return options.row_cell_sizes.add_;
    return values(options.rain).varies ? options.rain.add_ : nullptr;
  }

  template <class Real, class Exec>
  static bool spreads(Spread<Real, Exec> const& spread) {
    return spread.add_ != nullptr;
  }

  template <class Real, class Exec>
  static double exponent(Spread<Real, Exec> const& spread) {
    return spread.exponent_;
  }
};

}  // namespace detail
}  // namespace thalweg::landscape
