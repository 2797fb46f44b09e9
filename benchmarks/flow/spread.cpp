// flow::spread under each rule, on the terrains of bench_flow, which also has the settings. What reaches the outlets
// must be what fell.

#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/route.hpp>
#include <thalweg/flow/spread.hpp>

#include "support/kernel_times.hpp"
#include "terrains.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

double outflow(Raster<std::int8_t> const& directions, Raster<double> const& totals) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "outflow",
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, static_cast<std::int64_t>(totals.size())),
      KOKKOS_LAMBDA(std::int64_t i, double& part) { part += directions.data()[i] < 0 ? totals.data()[i] : 0; }, sum);
  return sum;
}

template <class Rule>
void add_rule(std::string const& name, Terrain const& terrain, Rule rule) {
  add(terrain.name + "/" + name, [=](benchmark::State& state) {
    auto const heights = terrain.make();
    Raster<std::int8_t> const directions("directions", terrain.side, terrain.side);
    Raster<double> const totals("totals", terrain.side, terrain.side);
    flow::Options<Exec> const options{.cell_size = {30, 30}};
    flow::fill(Exec(), heights, heights, options);
    flow::route(Exec(), heights, directions, options);
    Workspace<Exec> workspace;
    auto const spread = [&] { flow::spread(Exec(), rule, heights, directions, totals, options, workspace); };
    measure(state, spread);
    if (setting("THALWEG_KERNELS", 0) != 0) print_kernel_times(spread);
    auto const cells = static_cast<double>(totals.size());
    state.counters["cells"] = per_second(cells);
    state.counters["scratch_a_cell"] = static_cast<double>(workspace.bytes()) / cells;
    if (!(std::abs(outflow(directions, totals) / cells - 1) < 1e-8)) state.SkipWithError("water was lost");
  });
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [] {
    for (Terrain const& terrain : terrains()) {
      add_rule("freeman", terrain, flow::Freeman{});
      add_rule("quinn", terrain, flow::Quinn{});
      add_rule("dinf", terrain, flow::DInfinity{});
    }
  });
}
