#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/heights.hpp"
#include "commands/arguments.hpp"
#include "compute/kernels.hpp"
#include "files/vectors/mapped.hpp"

namespace terrain {

/// What is done to a DEM before it is filled, with the files that this takes.
class Conditioning {
 public:
  Conditioning(ConditioningArguments arguments, Input const& dem, Report& report);

  [[nodiscard]] std::vector<std::string> files() const;

  [[nodiscard]] bool cuts() const { return breaches() || !lines_.empty(); }

  /// Beside the heights, for a DEM of so many bytes a value.
  [[nodiscard]] int bytes_per_cell(int height_bytes) const;

  /// Burns the lines, marks the sinks in `outlets`, and breaches what other pits there are. Returns the lowered values,
  /// unless nothing is to be cut.
  std::optional<Values> apply(Input const& dem, Heights const& heights, Ground const& ground, Outlets& outlets,
                              Report& report) const;

 private:
  [[nodiscard]] bool breaches() const { return arguments_.reach || arguments_.breach_depth; }

  ConditioningArguments arguments_;
  std::vector<MappedShapes> lines_;
  std::optional<MappedShapes> sinks_;
};

}  // namespace terrain
