#pragma once

#include "base/backend.hpp"
#include "base/raster.hpp"
#include "picture/map.hpp"

namespace terrain {

/// A layer with about one value a pixel at most, so that a picture outlives the full grid and costs the same
/// for any. Each value is the mean of a block of cells, or NaN if none of them has data.
class Thumbnail {
 public:
  /// All processes make it from their `own` rows, whose values a float should hold, and each gets it whole.
  Thumbnail(Frame const& frame, Grid const& grid, Rows const& own);

  /// The value at the centre of a pixel, interpolated where all four around it exist, or NaN on a block without data.
  [[nodiscard]] float at(int x, int y) const;

  /// Another on the same blocks, with `value_at(row, column)` wherever this has data.
  template <class ValueAt>
  [[nodiscard]] Thumbnail with_values(ValueAt const& value_at) const;

  /// The distance between values, in pixels.
  [[nodiscard]] Spot spacing() const { return spacing_; }

  Raster<float> values;

 private:
  /// The two values on either side of a pixel along one axis, and the share of the second.
  struct Between {
    std::int64_t first;
    std::int64_t second;
    float share;
  };

  Thumbnail() = default;
  static std::vector<Between> locate(int pixels, float spacing, std::int64_t count);

  Spot spacing_;
  std::vector<Between> of_x_;
  std::vector<Between> of_y_;
};

template <class ValueAt>
Thumbnail Thumbnail::with_values(ValueAt const& value_at) const {
  Thumbnail other;
  other.values = Raster<float>(values.rows(), values.columns());
  other.spacing_ = spacing_;
  other.of_x_ = of_x_;
  other.of_y_ = of_y_;
  in_parallel(values.rows(), [&](std::int64_t row) {
    for (std::int64_t column = 0; column < values.columns(); ++column) {
      other.values(row, column) = std::isnan(values(row, column)) ? missing<float> : value_at(row, column);
    }
  });
  return other;
}

inline float Thumbnail::at(int x, int y) const {
  Between const& across = of_x_[x];
  Between const& down = of_y_[y];
  float const nearest =
      values(down.share < 0.5F ? down.first : down.second, across.share < 0.5F ? across.first : across.second);
  auto const in_row = [&](std::int64_t row) {
    float const west = values(row, across.first);
    float const east = values(row, across.second);
    return west + (east - west) * across.share;
  };
  float const north = in_row(down.first);
  float const blended = north + (in_row(down.second) - north) * down.share;
  return std::isnan(blended) ? nearest : blended;
}

}  // namespace terrain
