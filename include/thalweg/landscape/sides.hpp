#pragma once

namespace thalweg::landscape {

/// Some of a grid's sides, as in `{.south = true}`. Row 0 is north.
struct Sides {
  bool north = false;
  bool south = false;
  bool west = false;
  bool east = false;
};

}  // namespace thalweg::landscape
