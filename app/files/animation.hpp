#pragma once

#include <string>
#include <vector>

namespace terrain {

struct PngSize {
  int width = 0;
  int height = 0;
};

/// The least that holds each of these PNG files.
PngSize size_round(std::vector<std::string> const& pictures);

/// Writes an animated PNG of `frames`, without decoding them. A program that cannot play it shows `still`, which has
/// their `size_round` and may be at `path`. All have one kind of pixel. `name` is what a failure calls the file.
void write_animation(std::string const& path, std::string const& name, std::string const& still,
                     std::vector<std::string> const& frames);

}  // namespace terrain
