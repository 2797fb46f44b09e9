#include "files/animation.hpp"

#include <algorithm>
#include <fstream>

#include "base/codecs/png.hpp"
#include "base/text.hpp"

namespace terrain {
namespace {

std::size_t number_at(std::string_view bytes, std::size_t first) {
  std::size_t number = 0;
  for (char const byte : bytes.substr(first, 4)) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

struct Png {
  std::string header;
  std::string pixels;  ///< compressed

  explicit Png(std::string const& path) {
    std::string const file = text(std::ifstream(path, std::ios::binary).rdbuf());
    for (std::size_t at = png_signature.size(); at + 12 <= file.size(); at += 12 + number_at(file, at)) {
      if (file.compare(at + 4, 4, "IHDR") == 0) header = file.substr(at + 8, number_at(file, at));
      if (file.compare(at + 4, 4, "IDAT") == 0) pixels += file.substr(at + 8, number_at(file, at));
    }
    if (header.size() < 8 || pixels.empty()) fail("cannot read the picture ", path);
  }
};

}  // namespace

PngSize size_round(std::vector<std::string> const& pictures) {
  PngSize size;
  for (auto const& path : pictures) {
    Png const picture(path);
    size.width = std::max(size.width, static_cast<int>(number_at(picture.header, 0)));
    size.height = std::max(size.height, static_cast<int>(number_at(picture.header, 4)));
  }
  return size;
}

void write_animation(std::string const& path, std::string const& name, std::string const& still,
                     std::vector<std::string> const& frames) {
  Png const cover(still);
  PngFile file(path, name);
  file.add_chunk("IHDR", cover.header);
  file.add_chunk("acTL", big_endian(frames.size()) + big_endian(0));  // it plays for ever
  file.add_chunk("IDAT", cover.pixels);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    Png const frame(frames[i]);
    std::string const corner = big_endian(0) + big_endian(0);
    std::string const delay =
        big_endian(i + 1 < frames.size() ? 2 : 15, 2) + big_endian(10, 2);  // in tenths of a second
    std::string const clears_itself = big_endian(1, 1) + big_endian(0, 1);
    file.add_chunk("fcTL", text(big_endian(2 * i), frame.header.substr(0, 8), corner, delay, clears_itself));
    file.add_chunk("fdAT", big_endian(2 * i + 1) + frame.pixels);
  }
  file.close();
}

}  // namespace terrain
