// From a gauge to its watershed, streams and flood heights, in a V-shaped valley whose answers are known.

#include <cstdint>
#include <iostream>
#include <thalweg/flow.hpp>

namespace flow = thalweg::flow;
using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
using Grid = Kokkos::View<T**, Exec::memory_space>;

struct Higher {
  KOKKOS_FUNCTION float operator()(float a, float b) const { return a > b ? a : b; }
};

template <class T>
T value_at(Grid<T> const& grid, int row, int column) {
  T value{};
  Kokkos::deep_copy(value, Kokkos::subview(grid, row, column));
  return value;
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Exec const exec;
  constexpr int rows = 200;
  constexpr int columns = 101;
  constexpr int river = 50;  // its column
  flow::Options<Exec> const options{.cell_size = {30, 30}};

  // The sides fall 4 m a cell to the river, which falls 1 m a cell to the south.
  Grid<float> const heights("heights", rows, columns);
  Kokkos::parallel_for(
      "valley", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>(exec, {0, 0}, {rows, columns}),
      KOKKOS_LAMBDA(int r, int c) {
        heights(r, c) = static_cast<float>(4 * (c < river ? river - c : c - river) + rows - r);
      });
  Grid<std::int8_t> const directions("directions", rows, columns);
  Grid<std::int32_t> const totals("totals", rows, columns);
  flow::route(exec, heights, directions, options);
  flow::accumulate(exec, directions, totals);

  // The gauge was surveyed two cells from the river.
  Grid<bool> const streams("streams", rows, columns);
  Kokkos::View<flow::Cell*, Exec::memory_space> const gauges("gauges", 1);
  Grid<std::int32_t> const labels("labels", rows, columns);
  Kokkos::deep_copy(Kokkos::subview(gauges, 0), flow::Cell{120, river + 2});
  flow::streams(exec, totals, 100, streams);
  flow::snap_to_stream(exec, streams, gauges, 3, gauges);
  flow::watersheds(exec, directions, gauges, labels);

  // A layer of the library's, and one of our own: the highest ground that drains through each cell.
  Grid<float> const above("above", rows, columns);
  Grid<float> const summits("summits", rows, columns);
  flow::height_above_stream(exec, directions, streams, heights, above);
  flow::combine_downstream(exec, directions, heights, Higher{}, summits);

  std::cout << "The gauge drains " << value_at(totals, 120, river) << " cells, from as high as "
            << value_at(summits, 120, river) << " m.\nTen cells from the river, a flood must rise "
            << value_at(above, 120, river + 10) << " m.\n";
  bool const is_right = value_at(labels, 120, 0) == 1 && value_at(labels, 121, 0) == 0 &&
                        value_at(totals, 120, river) == 121 * columns && value_at(summits, 120, river) == 400 &&
                        value_at(above, 120, river + 10) == 40;
  return is_right ? 0 : 1;
}
