#include "picture/relief.hpp"

#include <array>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "picture/lettering.hpp"
#include "picture/thumbnail.hpp"

namespace terrain {
namespace {

constexpr std::array<Colour, 6> land{
    {{160, 190, 156}, {190, 206, 164}, {224, 220, 178}, {230, 206, 166}, {218, 190, 166}, {246, 241, 234}}};
constexpr Colour shadow{66, 70, 98};
constexpr Colour sunlight{255, 252, 238};
constexpr Colour lake{140, 194, 228};
constexpr float lake_opacity = 0.78F;

/// Maps values onto 0 to 1, in halves so that no range overflows.
struct Shares {
  explicit Shares(Census const& census)
      : half_lowest(census.lowest / 2),
        half_range(census.highest / 2 - half_lowest),
        per_half_range(1 / std::max(half_range, std::numeric_limits<double>::min())) {}

  [[nodiscard]] double share_of(double value) const { return (value / 2 - half_lowest) * per_half_range; }
  [[nodiscard]] double value_of(double share) const { return 2 * (half_lowest + share * half_range); }

  double half_lowest;
  double half_range;
  double per_half_range;
};

/// The rise a pixel to the east and to the south. Beside a gap or an edge it is one-sided.
Spot gradient_at(Thumbnail const& surface, std::int64_t row, std::int64_t column) {
  Raster<float> const& values = surface.values;
  float const here = values(row, column);
  auto const rise = [here](float before, float after) {
    if (std::isnan(before)) return std::isnan(after) ? 0 : after - here;
    return std::isnan(after) ? here - before : (after - before) / 2;
  };
  float const none = missing<float>;
  return {rise(column > 0 ? values(row, column - 1) : none,
               column + 1 < values.columns() ? values(row, column + 1) : none) /
              surface.spacing().x,
          rise(row > 0 ? values(row - 1, column) : none, row + 1 < values.rows() ? values(row + 1, column) : none) /
              surface.spacing().y};
}

/// What the colours are fitted to. Quantiles, since a few spikes must not bleach the rest.
struct Character {
  float low = 0;
  float high = 1;
  float steep = 1;
};

Character character_of(Thumbnail const& surface) {
  std::vector<float> heights;
  std::vector<float> slopes;
  std::int64_t const columns = surface.values.columns();
  for (std::int64_t i = 0; i < surface.values.size(); i += 1 + surface.values.size() / 50000) {
    if (std::isnan(surface.values.data()[i])) continue;
    heights.push_back(surface.values.data()[i]);
    Spot const gradient = gradient_at(surface, i / columns, i % columns);
    if (float const slope = std::hypot(gradient.x, gradient.y); slope > 1e-12F) slopes.push_back(slope);
  }
  auto const quantile = [](std::vector<float>& sample, double share, float if_empty) {
    if (sample.empty()) return if_empty;
    auto const place = sample.begin() + std::lround(share * static_cast<double>(sample.size() - 1));
    std::nth_element(sample.begin(), place, sample.end());
    return *place;
  };
  return {quantile(heights, 0.005, 0), quantile(heights, 0.998, 1), quantile(slopes, 0.9, 1)};
}

/// From -1 in full shadow, through 0 on level ground, to 1. Steep ground is a little darker on every side, so
/// that valleys along the light show too.
float light_on(Spot gradient, float exaggeration) {
  float const east = gradient.x * exaggeration;
  float const south = gradient.y * exaggeration;
  float const upward = 1 / std::sqrt(1 + east * east + south * south);
  return std::clamp((0.62F * east + 0.72F * south) * upward - 0.9F * (1 - upward), -1.0F, 1.0F);
}

void paint_surface(Map& map, Grid const& grid, Heights const& heights, std::optional<Census> const& span,
                   Rows const& shares_of_range) {
  Census const census = span.value_or(heights.census);
  Shares const shares(census);
  Thumbnail const surface(map.frame, grid, shares_of_range);
  if (!is_leader()) return;
  Character character = character_of(surface);
  if (span) character = {.steep = character.steep};
  Thumbnail const light = surface.with_values([&](std::int64_t row, std::int64_t column) {
    return light_on(gradient_at(surface, row, column), 0.85F / character.steep);
  });

  float const per_span = 1 / std::max(character.high - character.low, 1e-12F);
  Ramp const tints{heights.height_of(census.lowest), heights.height_of(shares.value_of(character.low)),
                   heights.height_of(shares.value_of(character.high)), heights.height_of(census.highest), land};
  map.light = Raster<float>(map.frame.height, map.frame.width);
  in_parallel(map.frame.height, [&](std::int64_t line) {
    auto const y = static_cast<int>(line);
    for (int x = 0; x < map.frame.width; ++x) {
      float const height = surface.at(x, y);
      map.light(y, x) = light.at(x, y);
      if (!std::isnan(height))
        map.canvas.paint(x, y, lit_by(tints.at((height - character.low) * per_span), map.light(y, x)));
    }
  });
  map.legend.push_back(tints.key("height, " + shortened(heights.unit, 24)));
}

/// `flooded` is 1 or 0. Every process paints it, as its rivers must know of the lakes.
void paint_water(Map& map, Grid const& grid, Rows const& flooded) {
  Thumbnail const wet(map.frame, grid, flooded);
  if (std::ranges::none_of(std::span(wet.values.data(), wet.values.size()), [](float share) { return share > 0; })) {
    return;
  }
  // Where a cell is many pixels, the shore stays about a pixel wide.
  float const sharpness = std::max(1.0F, wet.spacing().x / 1.5F);
  map.lakes = Raster<bool>(map.frame.height, map.frame.width);
  in_parallel(map.frame.height, [&](std::int64_t line) {
    auto const y = static_cast<int>(line);
    for (int x = 0; x < map.frame.width; ++x) {
      float const cover = std::min(1.0F, (wet.at(x, y) - 0.5F) * sharpness + 0.5F);
      map.lakes(y, x) = cover > 0.5F;
      if (cover > 0) map.canvas.paint(x, y, lake, lake_opacity * cover);
    }
  });
  map.legend.push_back(swatch("filled depression", mix(land[2], lake, lake_opacity)));
}

}  // namespace

Colour lit_by(Colour colour, float light) {
  return light > 0 ? mix(colour, sunlight, light) : mix(colour, shadow, -0.8F * light);
}

void paint_plain(Map& map, Grid const& grid, Directions const& directions) {
  Thumbnail const valid(map.frame, grid, [&](std::int64_t row, std::span<double> values) {
    std::ranges::transform(directions.row(row), values.begin(),
                           [](int way) { return way == no_data_direction ? missing<double> : 0; });
  });
  map.light = Raster<float>(map.frame.height, map.frame.width);
  each_cell(map.light, [&](Cell pixel) {
    auto const x = static_cast<int>(pixel.column);
    auto const y = static_cast<int>(pixel.row);
    map.light[pixel] = valid.at(x, y);
    if (!std::isnan(map.light[pixel])) map.canvas.paint(x, y, land[2]);
  });
}

void paint_relief(Map& map, Grid const& grid, Heights const& heights, std::optional<Census> const& span) {
  Shares const shares(span.value_or(heights.census));
  Rows const stored = rows_of(heights.values);
  Rows const shares_of_range = [&](std::int64_t row, std::span<double> values) {
    stored(row, values);
    for (double& value : values) value = shares.share_of(value);
  };
  paint_surface(map, grid, heights, span, shares_of_range);
}

void paint_lakes(Map& map, Grid const& grid, Heights const& heights, Values const& filled) {
  Rows const flooded = [rises = rows_between(heights.values, filled)](std::int64_t row, std::span<double> values) {
    rises(row, values);
    for (double& value : values) value = value > 0 ? 1 : 0;
  };
  paint_water(map, grid, flooded);
}

void paint_cuts(Map& map, Grid const& grid, Heights const& heights, Values const& cut) {
  constexpr Colour rust{214, 62, 24};
  constexpr int halo = 3;
  Thumbnail const depths(map.frame, grid,
                         [&, falls = rows_between(cut, heights.values)](std::int64_t row, std::span<double> values) {
                           falls(row, values);
                           for (double& value : values)
                             value = value > 0 ? value / (heights.census.highest - heights.census.lowest) : 0;
                         });
  float const deepest = std::ranges::max(std::span(depths.values.data(), depths.values.size()));
  if (!(deepest > 0)) return;
  each_cell(map.light, [&](Cell pixel) {
    float depth = 0;
    for (int way = -1; way < 8; ++way) {
      Cell const step = step_from({}, way);
      std::int64_t const by = halo - (way & 1);
      Cell const near{pixel.row + by * step.row, pixel.column + by * step.column};
      if (map.light.holds(near))
        depth = std::max(depth, depths.at(static_cast<int>(near.column), static_cast<int>(near.row)));
    }
    if (depth > 0)
      map.canvas.paint(static_cast<int>(pixel.column), static_cast<int>(pixel.row), rust,
                       std::min(1.0F, 1.5F * std::sqrt(depth / deepest)));
  });
  map.legend.push_back(swatch("cut", rust));
}

}  // namespace terrain
