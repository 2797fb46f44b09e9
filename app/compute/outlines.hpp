#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/strips/sketch.hpp"

namespace terrain {

/// So many cells south and east of the grid's north-west corner.
struct Corner {
  std::int32_t row;
  std::int32_t column;
};

/// It has its region on the left, a corner wherever it turns, and ends where it starts.
using Ring = std::vector<Corner>;

/// Valid polygons, each an outer ring and then its holes: cells that touch only at a corner are separate parts, and no
/// ring touches itself.
using Outline = std::vector<std::vector<Ring>>;

/// The labels 1 to `parents.size() - 1` as a forest, in which 0 is no parent.
class Nesting {
 public:
  explicit Nesting(std::vector<std::int32_t> parents);

  /// So many labels, none of them within another.
  static Nesting none(std::int64_t count) { return Nesting(std::vector<std::int32_t>(count + 1)); }

  [[nodiscard]] std::int32_t parent_of(std::int32_t label) const { return parents_[label]; }
  /// Each label comes after all that lie within it.
  [[nodiscard]] std::vector<std::int32_t> const& inner_first() const { return order_; }
  /// A label lies within itself.
  [[nodiscard]] bool is_within(std::int32_t label, std::int32_t outer) const {
    return static_cast<std::uint32_t>(ranks_[label] - ranks_[outer]) < static_cast<std::uint32_t>(sizes_[outer]);
  }

 private:
  std::vector<std::int32_t> parents_;
  std::vector<std::int32_t> order_;
  std::vector<std::int32_t> ranks_;  // the labels within one have the `size` ranks from its own on
  std::vector<std::int32_t> sizes_;
};

/// Calls `use` with the outline of all the cells within each label. After one pass over the raster, the time follows
/// the outlines' length, and not their area.
void trace_outlines(Sketch<std::int32_t> const& labels, Nesting const& nesting,
                    std::function<void(std::int32_t label, Outline const&)> const& use);

}  // namespace terrain
