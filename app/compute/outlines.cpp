#include "compute/outlines.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace terrain {
namespace {

/// Cells by their number, row by row.
using CellNumbers = std::vector<std::int64_t>;

bool is_hole(Ring const& ring) {
  std::int64_t area = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) area += std::int64_t{ring[i].column} * (ring[i - 1].row - ring[i].row);
  return area < 0;
}

/// Traces one region, given the cells whose west sides lie on its outline. Every ring passes one of those.
class Tracer {
 public:
  Tracer(Sketch<std::int32_t> const& labels, Nesting const& nesting, std::int32_t label, CellNumbers& west_sides)
      : labels_(labels), nesting_(nesting), label_(label), sides_(west_sides) {
    std::erase_if(sides_, [&](std::int64_t number) { return holds(step_from(cell_of(number), 0)); });
    std::ranges::sort(sides_);
    part_of_side_.assign(sides_.size(), untraced);
  }

  Outline trace() {
    Outline outline;
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      if (part_of_side_[side] != untraced) continue;
      std::vector<Ring> rings = walk_from(cell_of(sides_[side]));
      // A walk that gives only holes lies in the part that is just west of its top.
      bool const is_new_part = std::ranges::partition(rings, std::not_fn(is_hole)).begin() != rings.begin();
      if (is_new_part) outline.emplace_back();
      std::int64_t const part = is_new_part ? std::ssize(outline) - 1 : part_of_side_[side - 1];
      std::ranges::move(rings, std::back_inserter(outline[part]));
      for (std::int64_t const passed : passed_)
        part_of_side_[std::ranges::lower_bound(sides_, passed) - sides_.begin()] = part;
    }
    return outline;
  }

 private:
  static constexpr std::int64_t untraced = -1;

  [[nodiscard]] Cell cell_of(std::int64_t number) const {
    return {number / labels_.columns(), number % labels_.columns()};
  }
  [[nodiscard]] bool holds(Cell cell) const { return labels_.holds(cell) && nesting_.is_within(labels_[cell], label_); }

  /// Keeps the region on its left and never passes between diagonal cells. Where it comes back to a corner, what lay
  /// between is a ring of its own.
  std::vector<Ring> walk_from(Cell const start) {
    constexpr int south = 6;
    std::vector<Ring> rings;
    Ring ring;
    std::unordered_map<std::int64_t, std::size_t> pinches;  // the corners with diagonal cells, and their place in ring
    passed_.clear();
    Cell cell = start;  // on the left of the present side
    Cell corner = start;
    int heading = south;
    do {
      if (heading == south) passed_.push_back(cell.row * labels_.columns() + cell.column);
      corner = step_from(corner, heading);
      bool const has_ahead = holds(step_from(cell, heading));
      bool const has_diagonal = holds(step_from(cell, (heading + 1) % 8));
      if (has_ahead) cell = step_from(cell, (heading + (has_diagonal ? 1 : 0)) % 8);
      if (has_ahead && !has_diagonal) continue;
      heading = (heading + (has_ahead ? 2 : 6)) % 8;
      ring.push_back({static_cast<std::int32_t>(corner.row), static_cast<std::int32_t>(corner.column)});
      if (has_ahead || !has_diagonal) continue;
      auto const [pinch, is_new] = pinches.try_emplace(corner.row << 32 | corner.column, ring.size() - 1);
      if (is_new) continue;
      rings.emplace_back(ring.begin() + static_cast<std::ptrdiff_t>(pinch->second), ring.end());
      ring.resize(pinch->second + 1);
    } while (cell != start || heading != south);
    ring.push_back(ring.front());
    rings.push_back(std::move(ring));
    return rings;
  }

  Sketch<std::int32_t> const& labels_;
  Nesting const& nesting_;
  std::int32_t label_;
  CellNumbers& sides_;
  std::vector<std::int64_t> part_of_side_;
  CellNumbers passed_;  // by the last walk
};

}  // namespace

Nesting::Nesting(std::vector<std::int32_t> parents)
    : parents_(std::move(parents)), ranks_(parents_.size()), sizes_(parents_.size(), 1) {
  std::vector<std::int32_t> waiting(parents_.size());
  for (std::int32_t const parent : parents_) ++waiting[parent];
  for (std::int32_t first = 1; first < std::ssize(parents_); ++first) {
    for (std::int32_t label = first; label != 0 && waiting[label] == 0; label = parents_[label]) {
      order_.push_back(label);
      waiting[label] = -1;
      --waiting[parents_[label]];
      sizes_[parents_[label]] += sizes_[label];
    }
  }
  std::vector<std::int32_t> taken(parents_.size(), 1);
  for (std::int32_t const label : std::views::reverse(order_)) {
    std::int32_t const parent = parents_[label];
    ranks_[label] = ranks_[parent] + std::exchange(taken[parent], taken[parent] + sizes_[label]);
  }
}

void trace_outlines(Sketch<std::int32_t> const& labels, Nesting const& nesting,
                    std::function<void(std::int32_t label, Outline const&)> const& use) {
  std::vector<CellNumbers> west_sides(nesting.inner_first().size() + 1);
  labels.each_run([&](Cell first, std::int64_t /*length*/, std::int32_t label) {
    if (label > 0) west_sides[label].push_back(first.row * labels.columns() + first.column);
  });
  for (std::int32_t const label : nesting.inner_first()) {
    CellNumbers sides = std::move(west_sides[label]);
    use(label, Tracer(labels, nesting, label, sides).trace());
    if (std::int32_t const parent = nesting.parent_of(label))
      west_sides[parent].insert(west_sides[parent].end(), sides.begin(), sides.end());
  }
}

}  // namespace terrain
