#pragma once

#include <map>

#include "commands/evolve_record.hpp"

namespace terrain {

/// What `evolve` starts from: a DEM or a size, and the rasters of its flags, open and known to share a grid.
class EvolveStart {
 public:
  EvolveStart(Arguments given, Report& report);

  /// Every file that must not be overwritten.
  [[nodiscard]] std::vector<std::string> files() const;
  [[nodiscard]] std::string subject() const;
  [[nodiscard]] double bytes_needed() const;

  [[nodiscard]] bool deposits() const;
  [[nodiscard]] bool has_lakes() const { return deposits() || arguments.evolve.through_depressions.value_or(false); }
  /// Whether the run's files include the sediment.
  [[nodiscard]] bool has_sediment() const { return deposits() || arguments.evolve.sediment; }

  /// Heights that this run has written.
  [[nodiscard]] Raster<double> read_own(std::string const& path) const;
  [[nodiscard]] Outlets read_outlets() const;
  [[nodiscard]] Evolution read(Outlets const& outlets) const;

  Arguments arguments;  ///< with the physics of an earlier run
  Grid grid;
  Ground ground;
  Storage storage{.nodata = missing<double>};  ///< of the heights that are saved
  double metres_per_unit = 1;
  Clock clock;

 private:
  void open_dem();
  void lay_out_grid(std::int64_t rows, std::int64_t columns);
  void resume_sediment(Input const& dem);
  void open_layer(std::string const& flag, std::string const& path, Role role);
  [[nodiscard]] Raster<double> read_dem(Input const& dem) const;
  void read_term(std::string const& flag, std::optional<std::string> const& given, Term& term) const;

  Report& report_;
  Sides fixed_{true, true, true, true};
  std::optional<Input> dem_;
  std::map<std::string, Input> layers_;  ///< by flag
};

}  // namespace terrain
