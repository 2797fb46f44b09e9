#include "files/tiff/tiles.hpp"

#include <fcntl.h>

#include <future>
#include <numeric>
#include <optional>
#include <ranges>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "files/tiff/tile_index.hpp"

namespace terrain {
namespace {

using Tiles = std::vector<std::string>;

/// Enough to keep all threads busy, and few enough to stay in a cache.
std::int64_t bands_a_batch(TileLayout const& layout) {
  std::int64_t const cells = std::int64_t{host_threads()} << 19;
  return std::max<std::int64_t>(1, cells / (layout.tiles_across * layout.width * layout.height));
}

/// The first band of a process, which has those whose middle rows are in its strip.
std::int64_t first_band_of(TileLayout const& layout, int rank) {
  auto const bands = std::views::iota(std::int64_t{0}, layout.bands);
  auto const is_above = [&](std::int64_t band) {
    return layout.rows_of(band).top + layout.rows_of(band).rows / 2 < strip_of(layout.grid.rows, rank).top;
  };
  return static_cast<std::int64_t>(std::ranges::partition_point(bands, is_above) - bands.begin());
}

void put(BinaryFile const& file, std::int64_t place, Tiles const& tiles) {
  for (std::string const& tile : tiles) {
    file.write(place, std::as_bytes(std::span(tile)));
    place += std::ssize(tile);
  }
}

/// Places each process's tiles after those of the one before, from `start` on, and returns the job of writing them. The
/// leader has the `file`, and writes at once for any process on a machine that does not see it.
std::function<void()> place_tiles(std::optional<BinaryFile> const& file, std::string const& path,
                                  std::string const& cannot, std::int64_t start, Tiles tiles) {
  auto const sizes =
      gathered(std::transform_reduce(tiles.begin(), tiles.end(), std::int64_t{0}, std::plus(), std::ranges::ssize));
  std::vector<std::int64_t> places(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), places.begin(), gathered(start)[0]);
  if (file) file->resize(places.back() + sizes.back());  // or a network's file system may pad one's page over another's
  std::string const shared_path = first_text(is_leader() ? path : "");
  int const descriptor = is_leader() ? -1 : open(shared_path.c_str(), O_WRONLY | O_CLOEXEC);
  auto const own = descriptor >= 0 ? std::make_shared<BinaryFile>(descriptor, cannot) : nullptr;
  auto const sees_file = gathered(own ? 1 : 0);

  for (int rank = 1; rank < rank_count(); ++rank) {
    if (sees_file[rank] != 0) continue;
    std::vector<char> bytes;
    if (rank == own_rank()) std::ranges::copy(std::views::join(tiles), std::back_inserter(bytes));
    bytes = joined_on_leader(std::move(bytes));
    if (file) file->write(places[rank], std::as_bytes(std::span(bytes)));
  }
  if (!own) return {};
  return [own, place = places[own_rank()], tiles = std::move(tiles)] {
    put(*own, place, tiles);
    own->close();
  };
}

}  // namespace

std::function<void()> write_tiles(std::string const& path, std::string const& cannot, int image,
                                  TileLayout const& layout, Packing const& packing, Rows const& rows,
                                  Progress& progress) {
  std::optional<BinaryFile> file;
  if (is_leader()) file.emplace(open(path.c_str(), O_RDWR | O_CLOEXEC), cannot);
  std::int64_t const start = file ? file->size() : 0;
  std::int64_t const first = first_band_of(layout, own_rank());
  std::int64_t const end = first_band_of(layout, own_rank() + 1);
  Rows const whole = with_borrowed(rows, {layout.grid.rows, layout.grid.columns}, layout.rows_of(first, end - first));

  // The leader knows where its tiles go, and writes one batch while it packs the next. The others must keep theirs.
  std::vector<std::int64_t> sizes;
  Tiles kept;
  std::int64_t place = start;
  std::future<void> writing;
  for (std::int64_t band = first; band < end; band += bands_a_batch(layout)) {
    Tiles tiles = packed_tiles(layout, packing, whole, band, std::min(bands_a_batch(layout), end - band));
    std::int64_t const batch_start = place;
    for (std::string const& tile : tiles) place += sizes.emplace_back(std::ssize(tile));
    if (writing.valid()) writing.get();
    if (file) {
      writing =
          std::async(std::launch::async | std::launch::deferred, put, std::cref(*file), batch_start, std::move(tiles));
    } else {
      std::ranges::move(tiles, std::back_inserter(kept));
    }
    progress.advance(static_cast<double>(band - first) / static_cast<double>(end - first));
  }
  if (writing.valid()) writing.get();
  auto rest = place_tiles(file, path, cannot, place, std::move(kept));

  sizes = joined_on_leader(std::move(sizes));
  if (!file) return rest;
  std::vector<std::int64_t> places_in_order(sizes.size());
  std::vector<std::int64_t> sizes_in_order(sizes.size());
  place = start;
  for (std::int64_t i = 0; i < std::ssize(sizes); place += sizes[i++]) {
    std::int64_t const tile = layout.first_tile(i / layout.tiles_across) + i % layout.tiles_across;
    places_in_order[tile] = place;
    sizes_in_order[tile] = sizes[i];
  }
  index_tiles(*file, image, places_in_order, sizes_in_order);
  file->close();
  return {};
}

double tile_writing_bytes(TileLayout const& layout) {
  Grid const& grid = layout.grid;
  std::int64_t const batch_rows = std::min(grid.rows, bands_a_batch(layout) * layout.height);
  std::int64_t const kept_rows =
      rank_count() > 1 ? 2 * grid.rows / rank_count() + 4 * std::min<std::int64_t>(grid.rows, layout.height) : 0;
  // A batch as values, as tiles, and the batch before, which is being written.
  std::int64_t const rows = 3 * batch_rows + std::min<std::int64_t>(batch_rows, host_threads()) + kept_rows;
  return static_cast<double>(rows * grid.columns + 4 * layout.bands * layout.tiles_across) * sizeof(double);
}

}  // namespace terrain
