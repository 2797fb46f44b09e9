#pragma once

// Solves the equations of all lines: whole lines side by side on a CPU, and short stretches of them on a GPU.

#include <cstdint>

#include "../../raster/detail/launch.hpp"
#include "creep_rule.hpp"

namespace thalweg::landscape::detail {

// What is rare on a CPU is compiled once.
template <class Real>
[[gnu::noinline]] Equation<Real> equation_at(CellEquations<Real> const& equations, int line, int at) {
  return equations(line, at);
}

template <class Real>
[[gnu::noinline]] Real end_of_ring(CellEquations<Real> const& equations, int line) {
  auto const ring = Stretch<Real>::of(equations.length(), [&](int at) { return equation_at(equations, line, at); });
  return ring.equation(ring).height;
}

/// Each worker takes bundles of lines, which are its vector lanes. The solution may replace the heights.
template <class Real, bool AlongRows, bool Varies>
struct SolveBundles {
  static constexpr int lanes = AlongRows ? 64 / sizeof(Real) : 128;

  CellEquations<Real> given;
  Real* solution;
  Real* scratch;
  int workers;

  [[nodiscard]] static std::int64_t scratch_a_worker(int lines, int length) {
    return 2 * std::int64_t{lesser(lines, int{lanes})} * length;
  }

  [[gnu::flatten]] void operator()(std::int64_t worker) const {
    CellEquations<Real> equations = given;
    equations.along_rows = AlongRows;  // which the compiler then knows
    std::int64_t const bundles = ceil_div(equations.lines(), int{lanes});
    for (std::int64_t bundle = worker * bundles / workers; bundle < (worker + 1) * bundles / workers; ++bundle) {
      auto const first = static_cast<int>(bundle * lanes);
      solve(equations, first, lesser(int{lanes}, equations.lines() - first),
            scratch + worker * scratch_a_worker(equations.lines(), equations.length()));
    }
  }

 private:
  void solve(CellEquations<Real> const& equations, int first, int count, Real* means) const {
    int const last = equations.length() - 1;
    Real* const pulls = means + wide(count) * equations.length();
    Real latest[lanes] = {};
    Real owns[lanes];
    Real ends[lanes];
    auto const each_lane = [&](auto const& body) {
      THALWEG_DETAIL_INDEPENDENT
      THALWEG_DETAIL_ROLLED
      for (int i = 0; i < count; ++i) body(i);
    };
    auto const eliminate = [&](int i, int at, Equation<Real> const& equation) {
      Real const behind = equation.before * owns[i];
      Real const share = 1 / (1 + behind + equation.after);
      means[wide(at) * count + i] = latest[i] = toward(equation.height, latest[i], behind / (1 + behind));
      pulls[wide(at) * count + i] = equation.after * share;
      owns[i] = (1 + behind) * share;
    };

    // A ring is cut at its last cell, which is found first.
    for (int i = 0; i < count; ++i) {
      if (equations.wraps()) latest[i] = ends[i] = end_of_ring(given, first + i);
      owns[i] = 1;
      if (last > 0) eliminate(i, 0, equation_at(given, first + i, 0));
    }
    for (int at = 1; at < last; ++at) {
      each_lane([&](int i) { eliminate(i, at, equations.between(first + i, at - 1, at, at + 1, Varies)); });
    }
    for (int i = 0; i < count; ++i)
      eliminate(i, last, equations.wraps() ? Equation<Real>{ends[i], 0, 0} : equation_at(given, first + i, last));
    for (int at = last; at >= 0; --at) {
      each_lane([&](int i) {
        solution[equations.index(first + i, at)] = latest[i] =
            toward(means[wide(at) * count + i], latest[i], pulls[wide(at) * count + i]);
      });
    }
  }
};

/// The equations of the stretches' last cells: a shorter line of the same kind, which is a ring.
template <class Real>
struct StretchEquations {
  static constexpr bool along_rows = false;
  Stretch<Real>* stretches;  ///< those of all lines, for each place along them in turn
  int line_count;
  int count;

  KOKKOS_FORCEINLINE_FUNCTION int lines() const { return line_count; }
  KOKKOS_FORCEINLINE_FUNCTION int length() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION Stretch<Real>& at(int line, int place) const {
    return stretches[wide(place) * line_count + line];
  }
  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> operator()(int line, int place) const {
    return at(line, place).equation(at(line, place + 1 == count ? 0 : place + 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_plain(int /*first*/, int /*end*/) const { return false; }
  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> plain(int line, int place) const { return (*this)(line, place); }

  /// Once solved, each `last.mean` is the new height.
  KOKKOS_FORCEINLINE_FUNCTION void put(int line, int place, Real height) const { at(line, place).last.mean = height; }
  KOKKOS_FORCEINLINE_FUNCTION Real end(int line, int place) const {
    return count == 1 ? (*this)(line, 0).height : at(line, place < 0 ? count - 1 : place).last.mean;
  }
};

template <class Real>
struct CellsToSolve : CellEquations<Real> {
  Real* solution;  ///< not the heights

  KOKKOS_FORCEINLINE_FUNCTION void put(int line, int at, Real height) const {
    solution[this->index(line, at)] = height;
  }
};

/// A team loads a square of equations, and a thread takes each line's stretch of it: first to reduce it, and then, with
/// both its ends known, to solve it.
template <class Real, class Equations>
struct WorkOnStretches {
  using Tiles = tile_sizes::Creep;
  static constexpr int side = Tiles::tile_rows;
  static constexpr int threads = 128;

  struct Local {
    Real heights[side][side + 1], befores[side][side + 1], afters[side][side + 1];  // by line
  };

  Equations equations;
  StretchEquations<Real> reduced;
  bool solves;

  template <class Crew>
  KOKKOS_FUNCTION void operator()(Crew const& crew, Local& local, std::int64_t index) const {
    // Neighbours in memory go to neighbouring teams, and threads.
    Frame const frame{!equations.along_rows};
    auto const size = frame.turn(equations.lines(), equations.length());
    Tile const tile = Tiles{size.row, size.column}.tile(index);
    auto const corner = frame.turn(tile.top, tile.left);
    auto const extent = frame.turn(tile.rows, tile.columns);
    auto const each_cell = [&](auto const& body) {
      crew.template each_cell<side>(tile.rows, [&](int r, int c) {
        if (auto const [line, at] = frame.turn(r, c); c < tile.columns) body(line, at);
      });
    };
    auto const keep = [&](int line, int at, Equation<Real> const& equation) {
      local.heights[line][at] = equation.height;
      local.befores[line][at] = equation.before;
      local.afters[line][at] = equation.after;
    };
    if (tile.rows == side && tile.columns == side && equations.is_plain(corner.column, corner.column + side)) {
      Equation<Real> held[Crew::share(side * side)];  // all loads start before the first store
      auto const each_own = [&](auto const& body) {
        for (int k = 0; k < Crew::share(side * side); ++k) {
          auto const i = static_cast<unsigned>(crew.rank() + k * crew.size());
          if (i < side * side) body(frame.turn(static_cast<int>(i / side), static_cast<int>(i % side)), held[k]);
        }
      };
      each_own([&](LocalCell at, auto& own) { own = equations.plain(corner.row + at.row, corner.column + at.column); });
      each_own([&](LocalCell at, auto const& own) { keep(at.row, at.column, own); });
    } else {
      each_cell([&](int line, int at) { keep(line, at, equations(corner.row + line, corner.column + at)); });
    }
    crew.sync();
    // Teams give this to different warps, which have different arithmetic units.
    crew.each(threads, [&](int i) {
      int const line = (i + side * static_cast<int>(index % 4)) % threads;
      if (line < extent.row) work_on(local, line, corner.row + line, corner.column / side, extent.column);
    });
    if (!solves) return;
    crew.sync();
    each_cell([&](int line, int at) { equations.put(corner.row + line, corner.column + at, local.heights[line][at]); });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void work_on(Local& local, int own, int line, int place, int length) const {
    Real* const heights = local.heights[own];
    auto const equation = [&](int at) {
      return Equation<Real>{heights[at], local.befores[own][at], local.afters[own][at]};
    };
    if (!solves) {
      reduced.at(line, place) = Stretch<Real>::of(length, equation);
      return;
    }
    Blend<Real> blend{reduced.end(line, place - 1)};
    Real next = heights[length - 1] = reduced.end(line, place);
    THALWEG_UNROLL(4)
    for (int at = 0; at < length - 1; ++at) {
      blend = blend.onward(equation(at));
      blend.start = 0;  // as it is, which the compiler then knows
      heights[at] = blend.mean;
      local.afters[own][at] = blend.next;
    }
    for (int at = length - 2; at >= 0; --at) heights[at] = next = toward(heights[at], next, local.afters[own][at]);
  }
};

/// The stretches that `solve_by_stretches` needs room for.
inline std::int64_t stretches_of(int lines, int length) {
  int const count = ceil_div(length, int{tile_sizes::Creep::tile_rows});
  return wide(lines) * count + (count > 1 ? stretches_of(lines, count) : 0);
}

template <class Real, class Exec, class Equations>
void solve_by_stretches(Exec const& exec, Equations const& equations, Stretch<Real>* room) {
  using Kernel = WorkOnStretches<Real, Equations>;
  StretchEquations<Real> const reduced{room, equations.lines(), ceil_div(equations.length(), int{Kernel::side})};
  std::int64_t const tiles = wide(ceil_div(reduced.lines(), int{Kernel::side})) * reduced.count;
  launch_crews<Mode::team>(exec, "thalweg::landscape::diffuse::reduce", tiles, {}, Kernel{equations, reduced, false});
  if (reduced.count > 1) solve_by_stretches(exec, reduced, room + wide(reduced.lines()) * reduced.count);
  launch_crews<Mode::team>(exec, "thalweg::landscape::diffuse::solve", tiles, {}, Kernel{equations, reduced, true});
}

}  // namespace thalweg::landscape::detail
