#pragma once

// Kernels that take a run of a line's cells together, and so share an atomic among them.

#include <cstdint>

#include "../../bits/scalar.hpp"
#include "cells.hpp"

namespace thalweg::detail {

struct Run {
  bool by_columns;
  int line, first, end;

  KOKKOS_FORCEINLINE_FUNCTION LocalCell cell(int along) const {
    return by_columns ? LocalCell{along, line} : LocalCell{line, along};
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(Body const& body) const {
    if (by_columns) {
      for (int row = first; row < end; ++row) body(row, line);
    } else {
      for (int column = first; column < end; ++column) body(line, column);
    }
  }
};

template <class Kernel, class AnyLines>
struct VisitRuns {
  Kernel kernel;
  AnyLines lines;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Kernel const own = kernel;  // stores cannot alias a local copy
    auto const part = lines.item(number);
    own(Run{lines.by_columns, part.line, part.first, part.end});
  }
};

/// Calls `kernel(run)` for runs that cover the cells of `model`.
template <class Exec, class T, class Kernel>
void launch_runs(Exec const& exec, char const* label, Grid<T> const& model, Kernel const& kernel) {
  using AnyLines = Lines<true, runs_on_host<Exec> ? host_run : 16>;
  auto const lines = AnyLines::of(model);
  launch(exec, label, lines.items(), VisitRuns<Kernel, AnyLines>{kernel, lines});
}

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

}  // namespace thalweg::detail
