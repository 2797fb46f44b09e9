#pragma once

// Kernels that take a run of a line's cells together, and so share an atomic among them.

#include <cstdint>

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

}  // namespace thalweg::detail
