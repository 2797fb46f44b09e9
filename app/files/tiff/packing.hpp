#pragma once

#include <string>
#include <vector>

#include "place/grid.hpp"

namespace terrain {

/// How a file's cells are cut into tiles. A band is a row of tiles; bands count from the north, however the file lies.
struct TileLayout {
  explicit TileLayout(Grid const& of_grid);

  /// The grid's rows in so many bands from the `first` on.
  [[nodiscard]] Strip rows_of(std::int64_t first, std::int64_t count = 1) const;
  /// The file's number of a band's first tile.
  [[nodiscard]] std::int64_t first_tile(std::int64_t band) const {
    return (grid.is_south_up() ? bands - 1 - band : band) * tiles_across;
  }

  Grid const& grid;
  int width;
  int height;
  std::int64_t bands;
  std::int64_t tiles_across;
};

/// What a tile's bytes are.
struct Packing {
  GDALDataType type = GDT_Byte;
  double nodata = 0;  ///< stands for NaN
  bool is_deflated = true;
  bool holds_differences = false;  ///< TIFF's predictor 2, for integers of up to 32 bits
  bool is_mask = false;            ///< a bit for each cell that is not NaN
};

/// The tiles of so many bands, packed by all host threads. `rows` are the whole grid's.
std::vector<std::string> packed_tiles(TileLayout const& layout, Packing const& packing, Rows const& rows,
                                      std::int64_t first_band, std::int64_t bands);

}  // namespace terrain
