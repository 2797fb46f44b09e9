#pragma once

// Every reader returns this process's strip, stored, with north up and west first, and fails on a short file, an
// infinite value, an undeclared mark for missing data, and a raster with no value at all.

#include <cstdint>

#include "base/heights.hpp"
#include "files/rasters/input.hpp"

namespace terrain {

struct Layer {
  Values values;
  Census census;
};

/// The stored values, unscaled, with `missing` for each cell that is NaN, one of `tags` or masked.
Layer read_stored(Input const& input, std::vector<double> const& tags, Report& report);

/// The size of one element of what `read_stored` returns.
int bytes_per_value(Input const& input);

/// The most memory that a reader takes beside its result.
double reading_bytes(Input const& input);

/// Scaled values, with NaN where there is none.
Raster<double> read_quantities(Input const& input, Report& report);

/// 1 where the raster has a value other than 0, and 0 elsewhere.
Raster<std::uint8_t> read_mask(Input const& input, Report& report);

}  // namespace terrain
