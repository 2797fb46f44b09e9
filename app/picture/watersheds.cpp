#include "picture/watersheds.hpp"

#include <array>

#include "base/text.hpp"
#include "picture/lettering.hpp"

namespace terrain {
namespace {

constexpr std::array<Colour, 5> tints{
    {{240, 170, 40}, {214, 84, 110}, {40, 160, 130}, {140, 100, 200}, {150, 180, 40}}};
constexpr float tint_opacity = 0.24F;
constexpr Colour divide{122, 36, 28};
constexpr Colour marker{214, 40, 32};
constexpr std::size_t most_named = 40;

void mark(Canvas& canvas, Spot spot, float size) {
  auto const disc = [&](float diameter, Colour colour) {
    float const reach = diameter / 2 + 0.5F;
    for (auto y = static_cast<int>(spot.y - reach); y <= static_cast<int>(spot.y + reach); ++y) {
      for (auto x = static_cast<int>(spot.x - reach); x <= static_cast<int>(spot.x + reach); ++x) {
        double const across = static_cast<float>(x) + 0.5F - spot.x;
        double const down = static_cast<float>(y) + 0.5F - spot.y;
        double const away_squared = across * across + down * down;
        if (away_squared >= reach * reach) continue;
        canvas.paint(x, y, colour, std::min(reach - static_cast<float>(std::sqrt(away_squared)), 1.0F));
      }
    }
  };
  disc(1.4F * size, paper);
  disc(size, marker);
}

/// Above and to the right of a spot, as far as the canvas allows.
void tag(Canvas& canvas, Spot spot, std::string const& words) {
  Canvas label(static_cast<int>(width_of_words(words)) + 8, 24);
  write_words(label, {4, 18}, words);
  int const left = std::min(static_cast<int>(spot.x) + 9, canvas.width() - label.width());
  canvas.paste(label, std::max(0, left), std::max(0, static_cast<int>(spot.y) - 30));
}

}  // namespace

void paint_watersheds(Map& map, Sketch<std::int32_t> const& labels) {
  Frame const& frame = map.frame;
  auto const label_at = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= frame.width || y >= frame.height) return 0;
    return labels[frame.cell_at(x, y)];
  };
  Strokes divides(frame.width, 0, frame.height);
  for (int y = -1; y < frame.height; ++y) {
    for (int x = -1; x < frame.width; ++x) {
      int const label = label_at(x, y);
      map.canvas.paint(x, y, label == 0 ? paper : tints[(label - 1) % tints.size()], label == 0 ? 0.5F : tint_opacity);
      Spot const corner{static_cast<float>(x + 1), static_cast<float>(y + 1)};
      if (label != label_at(x + 1, y)) divides.add({corner.x, corner.y - 1}, corner, 1.8F);
      if (label != label_at(x, y + 1)) divides.add({corner.x - 1, corner.y}, corner, 1.8F);
    }
  }
  map.canvas.paint(divides, divide);

  Key key = swatch("watershed", divide);
  key.canvas.fill(2, Key::symbol_top + 2, 44, Key::symbol_height - 4, mix(paper, tints[0], 2 * tint_opacity));
  map.legend.push_back(key);
}

void paint_gauges(Map& map, std::vector<Marker> const& gauges) {
  bool const are_few = gauges.size() <= most_named;
  for (Marker const& gauge : gauges) mark(map.canvas, map.frame.spot_of(gauge.cell), are_few ? 11 : 4);
  for (std::size_t i = 0; are_few && i < gauges.size(); ++i) {
    std::string const name = shortened(gauges[i].name, 24);
    tag(map.canvas, map.frame.spot_of(gauges[i].cell), text(i + 1, name.empty() || !can_write(name) ? "" : " " + name));
  }
  Key key("gauge", 20);
  mark(key.canvas, {10, Key::symbol_top + 7}, 11);
  map.legend.push_back(key);
}

}  // namespace terrain
