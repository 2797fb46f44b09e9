#pragma once

#include "base/progress.hpp"
#include "files/tiff/packing.hpp"

namespace terrain {

/// Gives one image of the leader's TIFF at `path`, which has no tiles yet, the `rows` of all processes. Each packs and
/// writes the bands that lie mostly in its strip. They go into the file from north to south, so its bytes do not depend
/// on the number of processes. A failure's message begins with `cannot`.
/// On the other processes the tiles may not be written yet: the caller must then run the returned job, on any thread.
[[nodiscard]] std::function<void()> write_tiles(std::string const& path, std::string const& cannot, int image,
                                                TileLayout const& layout, Packing const& packing, Rows const& rows,
                                                Progress& progress);

/// The most memory that it takes.
double tile_writing_bytes(TileLayout const& layout);

}  // namespace terrain
