#pragma once

// What heights.tif records of the runs behind it, so that another can go on from there.

#include "commands/arguments.hpp"
#include "compute/evolution.hpp"
#include "files/rasters/write.hpp"

namespace terrain {

/// A frame's sediment is in the file of its name with this ending.
inline constexpr char const* sediment_suffix = "_sediment.tif";
/// The item of a sediment file's metadata that tells its step.
inline constexpr char const* sediment_step_key = "THALWEG_AT_STEP";

/// Counts from the start of the first run.
struct Clock {
  std::int64_t steps = 0;
  std::int64_t steps_before_dt = 0;  ///< those of another length, before the present dt was chosen
  double time_before_dt = 0;
  double dt = 0;

  [[nodiscard]] double time() const { return time_before_dt + static_cast<double>(steps - steps_before_dt) * dt; }
};

/// `given`, with the physics that `start` records in place of each flag that is not given.
/// Fails if a flag was a raster, which the file cannot hold, and is not given again.
Arguments resumed(Arguments given, Input const& start);

/// `given`, with every term of the physics set.
Arguments with_defaults(Arguments given);

/// The path of the sediment that belongs to `start`, if that has any. Fails if it is not there.
std::optional<std::string> sediment_beside(Input const& start);

/// The clock at `start`, for steps of `dt`.
Clock clock_of(Input const& start, double dt);

Metadata record_of(Arguments const& arguments, Clock const& clock, bool has_sediment);

void report_parameters(Arguments const& arguments, Report& report);

}  // namespace terrain
