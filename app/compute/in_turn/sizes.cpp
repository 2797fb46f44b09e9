#include <thalweg/flow/scratch.hpp>

#include "compute/device.hpp"
#include "compute/in_turn/parts.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;

double free_on_device() {
  std::size_t free = std::numeric_limits<std::size_t>::max();
  [[maybe_unused]] std::size_t all = 0;
  if constexpr (!thalweg::detail::runs_on_host<Exec>) {
#if defined(KOKKOS_ENABLE_CUDA)
    cudaMemGetInfo(&free, &all);
#elif defined(KOKKOS_ENABLE_HIP)
    std::ignore = hipMemGetInfo(&free, &all);
#endif
  }
  return static_cast<double>(free);
}

}  // namespace

double flow_scratch_bytes(std::int64_t rows, Grid const& grid, int height_bytes) {
  // Past the kernels' own limit, the size is still what to tell the user first.
  if (rows * grid.columns > flow::detail::max_cells) return 10 * static_cast<double>(rows * grid.columns);
  return static_cast<double>(height_bytes > 4 ? flow::scratch_bytes<double>(Exec(), rows, grid.columns, grid.wrap)
                                              : flow::scratch_bytes<float>(Exec(), rows, grid.columns, grid.wrap));
}

PartBytes::PartBytes(Grid const& grid, int parts, int height_bytes) {
  constexpr double grids_per_cell = 8 + 1;  // heights or sums, and directions or a mask
  constexpr double more_per_cell = 2;       // the other of those, or the paths between crossings
  constexpr double kernels_per_rim_cell = 200;
  constexpr double host_per_rim_cell = 256;  // at the most, which is the fill's graph on white noise
  std::int64_t const rows = (grid.rows + parts - 1) / parts;
  auto const cells = static_cast<double>(rows * grid.columns);
  auto const rim = static_cast<double>(2 * (rows + grid.columns));
  double const workspace =
      flow_scratch_bytes(rows, grid, height_bytes) + more_per_cell * cells + kernels_per_rim_cell * rim;
  for_kernels = grids_per_cell * cells + workspace;
  on_host = parts * host_per_rim_cell * rim + (thalweg::detail::runs_on_host<Exec> ? for_kernels : 0);
  put_aside = parts * workspace;
}

int fewest_parts(Grid const& grid, int height_bytes) {
  double const room = 0.9 * free_on_device();  // the kernels' code takes some when it is first run
  double const whole = (std::max(2 * height_bytes, 8 + 1) + 1) * static_cast<double>(grid.cells());
  if (grid.cells() <= flow::detail::max_cells && whole + flow_scratch_bytes(grid.rows, grid, height_bytes) <= room)
    return 1;
  int parts = 1;
  while (parts < most_parts(grid)) {
    parts = std::min(most_parts(grid), parts + 1 + parts / 16);
    bool const is_within_limit = (grid.rows / parts + 1) * grid.columns <= flow::detail::max_cells;
    if (is_within_limit && PartBytes(grid, parts, height_bytes).for_kernels <= room) break;
  }
  return parts;
}

}  // namespace terrain
