#pragma once

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>

namespace terrain {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

std::string big_endian(std::size_t number, int bytes = 4);

/// The chunks of a PNG file, still or animated.
class PngFile {
 public:
  /// `name` is what a failure calls the file.
  PngFile(std::string const& path, std::string name);

  void add_chunk(char const* type, std::string const& data);
  void close();

 private:
  std::ofstream file_;
  std::string name_;
};

}  // namespace terrain
