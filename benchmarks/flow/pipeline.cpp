// Fill, route and accumulate on a given terrain and on hard ones. Each result is checked by the local rules.
//
//   THALWEG_TERRAIN   a square grid of raw float32; the benchmark "given" mirrors it to fill the side
//   THALWEG_DEM       a file from tests/flow/export_dems.py, for the benchmark "mirrored_dem"
//   THALWEG_SIDE      the side of every grid; by default that of THALWEG_TERRAIN
//   THALWEG_KERNELS   1 also prints each kernel's time

#include <cstdint>
#include <functional>
#include <thalweg/flow/accumulate.hpp>
#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/route.hpp>

#include "support/kernel_times.hpp"
#include "terrains.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

struct Pipeline {
  Raster<float> heights;
  Raster<float> filled;
  Raster<std::int8_t> directions;
  Raster<std::uint32_t> totals;
  flow::Options<Exec> options{.cell_size = {30, 30}};
  Workspace<Exec> workspace;
  double seconds[3] = {};

  explicit Pipeline(int side)
      : heights("heights", side, side),
        filled("filled", side, side),
        directions("directions", side, side),
        totals("totals", side, side) {}

  void run() {
    auto const timed = [&](int stage, auto const& call) {
      Kokkos::Timer const timer;
      call();
      Kokkos::fence();
      seconds[stage] += timer.seconds();
    };
    timed(0, [&] { flow::fill(Exec(), heights, filled, options, workspace); });
    timed(1, [&] { flow::route(Exec(), filled, directions, options, workspace); });
    timed(2, [&] { flow::accumulate(Exec(), directions, totals, options, workspace); });
  }
};

/// Adds up `value(row, column)` over the grid, modulo 2^64.
template <class Value>
std::uint64_t sum_cells(std::int64_t side, Value const& value) {
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "sum_cells", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, side * side),
      KOKKOS_LAMBDA(std::int64_t i, std::uint64_t& sum) { sum += value(i / side, i % side); }, total);
  return total;
}

/// No fill lowers a cell, no flow climbs, each total is one more than its donors', and flow ends only on the edge,
/// where the totals add up to the cell count.
bool obeys_local_rules(Raster<float> const& heights, Raster<float> const& filled, Raster<std::int8_t> const& directions,
                       Raster<std::uint32_t> const& totals) {
  std::int64_t const side = heights.extent_int(0);
  auto const breaches = KOKKOS_LAMBDA(std::int64_t r, std::int64_t c)->std::uint64_t {
    std::uint64_t expected = 1;
    bool wrong = filled(r, c) < heights(r, c);
    for (int k = 0; k < 8; ++k) {
      std::int64_t const nr = r + flow::row_step(k);
      std::int64_t const nc = c + flow::column_step(k);
      if (nr < 0 || nr >= side || nc < 0 || nc >= side) continue;
      if (directions(nr, nc) == (k + 4) % 8) expected += totals(nr, nc);
      wrong |= directions(r, c) == k && filled(nr, nc) > filled(r, c);
    }
    wrong |= directions(r, c) < 0 && r % (side - 1) != 0 && c % (side - 1) != 0;
    return wrong || expected != totals(r, c);
  };
  auto const outflow = KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) {
    return directions(r, c) < 0 ? totals(r, c) : 0;
  };
  return sum_cells(side, breaches) == 0 && sum_cells(side, outflow) == heights.size();
}

/// Changes if any result does; the same on every backend.
std::uint64_t fingerprint(Raster<float> const& filled, Raster<std::int8_t> const& directions,
                          Raster<std::uint32_t> const& totals) {
  return sum_cells(
      filled.extent_int(0), KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) {
        std::uint32_t bits = 0;
        memcpy(&bits, &filled(r, c), sizeof(bits));
        auto const results = (std::uint64_t{bits} << 32U) + totals(r, c) * std::uint64_t{16} + (directions(r, c) & 15U);
        return results * (static_cast<std::uint64_t>(noise(r, c) * 0x1p53) | 1U);
      });
}

void add_terrain(std::string const& name, int side, std::function<void(Pipeline&)> const& shape) {
  add(name, [=](benchmark::State& state) {
    Pipeline pipeline(side);
    shape(pipeline);
    pipeline.run();
    if (!obeys_local_rules(pipeline.heights, pipeline.filled, pipeline.directions, pipeline.totals)) {
      return state.SkipWithError("a local rule is broken");
    }
    auto const print = [&] { return fingerprint(pipeline.filled, pipeline.directions, pipeline.totals); };
    std::uint64_t const first = print();
    if (setting("THALWEG_KERNELS", 0) != 0) print_kernel_times([&] { pipeline.run(); });

    std::ranges::fill(pipeline.seconds, 0);
    for ([[maybe_unused]] auto iteration : state) {
      pipeline.run();
      state.PauseTiming();
      if (print() != first) return state.SkipWithError("two runs differ");
      state.ResumeTiming();
    }
    auto const cells = static_cast<double>(pipeline.heights.size());
    int stage = 0;
    for (char const* const counter : {"fill_ms", "route_ms", "accumulate_ms"}) {
      state.counters[counter] = {1e3 * pipeline.seconds[stage++], benchmark::Counter::kAvgIterations};
    }
    state.counters["cells"] = per_second(cells);
    state.counters["scratch_a_cell"] = static_cast<double>(pipeline.workspace.bytes()) / cells;
    state.SetLabel(std::to_string(first));
  });
}

void constant_with_one_outlet(Pipeline& pipeline) {
  Raster<std::uint8_t> const mask("mask", pipeline.heights.extent(0), pipeline.heights.extent(1));
  Kokkos::deep_copy(Kokkos::subview(mask, 0, 0), 1);
  pipeline.options.outlets = mask;
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [] {
    auto const all = terrains();
    for (Terrain const& terrain : all) {
      add_terrain(terrain.name, terrain.side, [=](Pipeline& pipeline) { terrain.shape(pipeline.heights); });
    }
    add_terrain("constant", all.front().side, constant_with_one_outlet);
  });
}
