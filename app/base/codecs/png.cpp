#include "base/codecs/png.hpp"

#include <isa-l/crc.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/text.hpp"

namespace terrain {

std::string big_endian(std::size_t number, int bytes) {
  std::string all;
  while (bytes-- > 0) all.push_back(static_cast<char>(number >> (8 * bytes)));
  return all;
}

PngFile::PngFile(std::string const& path, std::string name) : file_(path, std::ios::binary), name_(std::move(name)) {
  file_ << png_signature;
}

void PngFile::add_chunk(char const* type, std::string const& data) {
  std::string const body = type + data;
  file_ << big_endian(data.size()) << body
        << big_endian(crc32_gzip_refl(0, reinterpret_cast<unsigned char const*>(body.data()), body.size()));
}

void PngFile::close() {
  add_chunk("IEND", "");
  file_.close();
  if (!file_) fail("cannot write ", name_, ": ", std::generic_category().message(errno));
}

}  // namespace terrain
