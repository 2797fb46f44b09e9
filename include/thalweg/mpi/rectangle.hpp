#pragma once

#include <cstdint>

namespace thalweg::mpi {

/// The size of the whole grid.
struct Shape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  friend bool operator==(Shape const&, Shape const&) = default;
};

/// The cells of the whole grid that one rank holds. With no rows or no columns it is empty, wherever it starts.
struct Rectangle {
  std::int64_t top = 0;
  std::int64_t left = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  [[nodiscard]] bool empty() const { return rows <= 0 || columns <= 0; }

  friend bool operator==(Rectangle const&, Rectangle const&) = default;
};

}  // namespace thalweg::mpi
