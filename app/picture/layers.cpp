#include "picture/layers.hpp"

#include "base/heights.hpp"
#include "base/strips/sketch.hpp"
#include "picture/lettering.hpp"
#include "picture/relief.hpp"
#include "picture/thumbnail.hpp"

namespace terrain {
namespace {

constexpr Colour flood{72, 182, 232};

float opacity_at(float share) { return 0.9F * std::clamp(1 - share, 0.0F, 1.0F); }

/// A round height under which about a third of the dry land lies; 0 if there is none.
double fading_height(Raster<float> const& heights) {
  std::vector<float> dry;
  std::ranges::copy_if(std::span(heights.data(), heights.size()), std::back_inserter(dry),
                       [](float height) { return height > 0 && std::isfinite(height); });
  if (dry.empty()) return 0;
  auto const third = dry.begin() + std::ssize(dry) / 3;
  std::ranges::nth_element(dry, third);
  return round_number_below(*third);
}

constexpr Colour light_to_dark[] = {{250, 240, 160}, {150, 210, 130}, {50, 165, 160}, {45, 100, 160}, {60, 30, 110}};
constexpr Colour cool_to_hot[] = {{50, 110, 200}, {60, 180, 170}, {235, 200, 40}, {230, 110, 30}, {160, 10, 40}};
constexpr Colour grey{228, 226, 222};

/// Colours are fitted to the middle of the values, since a few extremes must not bleach the rest.
Ramp ramp_of(std::span<float const> values, Census const& census, std::span<Colour const> colours) {
  std::vector<float> sample;
  for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / 50000) {
    if (std::isfinite(values[i])) sample.push_back(values[i]);
  }
  if (sample.empty()) return {0, 0, 0, 0, colours};
  std::ranges::sort(sample);
  std::size_t const tail = sample.size() / 50;
  return {census.lowest, sample[tail], sample[sample.size() - 1 - tail], census.highest, colours};
}

/// The relief's shading on `colour_at(x, y)`, which is grey where it has none.
template <class ColourAt>
Map shaded(Map const& relief, ColourAt const& colour_at) {
  Map map(relief.frame);
  if (!is_leader()) return map;
  each_cell(relief.light, [&](Cell pixel) {
    auto const x = static_cast<int>(pixel.column);
    auto const y = static_cast<int>(pixel.row);
    std::optional<Colour> const colour = colour_at(x, y);
    float const light = relief.light[pixel];
    if (colour || !std::isnan(light))
      map.canvas.paint(x, y, lit_by(colour.value_or(grey), std::isnan(light) ? 0 : 0.55F * light));
  });
  return map;
}

}  // namespace

Map map_of_values(Map const& relief, Grid const& grid, Rows const& values, std::string const& caption) {
  std::vector<Census> of_row(strip_of(grid.rows).rows);
  Thumbnail const means(relief.frame, grid, [&](std::int64_t row, std::span<double> line) {
    values(row, line);
    of_row[row] = census_of(line);
  });
  Ramp const ramp = ramp_of({means.values.data(), static_cast<std::size_t>(means.values.size())},
                            total_on_ranks(of_row), light_to_dark);
  Map map = shaded(relief, [&](int x, int y) {
    float const value = means.at(x, y);
    return std::isfinite(value) ? std::optional(ramp.of(value)) : std::nullopt;
  });
  map.legend.push_back(ramp.key(shortened(caption, 60)));
  return map;
}

Map map_of_labels(Map const& relief, Labels const& own, std::string const& caption) {
  Sketch const labels(own);
  Map map = shaded(relief, [&](int x, int y) {
    std::int32_t const label = labels[relief.frame.cell_at(x, y)];
    return label != 0 ? std::optional(mix(distinct_colour(label), paper, 0.3F)) : std::nullopt;
  });
  constexpr int patch = 20;
  Key& key = map.legend.emplace_back(caption, 6 * patch);
  for (int i = 0; i < 6; ++i)
    key.canvas.fill(i * patch, Key::symbol_top, patch, Key::symbol_height, mix(distinct_colour(i), paper, 0.3F));
  return map;
}

Map map_of_streams(Map const& relief, Directions const& directions, Raster<float> const& values,
                   std::string const& caption) {
  struct Step {
    Spot from;
    Spot to;
  };
  std::vector<Step> steps;
  std::vector<float> known;
  std::int64_t const top = strip_of(relief.frame.rows).top;
  for (std::int64_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values.data()[i])) continue;
    Cell const cell{top + i / values.columns(), i % values.columns()};
    steps.push_back({relief.frame.spot_of(cell), relief.frame.spot_of(step_from(cell, directions.data()[i]))});
    known.push_back(values.data()[i]);
  }
  steps = joined_on_leader(std::move(steps));
  known = joined_on_leader(std::move(known));
  Ramp const ramp = ramp_of(known, census_of(std::span(known)), cool_to_hot);
  Map map = shaded(relief, [](int, int) { return std::nullopt; });
  constexpr int classes = 9;
  for (int shown = 0; shown < classes; ++shown) {  // the steepest lie on top
    Strokes strokes(map.frame.width, 0, map.frame.height);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (std::lround(ramp.share_of(known[i]) * (classes - 1)) == shown) strokes.add(steps[i].from, steps[i].to, 2.4F);
    }
    map.canvas.paint(strokes, ramp.at(static_cast<float>(shown) / (classes - 1)));
  }
  map.legend.push_back(ramp.key(caption));
  return map;
}

void paint_flood_heights(Map& map, Grid const& grid, Rows const& heights_above, std::string const& unit) {
  Thumbnail const above(map.frame, grid, heights_above);
  double const limit = fading_height(above.values);
  if (limit == 0) return;
  in_parallel(map.frame.height, [&](std::int64_t line) {
    auto const y = static_cast<int>(line);
    for (int x = 0; x < map.frame.width; ++x) {
      if (double const height = above.at(x, y); height < limit) {
        map.canvas.paint(x, y, flood, opacity_at(static_cast<float>(height / limit)));
      }
    }
  });

  int const width = 160;
  Key key("above stream, " + shortened(unit, 24), width);
  for (int x = 0; x < width; ++x) {
    key.canvas.fill(x, Key::symbol_top, 1, Key::symbol_height,
                    mix(paper, flood, opacity_at(static_cast<float>(x) / width)));
  }
  key.label(0, "0");
  key.label(width, rounded(limit));
  map.legend.push_back(key);
}

}  // namespace terrain
