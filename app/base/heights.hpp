#pragma once

#include "base/raster.hpp"
#include "base/storage.hpp"

namespace terrain {

/// What a whole band holds, in stored values.
struct Census {
  std::int64_t valid_cells = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();

  Census& operator+=(Census const& more) {
    return *this = {valid_cells + more.valid_cells, std::min(lowest, more.lowest), std::max(highest, more.highest)};
  }
};

template <class T>
Census census_of(std::span<T> row) {
  using Value = std::remove_const_t<T>;
  std::int32_t valid = 0;
  Value lowest = std::numeric_limits<Value>::max();
  Value highest = std::numeric_limits<Value>::lowest();
  Value const top = lowest;
  Value const bottom = highest;
#pragma omp simd reduction(+ : valid) reduction(min : lowest) reduction(max : highest)
  for (std::size_t i = 0; i < row.size(); ++i) {
    Value const low = is_missing(row[i]) ? top : row[i];
    Value const high = is_missing(row[i]) ? bottom : row[i];
    valid += is_missing(row[i]) ? 0 : 1;
    lowest = low < lowest ? low : lowest;
    highest = high > highest ? high : highest;
  }
  return valid > 0 ? Census{valid, static_cast<double>(lowest), static_cast<double>(highest)} : Census{};
}

/// A DEM's stored values. Scaling them would round, and changes neither the fill nor a direction, so they are
/// only negated for depths or a negative scale: a larger value is always higher ground.
struct Heights {
  Values values;
  Census census;
  Storage storage;         ///< the input's, with a nodata value that can be written if a cell needs one
  std::string unit = "m";  ///< as the band or the vertical CRS names it, or else the metre

  [[nodiscard]] bool is_negated() const { return (storage.scale < 0) != storage.is_depth; }
  [[nodiscard]] double rise_per_value() const { return std::abs(storage.scale); }
  [[nodiscard]] double height_of(double value) const {
    return value * rise_per_value() + (storage.is_depth ? -storage.offset : storage.offset);
  }
};

}  // namespace terrain
