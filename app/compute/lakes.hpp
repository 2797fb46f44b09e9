#pragma once

#include <deque>
#include <vector>

#include "base/raster.hpp"

namespace terrain {

/// Filled depressions: the cells that the fill has raised, in groups that touch. Each is explored when first asked for.
class Lakes {
 public:
  struct Lake {
    double area = 0;  ///< of all that drains into it
    Cell outlet;      ///< its spill cell if that drains little else, and otherwise its own cell of largest area
  };

  /// Takes a byte a cell.
  explicit Lakes(Raster<std::uint8_t> const& is_wet);

  /// Forgets all lakes but those of `cells`. Returns the rows that those cover.
  Strip keep_only(std::vector<Cell> const& cells);

  /// The lake of each cell, or null. They live as long as this does. Call it once.
  std::vector<Lake const*> around(std::vector<Cell> const& cells, Directions const& directions,
                                  Raster<double> const& areas);

  /// Makes all of a lake flow through its outlet, by the fewest steps. True if that has turned any direction.
  bool lead_to_outlet(Lake const& lake, Directions& directions);
  [[nodiscard]] bool has_turned(Cell cell) const { return marks_[cell] == Mark::turned; }

 private:
  enum class Mark : std::uint8_t { dry, wet, explored, turned };

  template <class Visit>
  void spread(Cell start, Mark from, Mark to, Visit const& visit);

  Raster<Mark> marks_;
  std::deque<Lake> lakes_;
};

}  // namespace terrain
