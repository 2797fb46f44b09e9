#pragma once

// Hillslope diffusion: a backward Euler step along the rows, then one along the columns. Each makes every height
// a weighted mean of old ones, so at any dt nothing overshoots or rings, as it does with Crank-Nicolson steps.

#include <cstdint>
#include <utility>

#include "../options.hpp"
#include "creep_sweeps.hpp"

namespace thalweg::landscape::detail {

template <class Real, class Exec, Mode M = natural_mode<Exec>>
class Diffusion {
 public:
  Diffusion(Exec const& exec, Options<Real, Exec> const& options, int rows)
      : diffusivity_(OptionAccess::values(options.diffusivity)), wrap_(options.wrap) {
    if (!is_on()) return;
    auto const& sizes = OptionAccess::sizes(options.row_cell_sizes);
    auto const size_of = [&](int row) {
      return sizes.empty() ? options.cell_size : sizes[static_cast<std::size_t>(wrapped(row, rows))];
    };
    auto const scaled = [&](double ratio) { return static_cast<Real>(lesser(options.dt * ratio, 1e30)); };
    QuietArithmetic const quiet;
    couplings_ =
        device_table(exec, "thalweg::landscape::couplings", static_cast<std::size_t>(rows), [&](std::size_t index) {
          auto const row = static_cast<int>(index);
          flow::CellSize const own = size_of(row);
          auto const across = [&](flow::CellSize other) {
            return scaled((own.dx + other.dx) / (own.dy + other.dy) / (own.dx * own.dy));
          };
          return Couplings<Real>{scaled(1 / (own.dx * own.dx)), across(size_of(row - 1)), across(size_of(row + 1))};
        });
  }

  [[nodiscard]] bool is_on() const { return diffusivity_.varies || diffusivity_.number > 0; }

  [[nodiscard]] std::size_t scratch_bytes(Exec const& exec, GridShape shape) const {
    return is_on() ? measure_scratch([&](Arena& arena) { take_scratch(exec, arena, shape); }) : 0;
  }

  void apply(Exec const& exec, Field<std::uint8_t, Exec> const& fixed, Field<Real, Exec> const& heights,
             Workspace<Exec>& workspace) const {
    CellEquations<Real> equations{input_grid_of(heights, wrap_), fixed.data(), diffusivity_, couplings_.data(), true};
    auto const [numbers, stretches] =
        carve(exec, workspace, [&](Arena& arena) { return take_scratch(exec, arena, equations.heights.shape()); });
    if constexpr (M == Mode::solo) {
      sweep<true>(exec, equations, heights.data(), numbers);
      sweep<false>(exec, equations, heights.data(), numbers);
    } else {
      solve_by_stretches(exec, CellsToSolve<Real>{equations, numbers}, stretches);
      equations.heights.data = numbers;
      equations.along_rows = false;
      solve_by_stretches(exec, CellsToSolve<Real>{equations, heights.data()}, stretches);
    }
  }

 private:
  template <bool AlongRows>
  static int workers(Exec const& exec, int lines) {
    return lesser(exec.concurrency(), ceil_div(lines, int{SolveBundles<Real, AlongRows, false>::lanes}));
  }

  static std::pair<Real*, Stretch<Real>*> take_scratch(Exec const& exec, Arena& arena, GridShape shape) {
    auto const [rows, columns] = std::pair(shape.rows, shape.columns);
    if constexpr (M == Mode::solo) {
      return {arena.take<Real>(greater(
                  workers<true>(exec, rows) * SolveBundles<Real, true, false>::scratch_a_worker(rows, columns),
                  workers<false>(exec, columns) * SolveBundles<Real, false, false>::scratch_a_worker(columns, rows))),
              nullptr};
    } else {
      return {arena.take<Real>(wide(rows) * columns),
              arena.take<Stretch<Real>>(greater(stretches_of(rows, columns), stretches_of(columns, rows)))};
    }
  }

  template <bool AlongRows>
  void sweep(Exec const& exec, CellEquations<Real> equations, Real* heights, Real* scratch) const {
    char const* const label = AlongRows ? "thalweg::landscape::diffuse::rows" : "thalweg::landscape::diffuse::columns";
    equations.along_rows = AlongRows;
    int const count = workers<AlongRows>(exec, equations.lines());
    if (diffusivity_.varies) {
      launch(exec, label, count, SolveBundles<Real, AlongRows, true>{equations, heights, scratch, count});
    } else {
      launch(exec, label, count, SolveBundles<Real, AlongRows, false>{equations, heights, scratch, count});
    }
  }

  CellValues<Real> diffusivity_;
  Wrap wrap_;
  DeviceArray<Couplings<Real>, Exec> couplings_;
};

}  // namespace thalweg::landscape::detail
