#pragma once

#include <memory>
#include <thalweg/landscape/sides.hpp>
#include <thalweg/landscape/summary.hpp>
#include <variant>

#include "compute/sharing.hpp"

namespace terrain {

using thalweg::landscape::Sides;
using thalweg::landscape::Summary;

/// A number, or one for each cell.
using Term = std::variant<double, Raster<double>>;

/// The terms of the model, with lengths in metres. The defaults are the standard problem.
struct Physics {
  Term k = 0.009608995471851454;
  Term uplift = 0.002;
  Term diffusivity = 0.0;
  Term deposition = 0.0;
  Term rain = 1.0;
  double m = 0.8;
  double n = 2;
  double dt = 1000;
  bool through_depressions = false;
  FlowRule flow{};
  Sides fixed{true, true, true, true};
};

/// A landscape, and the rivers that its heights give.
struct Snapshot {
  Values heights;
  Directions directions;
  Values areas;
};

/// A thalweg::landscape::Model behind host rasters. Heights and thicknesses are in a unit of `metres_per_unit`, and all
/// else in metres.
class Evolution {
 public:
  /// Heights are random from `seed` if `start` is empty. Fails on a term with which no step can be taken.
  Evolution(Grid const& grid, Raster<double> const& start, double metres_per_unit, std::uint64_t seed,
            Ground const& ground, Outlets const& outlets, Physics physics, Term const& sediment);
  Evolution(Evolution const&) = delete;
  Evolution& operator=(Evolution const&) = delete;
  ~Evolution();

  /// The most host memory that one takes for each cell, with a Snapshot but without rasters of terms.
  static int host_bytes_per_cell(bool has_lakes, bool spreads);

  /// A failure names the step by its `number`.
  void step(std::int64_t number);

  // These are of the last step, and must be read before a snapshot.
  [[nodiscard]] Summary summary();
  [[nodiscard]] Raster<double> erosion_rate();
  [[nodiscard]] Raster<double> sediment_flux();

  [[nodiscard]] Raster<double> sediment_thickness();
  [[nodiscard]] Raster<std::uint8_t> fixed() const;
  [[nodiscard]] Snapshot snapshot();
  void replace_heights(Raster<double> const& heights);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace terrain
