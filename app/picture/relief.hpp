#pragma once

#include <optional>

#include "base/heights.hpp"
#include "picture/map.hpp"

namespace terrain {

/// Paints the land, tinted by height and lit from the north-west, with slopes scaled so that plains and
/// mountains both show their form. Cells without data stay blank. The tints suit these heights, or else cover a `span`.
void paint_relief(Map& map, Grid const& grid, Heights const& heights, std::optional<Census> const& span = {});

/// In its place where there are no heights: one colour for all cells with data.
void paint_plain(Map& map, Grid const& grid, Directions const& directions);

/// `light` is as in a Map.
Colour lit_by(Colour colour, float light);

/// Paints as lakes the cells that are higher in `filled` than in `heights`; their beds show through.
void paint_lakes(Map& map, Grid const& grid, Heights const& heights, Values const& filled);

/// Paints the cells that are lower in `cut` than in `heights`, more strongly where they are much lower, and wide enough
/// to show beside a river.
void paint_cuts(Map& map, Grid const& grid, Heights const& heights, Values const& cut);

}  // namespace terrain
