#pragma once

// What a step has moved, cell by cell and in all.

#include <cmath>
#include <cstdint>
#include <limits>

#include "../summary.hpp"
#include "network.hpp"
#include "uplift.hpp"

namespace thalweg::landscape::detail {

/// The moments at which the rates and thicknesses are brought up to date. Meanwhile they are kept as levels.
enum class Entry { start, before_cutting, after_cutting, after_transport, before_creep, after_creep };

template <class Real, Entry When>
struct Book {
  Real const* heights;
  double* rates;
  double* thicknesses;
  double dt;
  double per_time;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    double const height = heights[cell];
    double& rate = rates[cell];
    double& thickness = thicknesses[cell];
    double const nothing = is_nan(height) ? height : 0;
    if constexpr (When == Entry::start) {
      rate = thickness = nothing;
    } else if constexpr (When == Entry::before_cutting) {
      rate = height;
    } else if constexpr (When == Entry::after_cutting) {
      thickness = greater(thickness - (rate - height), 0.0);
      rate = (rate - height) * per_time;
    } else if constexpr (When == Entry::after_transport) {
      rate += nothing;
      thickness = greater(thickness - rate * dt, 0.0);
    } else if constexpr (When == Entry::before_creep) {
      rate = rate * dt + height;
      thickness -= height;
    } else {
      rate = (rate - height) * per_time;
      thickness = greater(thickness + height, 0.0);
    }
  }
};

struct Sums {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  double lowest = infinity, highest = -infinity, change = 0, uplift = 0;
  double area = 0, volume = 0, eroded = 0, deposited = 0, outflow = 0, sediment = 0;

  KOKKOS_FORCEINLINE_FUNCTION void add(Sums const& other) {
    lowest = lesser(lowest, other.lowest);
    highest = greater(highest, other.highest);
    change += other.change;
    uplift += other.uplift;
    area += other.area;
    volume += other.volume;
    eroded += other.eroded;
    deposited += other.deposited;
    outflow += other.outflow;
    sediment += other.sediment;
  }
};

/// Adds up in parts whose size is fixed, so that no sum depends on the threads.
template <class Real, class AnyLines>
struct AddUp {
  static constexpr int fold = 64;
  struct Fold {};

  AnyLines lines;
  Grid<Real const> heights;
  CellValues<Real> uplift;
  std::uint8_t const* fixed;
  std::int8_t const* directions;
  double const *cell_areas, *rates, *thicknesses;
  double const* fluxes;  ///< may be null
  Sums* parts;
  std::int64_t apart = 1;  ///< the parts that are left lie so far apart

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    Sums sums;
    auto const part = lines.item(item);
    for (int at = part.first; at < part.end; at += part.step) {
      auto const [row, column] = lines.cell(part.line, at);
      std::int64_t const cell = row * heights.row_stride + column;
      double const height = heights.data[cell];
      if (is_nan(height)) continue;
      double const area = cell_areas[row];
      double const rate = rates[cell];
      double const rise = fixed[cell] != 0 ? 0 : uplift(row, column);
      double const outflow = fluxes != nullptr && directions[cell] == flow::no_flow ? fluxes[cell] : 0;
      sums.add({height, height, area * std::fabs(rise - rate), area * std::fabs(rise), area, area * height,
                area * greater(rate, 0.0), area * greater(0 - rate, 0.0), outflow, area * thicknesses[cell]});
    }
    parts[item] = sums;
  }

  KOKKOS_FUNCTION void operator()(Fold /*step*/, std::int64_t group) const {
    std::int64_t const first = group * fold * apart;
    Sums sums = parts[first];
    for (std::int64_t i = first + apart; i < lesser(first + fold * apart, lines.items()); i += apart)
      sums.add(parts[i]);
    parts[first] = sums;
  }
};

struct VolumeEroded {
  Grid<double const> rates;
  double const* cell_areas;

  KOKKOS_FUNCTION double operator()(int row, int column) const { return rates(row, column) * cell_areas[row]; }
};

template <class Real, class Exec>
struct Ledger {
  // Empty unless a budget is kept. Without deposition the fluxes are made when they are asked for.
  Field<double, Exec> rates;
  Field<double, Exec> thicknesses;
  Field<double, Exec> fluxes;
  double dt;

  Ledger(Exec const& exec, Options<Real, Exec> const& options, Field<Real, Exec> const& heights) : dt(options.dt) {
    bool const deposits = OptionAccess::transport(options) != nullptr;
    if (!deposits && !options.keeps_budget) return;
    rates = make_field<double>(exec, "thalweg::landscape::erosion_rate", heights.extent(0), heights.extent(1));
    thicknesses = make_field<double>(exec, "thalweg::landscape::sediment_thickness", rates.extent(0), rates.extent(1));
    if (deposits) make_fluxes(exec);
  }

  [[nodiscard]] bool is_kept() const { return rates.size() > 0; }
  [[nodiscard]] double per_time() const { return dt > 0 ? 1 / dt : 0; }

  void require_kept(char const* member) const {
    if (!is_kept())
      throw std::logic_error(concatenate(model_call, "::", member, " needs the option keeps_budget, or deposition"));
  }

  template <Entry When>
  [[gnu::noinline]] void book(Exec const& exec, Field<Real, Exec> const& heights) const {
    launch(exec, "thalweg::landscape::book", wide(rates.size()),
           Book<Real, When>{heights.data(), rates.data(), thicknesses.data(), dt, per_time()});
  }

  /// The fluxes if all that is eroded goes down the rivers at once.
  void send_downstream(Exec const& exec, Network<Real, Exec> const& network, Workspace<Exec>& workspace) {
    if (fluxes.size() == 0) make_fluxes(exec);
    map_cells(exec, "thalweg::landscape::sediment_flux", grid_of(fluxes),
              VolumeEroded{input_grid_of(rates), network.cell_areas.data()});
    flow::accumulate(exec, network.directions, fluxes, fluxes, network.grid, workspace);
  }

  /// With `is_measured`, what leaves is the flux at the rivers' ends. Otherwise it is what is missing from the land.
  Summary summary(Exec const& exec, Network<Real, Exec> const& network, Field<Real, Exec> const& heights,
                  CellValues<Real> const& uplift, bool is_measured, Workspace<Exec>& workspace) const {
    constexpr char const* label = "thalweg::landscape::summary";
    using Kernel = AddUp<Real, LinesOn<Exec, 64>>;
    auto const lines = LinesOn<Exec, 64>::of(grid_of(heights));
    Kernel kernel{lines,
                  input_grid_of(heights),
                  uplift,
                  network.fixed.data(),
                  network.directions.data(),
                  network.cell_areas.data(),
                  rates.data(),
                  thicknesses.data(),
                  is_measured ? fluxes.data() : nullptr,
                  carve(exec, workspace, [&](Arena& arena) { return arena.take<Sums>(lines.items()); })};
    launch(exec, label, lines.items(), kernel);
    for (; kernel.apart < lines.items(); kernel.apart *= Kernel::fold) {
      launch<typename Kernel::Fold>(exec, label, ceil_div(lines.items(), kernel.apart * Kernel::fold), kernel);
    }
    Sums all;
    download(exec, &all, kernel.parts, 1);
    return quietly([&] {
      return Summary{all.lowest,
                     all.highest,
                     all.volume / all.area,
                     all.eroded,
                     all.deposited,
                     is_measured ? all.outflow : all.eroded - all.deposited,
                     all.sediment,
                     all.change > 0 ? all.change / all.uplift : 0};
    });
  }

 private:
  void make_fluxes(Exec const& exec) {
    fluxes = make_field<double>(exec, "thalweg::landscape::sediment_flux", rates.extent(0), rates.extent(1));
  }
};

}  // namespace thalweg::landscape::detail
