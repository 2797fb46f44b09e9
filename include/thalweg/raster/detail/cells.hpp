#pragma once

// Kernels that take one cell at a time. They use the caller's rows and columns; a Frame only orders their loops.

#include <cstdint>
#include <type_traits>

#include "launch.hpp"
#include "rim.hpp"

namespace thalweg::detail {

/// A grid, and the cells around it if it is part of a larger one.
template <class T>
struct Bordered : Grid<T const> {
  Halo<T> halo;

  KOKKOS_FUNCTION Bordered(Grid<T const> const& grid, Halo<T> const& around = {}) : Grid<T const>(grid), halo(around) {}
};

/// A rule that looks at neighbours is called with one of these. Away from the grid's edge it needs no bounds checks,
/// and its loop vectorises.
template <bool IsInner>
struct Around : LocalCell {
  /// The value so many rows and columns away, or `beyond` off the grid.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(Grid<T const> const& grid, int down, int across,
                                           std::type_identity_t<T> beyond) const {
    if constexpr (IsInner) {
      return (&grid(row, column))[down * grid.row_stride + across * grid.column_stride];
    } else {
      LocalCell other{row + down, column + across};
      return grid.wrap_onto(other.row, other.column) ? grid(other.row, other.column) : beyond;
    }
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(Bordered<T> const& grid, int down, int across,
                                           std::type_identity_t<T> beyond) const {
    if (!IsInner && grid.halo.values != nullptr && !grid.contains(row + down, column + across))
      return grid.halo.at(row + down, column + across, beyond);
    return (*this)(static_cast<Grid<T const> const&>(grid), down, across, beyond);
  }
};

template <class Rule>
concept LooksAround = !std::is_invocable_v<Rule, int, int>;

/// How a grid's cells are shared out. A line is a row, or a column where that is the faster way through memory.
/// A CPU thread takes a run of a line's cells. A GPU thread takes `Share` that lie far apart, so that its neighbours
/// take the next ones: with one byte a thread, a GPU would spend longer starting threads than moving memory.
template <bool InRuns, int Share>
struct Lines {
  static constexpr int share = Share;
  bool by_columns;
  int count;
  int length;
  int items_a_line = ceil_div(length, share);

  template <class T>
  static Lines of(Grid<T> const& grid) {
    Frame const frame = Frame::suiting(grid);
    return {frame.transposed, frame(grid).rows, frame(grid).columns};
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t items() const { return std::int64_t{count} * items_a_line; }

  /// The item's cells are those of `line` from `first` on, `step` apart, before `end`.
  struct Item {
    int line, first, end, step;
  };

  KOKKOS_FORCEINLINE_FUNCTION Item item(std::int64_t number) const {
    auto const line = static_cast<int>(number / items_a_line);
    auto const place = static_cast<int>(number % items_a_line);
    return InRuns ? Item{line, place * share, lesser(length, (place + 1) * share), 1}
                  : Item{line, place, length, items_a_line};
  }

  KOKKOS_FORCEINLINE_FUNCTION LocalCell cell(int line, int at) const { return Frame{by_columns}.turn(line, at); }

  /// Calls `put(row, column, value(row, column))` for each cell of an item. No call may touch what another writes.
  template <class Value, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void each(Item const& part, Value const& value, Put const& put) const {
    if constexpr (!InRuns) {
      std::remove_cvref_t<decltype(value(0, 0))> values[Share] = {};  // all loads start before the first store
      auto const each_own = [&](auto const& body) {
        unroll<Share>([&](int k) {
          if (part.first + k * part.step < part.end) body(cell(part.line, part.first + k * part.step), values[k]);
        });
      };
      each_own([&](LocalCell at, auto& result) { result = value(at.row, at.column); });
      each_own([&](LocalCell at, auto const& result) { put(at.row, at.column, result); });
    } else if (by_columns) {
      THALWEG_DETAIL_INDEPENDENT
      for (int row = part.first; row < part.end; ++row) put(row, part.line, value(row, part.line));
    } else {
      THALWEG_DETAIL_INDEPENDENT
      for (int column = part.first; column < part.end; ++column) put(part.line, column, value(part.line, column));
    }
  }
};

inline constexpr int host_run = 2048;

template <class Exec, int ShareOnGpu>
using LinesOn = Lines<runs_on_host<Exec>, runs_on_host<Exec> ? host_run : ShareOnGpu>;
template <class Exec, class Rule>
using LinesFor = LinesOn<Exec, LooksAround<Rule> ? 1 : 8>;

template <class Rule, class Result, class AnyLines>
struct MapCells {
  Rule rule;
  Grid<Result> results;
  AnyLines lines;

  [[gnu::flatten]] KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    require_ieee_arithmetic<Rule>();
    MapCells const own = *this;  // byte stores cannot alias a local copy
    auto const put = [&](int row, int column, auto value) { own.results(row, column) = static_cast<Result>(value); };
    auto const part = lines.item(number);
    if constexpr (LooksAround<Rule>) {
      int const end = lesser(part.end, part.first + AnyLines::share);
      bool const is_inner = part.line > 0 && part.line + 1 < lines.count;
      int const inner_first = is_inner ? greater(part.first, 1) : end;
      int const inner_end = greater(inner_first, lesser(end, lines.length - 1));
      own.lines.each(
          {part.line, inner_first, inner_end, 1},
          [&](int row, int column) { return own.rule(Around<true>{{row, column}}); }, put);
      for (int i = part.first; i < end; ++i) {
        if (i == inner_first) i = inner_end;
        if (i == end) break;
        Around<false> const cell{lines.cell(part.line, i)};
        put(cell.row, cell.column, rule(cell));
      }
    } else {
      own.lines.each(part, own.rule, put);
    }
  }
};

/// Sets each result to `rule(row, column)` or `rule(around)`. A rule may read its own cell of the results.
template <class Exec, class Result, class Rule>
void map_cells(Exec const& exec, char const* label, Grid<Result> const& results, Rule const& rule) {
  auto const lines = LinesFor<Exec, Rule>::of(results);
  launch(exec, label, lines.items(), MapCells<Rule, Result, LinesFor<Exec, Rule>>{rule, results, lines});
}

/// A scratch grid with the shape and the edges of `model`, and the same fast axis.
template <class T, class Model>
Grid<T> take_grid(Arena& arena, Grid<Model> const& model) {
  bool const by_columns = Frame::suiting(model).transposed;
  return {arena.take<T>(model.cells()),
          by_columns ? 1 : model.columns,
          by_columns ? model.rows : 1,
          model.rows,
          model.columns,
          model.wrap};
}

/// The same for kernels that roam across its lines: these lie a little further apart where they would otherwise crowd
/// a few of a cache's sets. It takes at most 2% more.
template <class T, class Model>
Grid<T> take_padded_grid(Arena& arena, Grid<Model> const& model) {
  bool const by_columns = Frame::suiting(model).transposed;
  std::int64_t const length = by_columns ? model.rows : model.columns;
  std::int64_t const pitch = length + (length >= 1024 && length % 64 == 0 ? 16 : 0);
  return {arena.take<T>(pitch * (by_columns ? model.columns : model.rows)),
          by_columns ? 1 : pitch,
          by_columns ? pitch : 1,
          model.rows,
          model.columns,
          model.wrap};
}

}  // namespace thalweg::detail
