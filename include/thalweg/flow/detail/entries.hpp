#pragma once

#include <cstdint>

#include "../../bits/scalar.hpp"
#include "../../raster/detail/runs.hpp"
#include "terrain.hpp"

namespace thalweg::flow::detail {

/// Lists `rule.count(row, column)` entries for each cell, in no fixed order, through `rule.write(row, column,
/// entries)`. Without a list it only counts.
template <class Rule, class Entry>
struct ListEntries {
  Rule rule;
  Entry* list;
  std::int64_t* size;
  static constexpr int together = 32;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Run const& run) const {
    int count = 0;
    run.each([&](int row, int column) { count += rule.count(row, column); });
    if (count == 0) return;
    std::int64_t next = Atomics::add(size, std::int64_t{count});
    if (list == nullptr) return;
    for (int first = run.first; first < run.end; first += together) {
      Run const part{run.by_columns, run.line, first, lesser(first + together, run.end)};
      std::uint32_t listed = 0;
      part.each([&](int row, int column) {
        listed |= std::uint32_t{rule.count(row, column) > 0} << (row + column - part.line - first);
      });
      for (; listed != 0; listed &= listed - 1) {
        LocalCell const cell = part.cell(first + bits::trailz(listed));
        rule.write(cell.row, cell.column, list + next);
        next += rule.count(cell.row, cell.column);
      }
    }
  }
};

/// Returns the number of entries. `size` is scratch.
template <class Exec, class T, class Rule, class Entry>
std::int64_t list_entries(Exec const& exec, char const* label, Grid<T> const& model, Rule const& rule, Entry* list,
                          std::int64_t* size) {
  assign(exec, size, 1, std::int64_t{0});
  launch_runs(exec, label, model, ListEntries<Rule, Entry>{rule, list, size});
  return read_back(exec, size);
}

}  // namespace thalweg::flow::detail
