#include "picture/canvas.hpp"

#include "base/codecs/deflate.hpp"
#include "base/codecs/png.hpp"
#include "base/text.hpp"

namespace terrain {

Strokes::Strokes(int width, int top, int bottom)
    : width_(width), top_(top), bottom_(bottom), cover_(static_cast<std::size_t>(width) * (bottom - top)) {}

void Strokes::add(Spot from, Spot to, float thickness, float opacity) {
  // A line thinner than a pixel is a fainter one of a pixel.
  opacity *= std::min(thickness, 1.0F);
  float const reach = std::max(thickness, 1.0F) / 2 + 0.5F;
  Spot const run{to.x - from.x, to.y - from.y};
  float const per_length_squared = 1 / std::max(run.x * run.x + run.y * run.y, 1e-12F);
  int const left = std::max(0, static_cast<int>(std::min(from.x, to.x) - reach));
  int const right = std::min(width_, static_cast<int>(std::max(from.x, to.x) + reach) + 1);
  int const top = std::max(top_, static_cast<int>(std::min(from.y, to.y) - reach));
  int const bottom = std::min(bottom_, static_cast<int>(std::max(from.y, to.y) + reach) + 1);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      Spot const here{static_cast<float>(x) + 0.5F - from.x, static_cast<float>(y) + 0.5F - from.y};
      float const along = std::clamp((here.x * run.x + here.y * run.y) * per_length_squared, 0.0F, 1.0F);
      Spot const away{here.x - along * run.x, here.y - along * run.y};
      float& cover = cover_[static_cast<std::size_t>(y - top_) * width_ + x];
      cover = std::max(cover, opacity * std::min(1.0F, reach - std::sqrt(away.x * away.x + away.y * away.y)));
    }
  }
}

void Strokes::add(std::span<float const> cover) {
  std::ranges::transform(cover_, cover, cover_.begin(), [](float own, float other) { return std::max(own, other); });
}

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(3 * static_cast<std::size_t>(width) * height) {
  fill(0, 0, width, 1, paper);
  for (int y = 1; y < height; ++y) std::copy_n(pixels_.begin(), 3 * width, pixels_.begin() + 3 * width * y);
}

void Canvas::paint(Strokes const& strokes, Colour colour) {
  auto cover = strokes.cover_.begin();
  for (int y = strokes.top_; y < strokes.bottom_; ++y) {
    for (int x = 0; x < strokes.width_; ++x, ++cover) {
      if (*cover > 0) paint(x, y, colour, *cover);
    }
  }
}

void Canvas::fill(int left, int top, int width, int height, Colour colour) {
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x) paint(x, y, colour);
  }
}

void Canvas::paste(Canvas const& picture, int left, int top) {
  int const width = std::min(picture.width_, width_ - left);
  for (int y = 0; y < std::min(picture.height_, height_ - top); ++y) {
    std::copy_n(picture.pixels_.begin() + 3 * picture.width_ * y, 3 * width,
                pixels_.begin() + 3 * (width_ * (top + y) + left));
  }
}

void Canvas::write_png(std::string const& path, std::string const& name) const {
  // Each line names its filter, and holds the differences from the line above.
  constexpr std::uint8_t filter_up = 2;
  std::size_t const length = 3 * static_cast<std::size_t>(width_);
  std::vector<std::uint8_t> lines((1 + length) * height_, filter_up);
  std::copy_n(pixels_.begin(), length, &lines[1]);
  for (std::size_t y = 1; y < static_cast<std::size_t>(height_); ++y) {
    std::uint8_t const* const line = &pixels_[y * length];
    std::transform(line, line + length, line - length, &lines[y * (1 + length) + 1], std::minus<std::uint8_t>());
  }
  PngFile file(path, name);
  constexpr int bits = 8;
  constexpr int red_green_blue = 2;
  file.add_chunk("IHDR", text(big_endian(width_), big_endian(height_), big_endian(bits, 1),
                              big_endian(red_green_blue, 1), big_endian(0, 3)));
  file.add_chunk("IDAT", deflated(std::as_bytes(std::span(lines))));
  file.close();
}

}  // namespace terrain
