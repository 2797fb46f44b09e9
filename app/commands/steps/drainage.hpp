#pragma once

// From the command line to filled heights: the start of every subcommand that takes one.

#include <optional>

#include "commands/depressions/conditioning.hpp"
#include "files/rasters/heights.hpp"

namespace terrain {

/// The memory that reading, writing and drawing take beside the grids themselves. It counts on a thin grid.
double line_bytes(Grid const& grid);

/// The value of a flag that takes a number or a raster.
struct Field {
  std::optional<double> everywhere;
  std::optional<Input> raster;

  [[nodiscard]] bool is_given() const { return everywhere || raster; }
  [[nodiscard]] Raster<double> read(Grid const& grid, Report& report) const;
};

/// The main raster of a run and those of its flags, open and known to share a grid.
struct Inputs {
  /// With --directions and no DEM, those are the main raster.
  Inputs(Arguments const& arguments, Role role, Report& report);

  [[nodiscard]] bool has_heights() const { return main.role() == Role::heights; }

  /// Every file that must not be overwritten.
  [[nodiscard]] std::vector<std::string> files() const;

  /// As in "dem.tif, of 3 rows by 4 columns,".
  [[nodiscard]] std::string subject() const;

  Input main;
  Conditioning conditioning;
  std::optional<Input> outlets;
  std::optional<Input> weights;
  std::optional<std::string> resampling;  ///< if the weights lie on another grid
  Field kept;
  Field runoff;
  std::optional<Input> directions;  ///< beside a DEM
  std::optional<MappedShapes> network;

 private:
  void join_edges(Arguments const& arguments, Report& report);
};

Outlets read_outlets(Inputs const& inputs, Arguments const& arguments, Report& report);

struct Surfaces {
  std::optional<Values> lowered;  ///< by burning and breaching
  Values filled;
};

/// Conditions the DEM, which may add sinks to `outlets`, and fills it. It reports what was cut and raised, and warns of
/// cells that can reach no outlet, and of a sea that is taken for land. This is one step of the progress.
Surfaces fill_depressions(Kernels& kernels, Inputs const& inputs, Heights const& heights, Ground const& ground,
                          Outlets& outlets, Report& report);

}  // namespace terrain
