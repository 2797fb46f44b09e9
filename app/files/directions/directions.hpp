#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/outputs.hpp"
#include "files/rasters/input.hpp"

namespace terrain {

std::vector<std::string> encoding_names();

/// The encoding that the user has `declared`, or else the one that the file records. Fails if there is neither,
/// or if they differ.
std::string encoding_of(Input const& input, std::optional<std::string> const& declared);

/// `codes_follow` is "compass" or "array", and matters for another program's file that is not north up. Fails if it
/// is then not given, and on an unknown code, whose place it names.
Directions read_directions(Input const& input, std::string const& encoding,
                           std::optional<std::string> const& codes_follow, Report& report);

/// Stages directions.tif, which records its encoding.
void write_directions(Outputs const& outputs, Grid const& grid, Directions const& directions,
                      std::string const& encoding, Report& report);

}  // namespace terrain
