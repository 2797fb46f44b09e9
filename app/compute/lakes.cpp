#include "compute/lakes.hpp"

#include <queue>
#include <set>
#include <unordered_map>

#include "base/backend.hpp"

namespace terrain {

Lakes::Lakes(Raster<std::uint8_t> const& is_wet)
    : marks_(tabulated<Mark>(is_wet, [&](Cell cell) { return is_wet[cell] != 0 ? Mark::wet : Mark::dry; })) {}

/// Calls `visit(cell, the way back)` for each cell marked `from` that can be reached from `start`, the nearest first.
template <class Visit>
void Lakes::spread(Cell start, Mark from, Mark to, Visit const& visit) {
  std::queue<Cell> front;
  for (front.push(start); !front.empty(); front.pop()) {
    for (int const way : straight_ways_first) {
      Cell const next = marks_.wrapped(step_from(front.front(), way));
      if (!marks_.holds(next) || marks_[next] != from) continue;
      marks_[next] = to;
      visit(next, (way + 4) % 8);
      front.push(next);
    }
  }
}

Strip Lakes::keep_only(std::vector<Cell> const& cells) {
  std::int64_t top = marks_.rows();
  std::int64_t end = 0;
  auto const take = [&](Cell cell, int /*way*/ = 0) {
    top = std::min(top, cell.row);
    end = std::max(end, cell.row + 1);
  };
  for (Cell const start : cells) {
    if (marks_[start] != Mark::wet) continue;
    marks_[start] = Mark::explored;
    take(start);
    spread(start, Mark::wet, Mark::explored, take);
  }
  change_each(marks_, [](Mark mark) { return mark == Mark::explored ? Mark::wet : Mark::dry; });
  return {top, end - top};
}

std::vector<Lakes::Lake const*> Lakes::around(std::vector<Cell> const& cells, Directions const& directions,
                                              Raster<double> const& areas) {
  constexpr double little_more = 1.01;
  auto const number_of = [&](Cell cell) { return cell.row * marks_.columns() + cell.column; };
  std::unordered_map<std::int64_t, Lake const*> lake_at;
  std::vector<bool> is_asked(marks_.size());
  for (Cell const cell : cells) is_asked[number_of(cell)] = true;
  std::vector<Lake const*> found;
  for (Cell const start : cells) {
    if (marks_[start] == Mark::wet) {
      Lake& lake = lakes_.emplace_back(Lake{.outlet = start});
      std::set<std::int64_t> exits;
      auto const take = [&](Cell cell, int /*way*/ = 0) {
        if (is_asked[number_of(cell)]) lake_at[number_of(cell)] = &lake;
        if (areas[cell] > areas[lake.outlet]) lake.outlet = cell;
        if (marks_[receiver_of(directions, cell)] != Mark::dry) return;
        exits.insert(number_of(receiver_of(directions, cell)));
        lake.area += areas[cell];
      };
      marks_[start] = Mark::explored;
      take(start);
      spread(start, Mark::wet, Mark::explored, take);
      Cell const spill = receiver_of(directions, lake.outlet);
      if (exits.size() == 1 && areas[spill] <= little_more * lake.area) lake.outlet = spill;
    }
    found.push_back(lake_at[number_of(start)]);
  }
  return found;
}

// No path from the cell of largest area comes back to the lake, so this makes no loop.
bool Lakes::lead_to_outlet(Lake const& lake, Directions& directions) {
  if (marks_[lake.outlet] != Mark::explored) return false;
  marks_[lake.outlet] = Mark::turned;
  spread(lake.outlet, Mark::explored, Mark::turned,
         [&](Cell cell, int way) { directions[cell] = static_cast<std::int8_t>(way); });
  return true;
}

}  // namespace terrain
