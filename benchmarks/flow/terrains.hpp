#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/harness.hpp"

namespace thalweg::bench {

template <class T, class Layout = Kokkos::LayoutRight>
using Raster = Kokkos::View<T**, Layout, Memory>;

/// A number from the environment.
inline int setting(char const* name, int usual) {
  char const* const text = std::getenv(name);
  return text == nullptr ? usual : std::stoi(text);
}

/// A fraction from 0 to 1 that depends on the cell alone.
KOKKOS_INLINE_FUNCTION double noise(std::int64_t row, std::int64_t column) {
  auto bits = static_cast<std::uint64_t>(row << 32 | column) + 0x9E3779B97F4A7C15U;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29U) * 0xBF58476D1CE4E5B9U;
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// Sets each cell to `value(row, column)`.
template <class View, class Value>
void generate(View const& view, Value const& value) {
  auto const columns = static_cast<std::int64_t>(view.extent(1));
  Kokkos::parallel_for(
      "generate", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, static_cast<std::int64_t>(view.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        view(i / columns, i % columns) = static_cast<typename View::value_type>(value(i / columns, i % columns));
      });
}

/// Reads float32 cells, row by row, that follow `skipped` other floats in a file.
inline Raster<float> read_raw(char const* path, std::size_t rows, std::size_t columns, std::streamoff skipped = 0) {
  Raster<float> const grid("raw", rows, columns);
  auto const host = Kokkos::create_mirror_view(grid);
  std::ifstream file(path, std::ios::binary);
  file.seekg(4 * skipped).read(reinterpret_cast<char*>(host.data()), static_cast<std::streamsize>(4 * host.size()));
  if (!file) throw std::runtime_error(std::string("cannot read ") + path);
  Kokkos::deep_copy(grid, host);
  return grid;
}

/// Fills `heights` with copies of `tile`, each the mirror image of its neighbours.
inline void mirror(Raster<float> const& heights, Raster<float> const& tile) {
  generate(
      heights, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) {
        auto const fold = [](std::int64_t i, std::int64_t n) { return i / n % 2 == 0 ? i % n : n - 1 - i % n; };
        return tile(fold(r, tile.extent_int(0)), fold(c, tile.extent_int(1)));
      });
}

/// One river that winds between walls along the odd rows, from its mouth at (1, 0).
inline void serpentine(Raster<float> const& heights, bool sloping) {
  std::int64_t const side = heights.extent_int(0);
  generate(
      heights, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) {
        if (r == 1 && c == 0) return 0.F;
        bool const inside = r > 0 && r < side - 1 && c > 0 && c < side - 1;
        bool const river = inside && (r % 2 == 1 || c == (r % 4 == 2 ? side - 2 : 1));
        // Consecutive floats: no plain slope could give 10^8 cells a height each.
        std::int64_t const along = r % 2 == 0 ? 0 : r % 4 == 1 ? c : side - 1 - c;
        auto const bits = static_cast<std::uint32_t>(0x3F800000 + (sloping ? r / 2 * side + along : 0));
        float height = 0;
        memcpy(&height, &bits, sizeof(height));
        return river ? height : 1e12F;
      });
}

inline void white_noise(Raster<float> const& heights) {
  generate(heights, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) { return noise(r, c); });
}

inline void tilted_plane(Raster<float> const& heights) {
  generate(heights, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) { return -4 * r - c; });
}

/// Whole metres, on a hundredth of the relief.
inline void cut_terraces(Raster<float> const& heights) {
  generate(heights, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) { return static_cast<int>(heights(r, c) / 100); });
}

struct Terrain {
  std::string name;
  int side;
  std::function<void(Raster<float> const&)> shape;

  [[nodiscard]] Raster<float> make() const {
    Raster<float> const heights("heights", side, side);
    shape(heights);
    return heights;
  }
};

/// Those that the environment names, and the hard ones.
inline std::vector<Terrain> terrains() {
  char const* const path = std::getenv("THALWEG_TERRAIN");
  int const given = path == nullptr ? 4096 : static_cast<int>(std::sqrt(std::filesystem::file_size(path) / 4));
  int const side = setting("THALWEG_SIDE", given);
  std::vector<Terrain> all;
  if (path != nullptr) {
    auto const tile = read_raw(path, given, given);
    all.push_back({"given", side, [=](auto const& heights) { mirror(heights, tile); }});
    all.push_back({"terraces", side, [=](auto const& heights) {
                     mirror(heights, tile);
                     cut_terraces(heights);
                   }});
  }
  if (char const* const dem = std::getenv("THALWEG_DEM")) {
    auto const header = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), read_raw(dem, 1, 4));
    auto const tile = read_raw(dem, static_cast<int>(header(0, 0)), static_cast<int>(header(0, 1)), 4);
    all.push_back({"mirrored_dem", side, [=](auto const& heights) { mirror(heights, tile); }});
  }
  all.push_back({"white_noise", side, white_noise});
  all.push_back({"plane", side, tilted_plane});
  all.push_back({"sloping_serpentine", side, [](auto const& heights) { serpentine(heights, true); }});
  all.push_back({"flat_serpentine", side, [](auto const& heights) { serpentine(heights, false); }});
  return all;
}

}  // namespace thalweg::bench
