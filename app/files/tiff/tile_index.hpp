#pragma once

#include <cstdint>
#include <vector>

#include "base/disk.hpp"

namespace terrain {

/// Tells a TIFF, which GDAL has made without tiles, where those of one image lie: `sizes` bytes each, from `places` on.
/// The first `image` is 0. GDAL itself has no way to take tiles that are already compressed.
void index_tiles(BinaryFile const& tiff, int image, std::vector<std::int64_t> const& places,
                 std::vector<std::int64_t> const& sizes);

}  // namespace terrain
