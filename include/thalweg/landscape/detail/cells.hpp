#pragma once

// A Model's own fields lie row by row without gaps, so kernels name a cell by one number.

#include <cstdint>

#include "../../flow/detail/device_array.hpp"
#include "../../flow/detail/launch.hpp"

namespace thalweg::landscape::detail {

using namespace flow::detail;

inline constexpr char const* model_call = "landscape::Model";

using CellIndex = std::uint32_t;

template <class T, class Exec>
using Field = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;

template <class T, class Exec>
Field<T, Exec> make_field(Exec const& exec, char const* label, std::size_t rows, std::size_t columns) {
  return allocate<Field<T, Exec>>(exec, label, rows, columns);
}

/// What is added to a cell's number to reach its neighbour, modulo 2^32.
KOKKOS_FORCEINLINE_FUNCTION constexpr CellIndex neighbour_offset(int direction, int columns) {
  return static_cast<CellIndex>(Frame{}.offset(direction, columns));
}

/// A Parameter as kernels see it.
template <class Real>
struct CellValues {
  Real number = 0;
  bool varies = false;
  Grid<Real const> grid{};

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int row, int column) const { return varies ? grid(row, column) : number; }

  KOKKOS_FORCEINLINE_FUNCTION Real operator[](CellIndex cell) const {
    auto const columns = static_cast<CellIndex>(grid.columns);
    return varies ? grid(static_cast<int>(cell / columns), static_cast<int>(cell % columns)) : number;
  }
};

template <class Kernel>
struct RunOfCells {
  static constexpr std::int64_t length = 4096;
  Kernel kernel;
  std::int64_t cells;

  void operator()(std::int64_t run) const {
    Kernel const own = kernel;  // byte stores cannot alias a local copy
    std::int64_t const end = lesser((run + 1) * length, cells);
    THALWEG_DETAIL_INDEPENDENT
    THALWEG_DETAIL_ROLLED
    for (std::int64_t cell = run * length; cell < end; ++cell) own(cell);
  }
};

/// With one byte a thread, a GPU would spend longer starting threads than moving memory.
template <class Kernel>
struct SpacedCells {
  static constexpr int length = 8;
  static constexpr int group = 256;  // neighbouring threads, which take neighbouring cells
  Kernel kernel;
  std::int64_t cells;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    std::int64_t const first = thread / group * (group * length) + thread % group;
    unroll<length>([&](auto i) {
      if (first + i * group < cells) kernel(first + i * group);
    });
  }
};

/// Calls `kernel(cell)` for each cell, on a CPU in loops that vectorise. No call may touch what another writes.
template <class Exec, class Kernel>
void launch_cells(Exec const& exec, char const* label, std::size_t count, Kernel const& kernel) {
  auto const cells = static_cast<std::int64_t>(count);
  if constexpr (runs_on_host<Exec>) {
    launch(exec, label, ceil_div(cells, RunOfCells<Kernel>::length), RunOfCells<Kernel>{kernel, cells});
  } else {
    using Spaced = SpacedCells<Kernel>;
    launch(exec, label, round_up(ceil_div(cells, Spaced::length), Spaced::group), Spaced{kernel, cells});
  }
}

}  // namespace thalweg::landscape::detail
