#include "picture/map.hpp"

#include <ogr_spatialref.h>

#include "base/text.hpp"
#include "picture/lettering.hpp"

namespace terrain {
namespace {

constexpr int margin = 24;
constexpr int key_height = 70;
constexpr int key_spacing = 44;

Key scale_bar(Frame const& frame) {
  double const metres = round_number_below(220 * frame.metres_per_pixel);
  auto const length = static_cast<int>(std::lround(metres / frame.metres_per_pixel));
  Key key("distance", length);
  int const top = Key::symbol_top + 4;
  key.canvas.fill(0, top, length, 7, ink);
  key.canvas.fill(length / 2, top + 1, length - length / 2 - 1, 5, paper);
  key.label(0, "0");
  key.label(static_cast<float>(length), metres < 1000 ? rounded(metres) + " m" : rounded(metres / 1000) + " km");
  return key;
}

Key north_arrow() {
  Key key("N", 12);
  Strokes arrow(12, 0, key_height);
  Spot const tip{5.5F, Key::symbol_top};
  for (Spot const end : {Spot{5.5F, 62}, Spot{1.5F, tip.y + 11}, Spot{9.5F, tip.y + 11}}) arrow.add(tip, end, 1.4F);
  key.canvas.paint(arrow, ink);
  return key;
}

/// Those of the columns go below the map, and those of the rows on its right.
struct Coordinates {
  explicit Coordinates(Frame const& frame) {
    if (frame.crs.empty()) return;
    across = ticks_of(frame.north_west.x, frame.south_east.x, frame.width / 300.0);
    down = ticks_of(frame.north_west.y, frame.south_east.y, frame.height / 300.0);
    for (auto* const ticks : {&across, &down}) {
      for (Tick& tick : *ticks) tick.name += frame.is_degrees ? "°" : "";
    }
    for (Tick const& tick : down) width = std::max(width, tick_length + static_cast<int>(width_of_words(tick.name)));
    height = 30;
  }

  void paint(Canvas& page, Frame const& frame, int left) const {
    for (auto const& [share, name] : across) {
      int const x = left + static_cast<int>(share * frame.width);
      page.fill(x, margin + frame.height, 1, tick_length, ink);
      write_words(page,
                  {std::max(2.0F, static_cast<float>(x) - width_of_words(name) / 2),
                   static_cast<float>(margin + frame.height + 24)},
                  name);
    }
    for (auto const& [share, name] : down) {
      int const y = margin + static_cast<int>(share * frame.height);
      page.fill(left + frame.width, y, tick_length, 1, ink);
      write_words(page, {static_cast<float>(left + frame.width + 2 * tick_length), static_cast<float>(y + 6)}, name);
    }
  }

  static constexpr int tick_length = 6;
  std::vector<Tick> across;
  std::vector<Tick> down;
  int width = 0;
  int height = 0;
};

}  // namespace

Frame::Frame(Grid const& grid, Ground const& ground, double most_pixels) : rows(grid.rows), columns(grid.columns) {
  auto const down = static_cast<double>(rows);
  auto const across = static_cast<double>(columns);
  Metres const cell = ground.cell_in_row(grid.rows / 2);
  double const long_side = std::clamp(3 * std::max(down, across), 480.0, most_pixels);
  double const pixels_per_metre = long_side / std::max(across * cell.dx, down * cell.dy);
  constexpr double thinnest = 16;  // a transect is stretched so that it can be seen
  width = static_cast<int>(std::lround(std::max(thinnest, across * cell.dx * pixels_per_metre)));
  height = static_cast<int>(std::lround(std::max(thinnest, down * cell.dy * pixels_per_metre)));
  pixels_per_column = width / across;
  pixels_per_row = height / down;
  metres_per_pixel = 1 / pixels_per_metre;
  pixel_area = cell.dx / pixels_per_column * cell.dy / pixels_per_row;
  north_west = grid.point_at(0, 0);
  south_east = grid.point_at(down, across);
  crs = grid.is_located ? grid.crs_name() : "";
  is_degrees = grid.crs && grid.crs->IsGeographic() != 0;
}

Key::Key(std::string const& caption, int width)
    : canvas(std::max(width, static_cast<int>(width_of_words(caption))), key_height) {
  write_words(canvas, {0, 17}, caption);
}

void Key::label(float x, std::string const& words) {
  float const width = width_of_words(words);
  float const left = std::max(0.0F, std::min(x - width / 2, static_cast<float>(canvas.width()) - width));
  write_words(canvas, {left, 63}, words);
}

Key swatch(std::string const& caption, Colour colour) {
  constexpr int width = 48;
  Key key(caption, width);
  key.canvas.fill(0, Key::symbol_top, width, Key::symbol_height, colour);
  return key;
}

Key Ramp::key(std::string const& caption) const {
  double const step = std::pow(10, std::floor(std::log10(high - low)) - 2);
  auto const name_of = [step](double value) {
    return std::isnormal(step) ? rounded(std::round(value / step) * step + 0.0, 8) : rounded(value);
  };
  auto const room_beyond = [&](double end, double true_end) {
    return name_of(end) == name_of(true_end)
               ? 0
               : static_cast<int>(width_of_words(name_of(true_end)) + width_of_words(name_of(end)) / 2) + 14;
  };
  constexpr int span = 200;
  int const start = room_beyond(low, lowest);
  int const width = start + span + room_beyond(high, highest);
  Key key(caption, width);
  for (int x = 0; x < width; ++x) {
    if (x != start - 1 && x != start + span)
      key.canvas.fill(x, Key::symbol_top, 1, Key::symbol_height, at(static_cast<float>(x - start) / (span - 1)));
  }
  if (start > 0) key.label(0, name_of(lowest));
  key.label(static_cast<float>(start), name_of(low));
  key.label(static_cast<float>(start + span), name_of(high));
  if (width > start + span) key.label(static_cast<float>(width), name_of(highest));
  return key;
}

Colour distinct_colour(std::int64_t number) {
  constexpr Colour colours[] = {{40, 100, 180},  {230, 130, 30}, {40, 150, 100},  {200, 60, 70},
                                {140, 100, 190}, {150, 110, 70}, {225, 130, 185}, {170, 180, 50},
                                {60, 185, 205},  {240, 200, 80}, {140, 200, 140}, {130, 150, 220}};
  return colours[number % std::ssize(colours)];
}

Canvas Map::sheet() const {
  std::vector<Key> keys = legend;
  keys.push_back(scale_bar(frame));
  keys.push_back(north_arrow());
  if (!frame.crs.empty()) {
    Key& key = keys.emplace_back("coordinates", static_cast<int>(width_of_words(shortened(frame.crs, 48))));
    key.label(0, shortened(frame.crs, 48));
  }
  Coordinates const coordinates(frame);

  int inner_width = std::max(frame.width, 480);
  for (Key const& key : keys) inner_width = std::max(inner_width, key.canvas.width());
  std::vector<std::pair<int, int>> corners;
  int left = 0;
  int top = margin + frame.height + coordinates.height + margin / 2;
  for (Key const& key : keys) {
    if (left + key.canvas.width() > inner_width) {
      left = 0;
      top += key_height + margin / 2;
    }
    corners.emplace_back(margin + left, top);
    left += key.canvas.width() + key_spacing;
  }

  Canvas page(inner_width + 2 * margin + coordinates.width, top + key_height + margin / 2);
  int const map_left = margin + (inner_width - frame.width) / 2;
  page.paste(canvas, map_left, margin);
  coordinates.paint(page, frame, map_left);
  for (std::size_t i = 0; i < keys.size(); ++i) page.paste(keys[i].canvas, corners[i].first, corners[i].second);
  return page;
}

double round_number_below(double limit) {
  double const power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

std::vector<Tick> ticks_of(double first, double last, double least) {
  double const step = round_number_below(std::abs(last - first) / least);
  double const start = std::ceil(std::min(first, last) / step);
  std::vector<Tick> ticks;
  for (int i = 0; i <= 3 * least && (start + i) * step <= std::max(first, last); ++i) {
    double const value = (start + i) * step + 0.0;
    ticks.push_back({(value - first) / (last - first), rounded(value, 10)});
  }
  return ticks;
}

}  // namespace terrain
