#pragma once

// From the command line to filled heights: the start of every subcommand that takes one.

#include <optional>

#include "commands/arguments.hpp"
#include "compute/kernels.hpp"
#include "files/rasters/heights.hpp"
#include "files/vectors/network.hpp"

namespace terrain {

/// The memory that reading, writing and drawing take beside the grids themselves. It counts on a thin grid.
double line_bytes(Grid const& grid);

/// The main raster of a run and those of its flags, open and known to share a grid.
struct Inputs {
  /// With --directions and no DEM, those are the main raster.
  Inputs(Arguments const& arguments, Role role, Report& report);

  [[nodiscard]] bool has_heights() const { return main.role() == Role::heights; }

  [[nodiscard]] bool has_losses() const { return kept || kept_everywhere; }

  /// Every file that must not be overwritten.
  [[nodiscard]] std::vector<std::string> files() const;

  /// As in "dem.tif, of 3 rows by 4 columns,".
  [[nodiscard]] std::string subject() const;

  Input main;
  std::optional<Input> outlets;
  std::optional<Input> weights;
  std::optional<std::string> resampling;  ///< if the weights lie on another grid
  std::optional<Input> kept;
  std::optional<double> kept_everywhere;
  std::optional<Input> directions;  ///< beside a DEM
  std::optional<MappedNetwork> network;

 private:
  void join_edges(Arguments const& arguments, Report& report);
};

Outlets read_outlets(Inputs const& inputs, Arguments const& arguments, Report& report);

/// Fills the depressions, reports how many cells rose and how far, and warns of cells that can reach no outlet,
/// and of a sea that is taken for land. This is one step of the progress.
Values fill_depressions(Kernels& kernels, Input const& dem, Heights const& heights, Report& report);

}  // namespace terrain
