#include "picture/thumbnail.hpp"

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"

namespace terrain {
namespace {

std::int64_t cells_per_block(double pixels_per_cell) {
  return std::max<std::int64_t>(1, std::llround(1 / pixels_per_cell));
}

}  // namespace

Thumbnail::Thumbnail(Frame const& frame, Grid const& grid, Rows const& own) {
  std::int64_t const tall = cells_per_block(frame.pixels_per_row);
  std::int64_t const wide = cells_per_block(frame.pixels_per_column);
  values = Raster<float>((grid.rows + tall - 1) / tall, (grid.columns + wide - 1) / wide);
  spacing_ = {static_cast<float>(frame.pixels_per_column * static_cast<double>(wide)),
              static_cast<float>(frame.pixels_per_row * static_cast<double>(tall))};
  of_x_ = locate(frame.width, spacing_.x, values.columns());
  of_y_ = locate(frame.height, spacing_.y, values.rows());

  // A process has the rows of blocks that begin in its strip.
  Strip const strip = strip_of(grid.rows);
  std::int64_t const first = (strip.top + tall - 1) / tall;
  std::int64_t const count = (strip.end() + tall - 1) / tall - first;
  Rows const rows = with_borrowed(own, {grid.rows, grid.columns}, {first * tall, count * tall});
  std::vector<float> means(count * values.columns());
  in_parallel(count, [&](std::int64_t own_row) {
    std::int64_t const block_row = first + own_row;
    std::vector<double> line(grid.columns);
    std::vector<float> sums(grid.columns);
    std::vector<float> counts(grid.columns);
    for (std::int64_t row = block_row * tall; row < std::min(grid.rows, (block_row + 1) * tall); ++row) {
      rows(row, line);
      for (std::size_t i = 0; i < line.size(); ++i) {
        auto const value = static_cast<float>(line[i]);
        sums[i] += std::isnan(value) ? 0.0F : value;
        counts[i] += std::isnan(value) ? 0.0F : 1.0F;
      }
    }
    for (std::int64_t block = 0; block < values.columns(); ++block) {
      float sum = 0;
      float cells = 0;
      for (std::int64_t i = block * wide; i < std::min(grid.columns, (block + 1) * wide); ++i) {
        sum += sums[i];
        cells += counts[i];
      }
      means[own_row * values.columns() + block] = cells > 0 ? sum / cells : missing<float>;
    }
  });
  std::ranges::copy(joined(std::move(means)), values.data());
}

std::vector<Thumbnail::Between> Thumbnail::locate(int pixels, float spacing, std::int64_t count) {
  std::vector<Between> places(pixels);
  for (int pixel = 0; pixel < pixels; ++pixel) {
    double const place = std::clamp((pixel + 0.5) / spacing - 0.5, 0.0, static_cast<double>(count - 1));
    auto const first = static_cast<std::int64_t>(place);
    places[pixel] = {first, std::min(first + 1, count - 1), static_cast<float>(place - std::floor(place))};
  }
  return places;
}

}  // namespace terrain
