#pragma once

// Each lake's area and volume. A cell is added to the smallest lake that covers it, and each lake then to its parent.

#include <cmath>
#include <cstdint>
#include <vector>

#include "merging.hpp"
#include "tallies.hpp"

namespace thalweg::flow::detail {

/// A path up the tree of lakes, from a lake around one pit, for as long as it follows the child with more pits. Its
/// lakes are its steps, and their levels rise. To find the smallest lake over a cell, one climbs a logarithmic number
/// of branches and bisects the last.
struct Branch {
  double top_level = -HUGE_VAL;   ///< of the largest lake that it is a part of
  double last_level = -HUGE_VAL;  ///< of its own last step
  std::int32_t first = 0;         ///< among the steps of all branches
  std::int32_t count = 0;
  std::int32_t next = 0;  ///< the branch that it merges into
};

template <class Height, class Label>
struct MeasureLakes {
  Grid<Height const> heights;
  Grid<Label> catchments;  ///< the numbers of the pits, which become those of their lakes
  Grid<Label> labels;
  AreaUnits units;
  std::int32_t const* of_pit;
  Branch const* branches;
  // Of each step.
  double const* levels;
  std::int32_t const* lakes;
  Pool* pools;
  Pool* drained;  ///< to each branch's pit

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Run const& run) const {
    PoolAdder wet;
    PoolAdder all;
    Label pit = 0;
    std::int32_t leaf = 0;
    double top_level = -HUGE_VAL;
    Span span{};
    run.each([&](int row, int column) {
      if (catchments(row, column) != pit) {
        pit = catchments(row, column);
        leaf = of_pit[pit];
        top_level = branches[leaf].top_level;
        span.floor = HUGE_VAL;
      }
      catchments(row, column) = static_cast<Label>(leaf);
      labels(row, column) = 0;
      if (leaf == 0) return;
      all.add(drained + leaf, units(row));
      auto const height = static_cast<double>(heights(row, column));
      if (!(height < top_level)) return;
      if (!(span.floor <= height && height < span.level)) span = span_of(height, branches + leaf);
      labels(row, column) = static_cast<Label>(lakes[span.step]);
      wet.add(pools + span.step, units(row), span.level - height);
    });
    wet.flush();
    all.flush();
  }

 private:
  /// The heights in one catchment for which a step is the smallest lake above.
  struct Span {
    double floor, level;
    int step;
  };

  KOKKOS_FORCEINLINE_FUNCTION Span span_of(double height, Branch const* branch) const {
    double floor = -HUGE_VAL;
    for (; branch->last_level <= height; branch = branches + branch->next) floor = branch->last_level;
    int step = branch->first;
    for (int count = branch->count; count > 1; count -= count / 2)
      step += (count / 2) & -static_cast<int>(levels[step + count / 2 - 1] <= height);
    return {step > branch->first ? greater(floor, levels[step - 1]) : floor, levels[step], step};
  }
};

struct Branches {
  ByNumber<Branch> all;          ///< by the number of the first lake
  ByNumber<std::int32_t> steps;  ///< of each lake
  std::vector<double> levels;
  std::vector<std::int32_t> lakes;
  std::vector<Pool> pools;

  explicit Branches(Hierarchy const& hierarchy)
      : all(static_cast<std::size_t>(hierarchy.leaves) + 1),
        steps(hierarchy.lakes.size() + 1),
        levels(hierarchy.lakes.size()),
        lakes(levels.size()),
        pools(levels.size()) {
    struct Growth {
      std::int32_t pits = 0, pits_of_larger = 0, branch = 0;
    };
    auto const count = static_cast<std::int32_t>(levels.size());
    auto const lake_at = [&](std::int32_t number) -> Lake const& {
      return hierarchy.lakes[static_cast<std::size_t>(number - 1)];
    };
    ByNumber<Growth> grown(steps.size());
    for (std::int32_t number = 1; number <= count; ++number) {
      Growth& own = grown(number);
      if (number <= hierarchy.leaves) own = {1, 0, number};
      steps(number) = all(own.branch).count++;
      Growth& parent = grown(lake_at(number).parent);
      if (lake_at(number).parent == 0) continue;
      parent.pits += own.pits;
      if (own.pits > parent.pits_of_larger)
        std::tie(parent.pits_of_larger, parent.branch) = std::pair(own.pits, own.branch);
    }
    for (std::int32_t leaf = 2; leaf <= hierarchy.leaves; ++leaf)
      all(leaf).first = all(leaf - 1).first + all(leaf - 1).count;
    for (std::int32_t number = count; number > 0; --number) {
      Lake const& lake = lake_at(number);
      Branch& branch = all(grown(number).branch);
      if (steps(number) == branch.count - 1) {
        branch.next = grown(lake.parent).branch;
        branch.last_level = lake.level;
        branch.top_level = lake.parent == 0 ? lake.level : all(branch.next).top_level;
      }
      auto const step = static_cast<std::size_t>(steps(number) += branch.first);
      levels[step] = lake.level;
      lakes[step] = number;
      pools[step] = Pool::between(lake.depth, lake.level);
    }
  }
};

/// Completes the lakes, and labels the cells.
template <class Exec, class Height, class Label, class Space, class Scratch>
void measure_lakes(Exec const& exec, Grid<Height const> const& heights, Hierarchy& hierarchy,
                   Grid<Label> const& catchments, Grid<Label> const& labels, Options<Space> const& options,
                   Workspace<Scratch>& workspace) {
  Branches branches(hierarchy);
  ByNumber<Pool> drained(branches.all.size());
  AreaUnits units =
      carve(exec, workspace, [&](Arena& arena) { return AreaUnits::take(arena, options.row_cell_sizes.size()); });
  units.set(exec, heights.cells(), options);
  {
    constexpr char const* label = "thalweg::flow::lakes::measure";
    Lent const of_pit(exec, label, hierarchy.of_pit);
    Lent const all(exec, label, branches.all);
    Lent const levels(exec, label, branches.levels);
    Lent const lakes(exec, label, branches.lakes);
    Lent const pools(exec, label, branches.pools);
    Lent const to_pits(exec, label, drained);
    launch_runs(exec, label, labels,
                MeasureLakes<Height, Label>{heights, catchments, labels, units, of_pit.data(), all.data(),
                                            levels.data(), lakes.data(), pools.data(), to_pits.data()});
    pools.bring_back();
    to_pits.bring_back();
  }

  for (std::int32_t number = 1; number <= std::ssize(hierarchy.lakes); ++number) {
    Lake& lake = hierarchy.lakes[static_cast<std::size_t>(number - 1)];
    Pool const& pool = branches.pools[static_cast<std::size_t>(branches.steps(number))];
    lake.depth = lake.level - lake.depth;
    lake.area = fused(static_cast<double>(pool.area), units.unit, lake.area);
    lake.volume += pool.volume_in(units.unit);
    if (number <= hierarchy.leaves) lake.catchment = static_cast<double>(drained(number).area) * units.unit;
    if (lake.parent == 0) continue;
    Lake& parent = hierarchy.lakes[static_cast<std::size_t>(lake.parent - 1)];
    parent.area += lake.area;
    parent.volume += fused(lake.area, parent.level - lake.level, lake.volume);
    parent.catchment += lake.catchment;
  }
}

}  // namespace thalweg::flow::detail
