#pragma once

// Grids whose edges join.

#include <optional>
#include <string>
#include <vector>

#include "place/grid.hpp"

namespace terrain {

/// As --wrap spells them, in the order of Wrap.
inline std::vector<std::string> const wrap_names{"none", "east-west", "north-south", "both"};

/// The edges that `name` gives, or without one east to west if the grid goes round the globe. Fails if such a grid,
/// which messages call `subject`, repeats a column.
Wrap wrap_of(Grid const& grid, std::optional<std::string> const& name, std::string const& subject);

/// `cell`, moved by whole turns round the edges that wrap to where it is nearest to `other`.
Cell nearest_image(Cell cell, Cell other, Grid const& grid);

/// A point, moved by whole turns onto the grid.
Point wrapped_onto(Point point, Grid const& grid);

}  // namespace terrain
