#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace terrain {

/// Each part from 0 to 255.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;
};

inline constexpr Colour paper{252, 251, 248};
inline constexpr Colour ink{58, 62, 68};

inline Colour mix(Colour from, Colour to, float share) {
  return {from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
          from.blue + (to.blue - from.blue) * share};
}

/// In pixels from the top left corner. The first pixel's centre is (0.5, 0.5).
struct Spot {
  float x = 0;
  float y = 0;
};

/// How much of each pixel in some rows a set of strokes covers. Where strokes overlap they do not add up.
class Strokes {
 public:
  Strokes(int width, int top, int bottom);

  /// A smooth-edged line with round ends.
  void add(Spot from, Spot to, float thickness, float opacity = 1);

  /// Row by row.
  [[nodiscard]] std::span<float const> cover() const { return cover_; }
  /// Adds the `cover` of other strokes on the same rows.
  void add(std::span<float const> cover);

 private:
  friend class Canvas;
  int width_;
  int top_;
  int bottom_;
  std::vector<float> cover_;
};

/// A picture. Threads may paint different rows at once. Whatever falls outside is clipped.
class Canvas {
 public:
  /// Blank paper.
  Canvas(int width, int height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }

  void paint(int x, int y, Colour colour, float opacity = 1) {
    if (x < 0 || x >= width_ || y < 0 || y >= height_) return;
    std::uint8_t* const pixel = &pixels_[3 * (static_cast<std::size_t>(y) * width_ + x)];
    float const parts[] = {colour.red, colour.green, colour.blue};
    for (int i = 0; i < 3; ++i) {
      float const under = pixel[i];
      pixel[i] = static_cast<std::uint8_t>(std::clamp(under + (parts[i] - under) * opacity + 0.5F, 0.0F, 255.0F));
    }
  }

  void paint(Strokes const& strokes, Colour colour);
  void fill(int left, int top, int width, int height, Colour colour);
  void paste(Canvas const& picture, int left, int top);

  /// `name` is what a failure calls the file.
  void write_png(std::string const& path, std::string const& name) const;

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace terrain
