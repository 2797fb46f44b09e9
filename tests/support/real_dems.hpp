#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "support/catch.hpp"
#include "support/flow_reference.hpp"

namespace thalweg::test {

/// Calls `check(terrain, filled heights)` for each file that export_dems.py wrote into THALWEG_RAW_DEMS, by name.
template <class Check>
void each_real_dem(Check const& check) {
  char const* const folder = std::getenv("THALWEG_RAW_DEMS");
  REQUIRE(folder != nullptr);
  std::vector<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  REQUIRE(!paths.empty());
  std::ranges::sort(paths);
  for (auto const& path : paths) {
    INFO(path);
    std::ifstream file(path, std::ios::binary);
    auto const read = [&](int rows, int columns) {
      Table<float> table(rows, columns);
      file.read(reinterpret_cast<char*>(table.cells.data()), static_cast<std::streamsize>(4 * table.cells.size()));
      REQUIRE(file);
      return table;
    };
    auto const header = read(1, 4).cells;
    Terrain<float> terrain{read(static_cast<int>(header[0]), static_cast<int>(header[1]))};
    terrain.cell_sizes = {{header[2], header[3]}};
    check(terrain, read(terrain.heights.rows, terrain.heights.columns));
  }
}

}  // namespace thalweg::test
