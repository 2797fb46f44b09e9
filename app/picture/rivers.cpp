#include "picture/rivers.hpp"

#include <array>
#include <optional>
#include <utility>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "base/text.hpp"
#include "picture/lettering.hpp"

namespace terrain {
namespace {

constexpr Colour water{18, 92, 178};
constexpr float widest = 6.5F;
constexpr int band_height = 48;  // the pixel rows that one thread strokes

/// Flow crosses a flat in parallel lines, which would hatch a lake. Only main rivers are drawn there.
constexpr double growth_to_cross_lakes = 60;

/// Real channels widen about as a power of their area. `growth` is the area over the smallest drawn.
float thickness_of(double growth) { return std::min(widest, 0.55F * std::pow(static_cast<float>(growth), 0.28F)); }

/// The last few rows of directions that were asked for.
class NearbyDirections {
 public:
  NearbyDirections(Rows const& directions, Frame const& frame)
      : directions_(directions), all_rows_(frame.rows), lines_(kept, frame.columns) {
    rows_.fill(-1);
  }

  /// A course ends at an edge that wraps.
  Cell receiver_of(Cell cell) {
    std::int64_t const line = cell.row % kept;
    if (std::exchange(rows_[line], cell.row) != cell.row) directions_(cell.row, lines_.row(line));
    Cell const next = step_from(cell, static_cast<int>(lines_(line, cell.column)));
    return next.row >= 0 && next.row < all_rows_ && lines_.holds({0, next.column}) ? next : cell;
  }

 private:
  static constexpr int kept = 8;  // a stroke looks two rows each way

  Rows const& directions_;
  std::int64_t all_rows_;
  Raster<double> lines_;
  std::array<std::int64_t, kept> rows_{};
};

/// Where a river passes a cell: a mean of it and the next two, which rounds the grid's corners. It looks only
/// downstream, so tributaries meet exactly.
Spot course_at(Frame const& frame, NearbyDirections& directions, Cell cell) {
  Cell const second = directions.receiver_of(cell);
  Cell const third = directions.receiver_of(second);
  double const column = static_cast<double>(cell.column + second.column + third.column) / 3 + 0.5;
  double const row = static_cast<double>(cell.row + second.row + third.row) / 3 + 0.5;
  return {static_cast<float>(column * frame.pixels_per_column), static_cast<float>(row * frame.pixels_per_row)};
}

bool is_offshore(Raster<bool> const& lakes, Spot spot) {
  auto const is_wet = [&](int east, int south) {
    return lakes(std::clamp<std::int64_t>(static_cast<int>(spot.y) + south, 0, lakes.rows() - 1),
                 std::clamp<std::int64_t>(static_cast<int>(spot.x) + east, 0, lakes.columns() - 1));
  };
  return lakes.size() > 0 && is_wet(0, 0) && is_wet(-3, 0) && is_wet(3, 0) && is_wet(0, -3) && is_wet(0, 3);
}

struct Sample {
  std::string name;
  float thickness;
};

Key line_key(std::string const& caption, std::vector<Sample> const& samples, float least_pitch) {
  float pitch = least_pitch;
  for (Sample const& sample : samples) pitch = std::max(pitch, width_of_words(sample.name) + 16);
  Key key(caption, static_cast<int>(pitch) * static_cast<int>(samples.size()));
  Strokes lines(key.canvas.width(), 0, key.canvas.height());
  float left = 0;
  for (Sample const& sample : samples) {
    float const y = Key::symbol_top + 7.5F;
    lines.add({left + 4, y}, {left + pitch - 12, y}, sample.thickness);
    key.label(left + pitch / 2 - 4, sample.name);
    left += pitch;
  }
  key.canvas.paint(lines, water);
  return key;
}

Key river_key(double smallest_area, double largest_area) {
  double const first = std::pow(10, std::ceil(std::log10(smallest_area)));
  double const per_unit = first < 1e4 ? 1 : 1e-6;
  std::vector<Sample> samples(std::clamp(1 + static_cast<int>(std::log10(largest_area / first)), 1, 4));
  for (int i = 0; i < std::ssize(samples); ++i) {
    double const area = first * std::pow(10, i);
    samples[i] = {rounded(area * per_unit), thickness_of(area / smallest_area)};
  }
  return line_key(per_unit == 1 ? "area drained, m²" : "area drained, km²", samples, 56);
}

/// The leader, which has every band, paints them with the other processes' strokes.
void paint_bands(Map& map, std::vector<std::optional<Strokes>>& bands) {
  std::vector<std::size_t> numbers;
  std::vector<float> covers;
  for (std::size_t band = 0; band < bands.size() && !is_leader(); ++band) {
    if (auto const& strokes = bands[band]) {
      numbers.push_back(band);
      std::ranges::copy(strokes->cover(), std::back_inserter(covers));
    }
  }
  numbers = joined_on_leader(std::move(numbers));
  covers = joined_on_leader(std::move(covers));
  in_parallel(is_leader() ? std::ssize(bands) : 0, [&](std::size_t band) {
    auto& strokes = bands[band];
    if (!strokes) return;
    std::size_t const size = strokes->cover().size();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] == band) strokes->add(std::span(covers).subspan(i * size, size));
    }
    map.canvas.paint(*strokes, water);
  });
}

/// Paints the flow from each cell whose size is `smallest` or more, `thickness(size, spot)` wide. Returns the largest.
template <class Thickness>
double paint_courses(Map& map, Directions const& own_directions, Rows const& sizes, double smallest,
                     Thickness const& thickness) {
  constexpr int longest_stroke = 3;  // in cells
  Frame const& frame = map.frame;
  Strip const strip = strip_of(frame.rows);
  Rows const all_directions = with_borrowed(plain_rows(own_directions), {frame.rows, frame.columns},
                                            {strip.top - longest_stroke, strip.rows + 2 * longest_stroke});
  std::vector<std::optional<Strokes>> bands((frame.height + band_height - 1) / band_height);
  std::vector<double> largest_in_band(bands.size(), smallest);
  in_parallel(std::ssize(bands), [&](std::int64_t band) {
    int const top = static_cast<int>(band) * band_height;
    auto const first_row = std::max(
        strip.top, static_cast<std::int64_t>((top - widest / 2.0 - 1) / frame.pixels_per_row) - longest_stroke);
    auto const last_row = std::min(
        strip.end() - 1,
        static_cast<std::int64_t>((top + band_height + widest / 2.0 + 1) / frame.pixels_per_row) + longest_stroke);
    if (first_row > last_row && !is_leader()) return;

    Strokes& strokes = bands[band].emplace(frame.width, top, top + band_height);
    NearbyDirections directions(all_directions, frame);
    std::vector<double> size(frame.columns);
    double largest = smallest;
    for (std::int64_t row = first_row; row <= last_row; ++row) {
      sizes(row - strip.top, size);
      for (std::int64_t column = 0; column < frame.columns; ++column) {
        Cell const cell{row, column};
        if (!(size[column] >= smallest) || directions.receiver_of(cell) == cell) continue;
        largest = std::max(largest, size[column]);
        Spot const from = course_at(frame, directions, cell);
        float const width = thickness(size[column], from);
        if (width > 0) strokes.add(from, course_at(frame, directions, directions.receiver_of(cell)), width);
      }
    }
    largest_in_band[band] = largest;
  });
  paint_bands(map, bands);
  return std::ranges::max(gathered(std::ranges::max(largest_in_band)));
}

}  // namespace

double smallest_visible_river(Frame const& frame) {
  double const cell_pixels = frame.pixels_per_column * frame.pixels_per_row;
  double const map_pixels = static_cast<double>(frame.width) * frame.height;
  return std::max(260.0, std::min(20 * cell_pixels, map_pixels / 50)) * frame.pixel_area;
}

void paint_rivers(Map& map, Directions const& directions, Rows const& areas, double smallest_area) {
  auto const thickness = [&](double area, Spot spot) {
    double const growth = area / smallest_area;
    return growth < growth_to_cross_lakes && is_offshore(map.lakes, spot) ? 0 : thickness_of(growth);
  };
  map.legend.push_back(river_key(smallest_area, paint_courses(map, directions, areas, smallest_area, thickness)));
}

void paint_streams(Map& map, Directions const& directions, Rows const& orders, int highest_order) {
  // Each order drains about four times the area of the one below. In a dense network the lowest fade away.
  auto const thickness = [highest_order](double order, Spot /*spot*/) {
    return thickness_of(std::pow(4.0, order + std::min(1, 6 - highest_order)));
  };
  paint_courses(map, directions, orders, 1, thickness);
  std::vector<Sample> samples;
  for (int order = 1; order <= highest_order; ++order) samples.push_back({text(order), thickness(order, {})});
  map.legend.push_back(line_key("stream order", samples, 38));
}

}  // namespace terrain
