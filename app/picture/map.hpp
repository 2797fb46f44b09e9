#pragma once

#include <string>
#include <vector>

#include "picture/canvas.hpp"
#include "place/ground.hpp"

namespace terrain {

/// How a grid is laid on a picture: north up, and in its true proportions at its middle row.
struct Frame {
  Frame(Grid const& grid, Ground const& ground, double most_pixels = 1600);

  [[nodiscard]] Cell cell_at(int x, int y) const {
    return {static_cast<std::int64_t>((y + 0.5) / pixels_per_row),
            static_cast<std::int64_t>((x + 0.5) / pixels_per_column)};
  }
  [[nodiscard]] Spot spot_of(Cell cell) const {
    return {static_cast<float>((static_cast<double>(cell.column) + 0.5) * pixels_per_column),
            static_cast<float>((static_cast<double>(cell.row) + 0.5) * pixels_per_row)};
  }

  std::int64_t rows = 0;  ///< of the whole grid
  std::int64_t columns = 0;
  int width = 0;
  int height = 0;
  double pixels_per_column = 1;
  double pixels_per_row = 1;
  double metres_per_pixel = 1;  ///< from west to east
  double pixel_area = 1;        ///< in square metres
  Point north_west;
  Point south_east;
  std::string crs;  ///< its name; empty if the grid has no place
  bool is_degrees = false;
};

/// One item of a legend: symbols in a row, with labels beneath and a caption above.
class Key {
 public:
  static constexpr int symbol_top = 28;
  static constexpr int symbol_height = 14;

  Key(std::string const& caption, int width);

  /// Centred under `x`, as far as the key's ends allow.
  void label(float x, std::string const& words);

  Canvas canvas;
};

/// A key of one patch of colour.
Key swatch(std::string const& caption, Colour colour);

/// Colours from `low` to `high`, which stay as they are from there to the true ends. Its key shows all four.
struct Ramp {
  double lowest, low, high, highest;
  std::span<Colour const> colours;

  [[nodiscard]] Colour at(float share) const {
    float const place = std::clamp(share, 0.0F, 1.0F) * static_cast<float>(colours.size() - 1);
    std::size_t const below = std::min(static_cast<std::size_t>(place), colours.size() - 2);
    return mix(colours[below], colours[below + 1], place - static_cast<float>(below));
  }
  [[nodiscard]] float share_of(double value) const {
    return high > low ? static_cast<float>(std::clamp((value - low) / (high - low), 0.0, 1.0)) : 0;
  }
  [[nodiscard]] Colour of(double value) const { return at(share_of(value)); }
  [[nodiscard]] Key key(std::string const& caption) const;
};

/// One of twelve that are easily told apart.
Colour distinct_colour(std::int64_t number);

/// A picture of a grid. Each layer paints over `canvas` and adds to `legend`.
struct Map {
  explicit Map(Frame const& frame_of_grid) : frame(frame_of_grid), canvas(frame.width, frame.height) {}

  /// The finished sheet: the map, with coordinates at its edges, and its legend, scale bar and north arrow below.
  [[nodiscard]] Canvas sheet() const;

  Frame frame;
  Canvas canvas;
  std::vector<Key> legend;
  Raster<bool> lakes;   ///< of pixels; empty if none is painted
  Raster<float> light;  ///< on each pixel of the relief, from -1 to 1, or NaN; empty without one
};

/// The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at most `limit`.
double round_number_below(double limit);

struct Tick {
  double share;  ///< of the way along its axis
  std::string name;
};

/// Round numbers between the ends of an axis: from about `least` to 2.5 times as many.
std::vector<Tick> ticks_of(double first, double last, double least);

}  // namespace terrain
