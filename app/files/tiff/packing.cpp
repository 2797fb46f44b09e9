#include "files/tiff/packing.hpp"

#include <algorithm>
#include <cstring>

#include "base/backend.hpp"
#include "base/codecs/deflate.hpp"
#include "base/text.hpp"

namespace terrain {
namespace {

/// TIFF wants multiples of 16. Thin grids get thin tiles, since a tile's padding is compressed too.
int tile_side(std::int64_t cells) { return static_cast<int>(std::min<std::int64_t>(256, (cells + 15) / 16 * 16)); }

/// Calls `use(a zero)` of the type that a band holds.
template <class Use>
auto with_type(GDALDataType type, Use const& use) {
  auto const whole = [&]<class Signed>(Signed zero) {
    return GDALDataTypeIsSigned(type) != 0 ? use(zero) : use(std::make_unsigned_t<Signed>{});
  };
  int const bytes = GDALGetDataTypeSizeBytes(type);
  if (type == GDT_Float32) return use(0.0F);
  if (type == GDT_Float64) return use(0.0);
  if (GDALDataTypeIsInteger(type) == 0) fail("cannot write values of the type ", GDALGetDataTypeName(type));
  return bytes == 1   ? whole(std::int8_t{})
         : bytes == 2 ? whole(std::int16_t{})
         : bytes == 4 ? whole(std::int32_t{})
                      : whole(std::int64_t{});
}

template <class T>
void take_differences(std::span<T> line) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    for (std::size_t i = line.size() - 1; i > 0; --i)
      line[i] = static_cast<T>(static_cast<Unsigned>(line[i]) - static_cast<Unsigned>(line[i - 1]));
  }
}

/// In place, the first of each eight in the highest bit.
std::span<std::byte> as_bits(std::span<std::byte> marks) {
  for (std::size_t i = 0; i < marks.size() / 8; ++i) {
    std::byte bits{};
    for (std::byte const mark : marks.subspan(8 * i, 8)) bits = bits << 1U | mark;
    marks[i] = bits;
  }
  return marks.first(marks.size() / 8);
}

/// Some of the grid's rows, each as the file has it.
template <class T>
Raster<T> lines_of(Grid const& grid, Packing const& packing, Rows const& rows, Strip strip) {
  Raster<T> lines(strip.rows, grid.columns);
  in_parallel(strip.rows, [&](std::int64_t line) {
    Raster<double> values(1, grid.columns);
    rows(strip.top + line, values.row(0));
    if (packing.is_mask) {
      std::ranges::transform(values.row(0), lines.row(line).begin(), [](double value) { return !std::isnan(value); });
    } else {
      std::ranges::transform(values.row(0), lines.row(line).begin(), [nodata = packing.nodata](double value) {
        return static_cast<T>(std::isnan(value) ? nodata : value);
      });
    }
    if (grid.is_east_first()) std::ranges::reverse(lines.row(line));
  });
  return lines;
}

template <class T>
std::vector<std::string> pack(TileLayout const& layout, Packing const& packing, Rows const& rows,
                              std::int64_t first_band, std::int64_t bands) {
  Grid const& grid = layout.grid;
  Strip const all = layout.rows_of(first_band, bands);
  Raster<T> const lines = lines_of<T>(grid, packing, rows, all);
  std::vector<std::string> tiles(bands * layout.tiles_across);
  in_parallel(std::ssize(tiles), [&](std::int64_t number) {
    Strip const band = layout.rows_of(first_band + number / layout.tiles_across);
    std::int64_t const left = number % layout.tiles_across * layout.width;
    std::int64_t const columns = std::min<std::int64_t>(layout.width, grid.columns - left);
    Raster<T> tile(layout.height, layout.width);
    if (band.rows < layout.height || columns < layout.width) std::fill_n(tile.data(), tile.size(), T{});
    for (std::int64_t line = 0; line < band.rows; ++line) {
      std::int64_t const row = grid.is_south_up() ? band.end() - 1 - line : band.top + line;
      std::copy_n(&lines(row - all.top, left), columns, tile.row(line).data());
      if (packing.holds_differences) take_differences(tile.row(line));
    }
    std::span<std::byte> bytes = std::as_writable_bytes(std::span(tile.data(), tile.size()));
    if (packing.is_mask) bytes = as_bits(bytes);
    tiles[number] =
        packing.is_deflated ? deflated(bytes) : std::string(reinterpret_cast<char const*>(bytes.data()), bytes.size());
  });
  return tiles;
}

}  // namespace

TileLayout::TileLayout(Grid const& of_grid)
    : grid(of_grid),
      width(tile_side(grid.columns)),
      height(tile_side(grid.rows)),
      bands((grid.rows + height - 1) / height),
      tiles_across((grid.columns + width - 1) / width) {}

Strip TileLayout::rows_of(std::int64_t first, std::int64_t count) const {
  std::int64_t const padding_above = grid.is_south_up() ? bands * height - grid.rows : 0;
  auto const top_of = [&](std::int64_t band) {
    return std::clamp<std::int64_t>(band * height - padding_above, 0, grid.rows);
  };
  return {top_of(first), top_of(first + count) - top_of(first)};
}

std::vector<std::string> packed_tiles(TileLayout const& layout, Packing const& packing, Rows const& rows,
                                      std::int64_t first_band, std::int64_t bands) {
  return with_type(packing.type, [&]<class T>(T) { return pack<T>(layout, packing, rows, first_band, bands); });
}

}  // namespace terrain
