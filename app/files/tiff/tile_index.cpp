#include "files/tiff/tile_index.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace terrain {
namespace {

constexpr int tile_offsets_tag = 324;
constexpr int tile_byte_counts_tag = 325;

/// Calls `use(a zero)` of the unsigned type of so many bytes. The file has this machine's byte order.
template <class Use>
auto with_width(std::int64_t bytes, Use const& use) {
  return bytes == 2 ? use(std::uint16_t{}) : bytes == 4 ? use(std::uint32_t{}) : use(std::uint64_t{});
}

class Directory {
 public:
  Directory(BinaryFile const& file, int image)
      : file_(file), is_big_(number_at(2, 2) == 43), word_(is_big_ ? 8 : 4), next_(word_) {
    for (int i = 0; i <= image; ++i) {
      std::int64_t const start = number_at(next_, word_);
      std::int64_t const count_bytes = is_big_ ? 8 : 2;
      first_entry_ = start + count_bytes;
      next_ = first_entry_ + number_at(start, count_bytes) * entry_bytes();
    }
  }

  void set(int tag, std::vector<std::int64_t> const& values) const {
    std::int64_t entry = first_entry_;
    while (entry < next_ && number_at(entry, 2) != tag) entry += entry_bytes();
    if (entry == next_ || number_at(entry + 4, word_) != std::ssize(values))
      fail("GDAL has made a TIFF with other tiles than were asked for");
    std::int64_t const type = number_at(entry + 2, 2);
    std::int64_t const width = type == 3 ? 2 : type == 4 ? 4 : 8;  // SHORT, LONG or LONG8
    std::int64_t const field = entry + 4 + word_;
    with_width(width, [&]<class Number>(Number) {
      std::vector<Number> const numbers(values.begin(), values.end());
      if (!std::ranges::equal(numbers, values,
                              [](Number own, std::int64_t value) { return std::cmp_equal(own, value); }))
        fail("a tile lies beyond what its TIFF can index");
      file_.write(width * std::ssize(values) <= word_ ? field : number_at(field, word_),
                  std::as_bytes(std::span(numbers)));
    });
  }

 private:
  [[nodiscard]] std::int64_t entry_bytes() const { return 4 + 2 * word_; }

  [[nodiscard]] std::int64_t number_at(std::int64_t place, std::int64_t bytes) const {
    return with_width(bytes, [&](auto number) {
      file_.read(place, std::as_writable_bytes(std::span(&number, 1)));
      return static_cast<std::int64_t>(number);
    });
  }

  BinaryFile const& file_;
  bool is_big_;
  std::int64_t word_;  // the bytes of a place in the file
  std::int64_t next_;  // where the place of the next directory stands, after the entries
  std::int64_t first_entry_ = 0;
};

}  // namespace

void index_tiles(BinaryFile const& tiff, int image, std::vector<std::int64_t> const& places,
                 std::vector<std::int64_t> const& sizes) {
  Directory const directory(tiff, image);
  directory.set(tile_offsets_tag, places);
  directory.set(tile_byte_counts_tag, sizes);
}

}  // namespace terrain
