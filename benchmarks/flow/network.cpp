// A kept network beside a serial loop over a kept order, and beside flow::accumulate. It has the settings of
// bench_flow, and a grid is two thirds as high as it is wide: THALWEG_SIDE=600 gives a land model's 400 x 600.

#include <thalweg/flow/accumulate.hpp>
#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/network.hpp>
#include <thalweg/flow/route.hpp>

#include "terrains.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

/// What a land model would write.
struct SerialLoop {
  std::vector<flow::detail::Edge> edges;
  std::vector<double> sources;
  std::vector<double> totals;

  explicit SerialLoop(Raster<std::int8_t> const& directions) : sources(directions.size(), 1) {
    auto const codes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), directions);
    flow::detail::NodeList next(codes.size(), flow::detail::no_node);
    for (std::size_t i = 0; i < next.size(); ++i) {
      std::int8_t const code = codes.data()[i];
      if (code >= 0)
        next[i] = static_cast<std::uint32_t>(i + flow::row_step(code) * codes.extent(1) + flow::column_step(code));
    }
    for (std::uint32_t const node : flow::detail::donors_first(next)) {
      if (next[node] != flow::detail::no_node) edges.push_back({node, next[node]});
    }
  }

  void operator()() {
    totals = sources;
    for (auto const [from, to] : edges) totals[to] += totals[from];
  }
};

void time_network(benchmark::State& state, Terrain const& terrain) {
  constexpr int tracers = 8;
  constexpr int repeats = 21;
  int const rows = 2 * terrain.side / 3;
  Raster<float> const heights = Kokkos::subview(terrain.make(), std::pair(0, rows), Kokkos::ALL);
  Raster<std::int8_t> const directions("directions", rows, terrain.side);
  flow::fill(Exec(), heights, heights);
  flow::route(Exec(), heights, directions);
  Raster<double> const sources("sources", rows, terrain.side);
  Raster<double> const kept("kept", rows, terrain.side);
  Raster<double> const totals("totals", rows, terrain.side);
  Kokkos::View<double***, Kokkos::LayoutRight, Memory> const stack("tracers", tracers, rows, terrain.side);
  Kokkos::deep_copy(sources, 1);
  Kokkos::deep_copy(kept, 0.99);

  Kokkos::Timer const timer;
  flow::Network network(Exec(), directions);
  state.counters["build_ms"] = 1e3 * timer.seconds();
  auto const shares = network.check(Exec(), kept);
  SerialLoop loop(directions);
  Workspace<Exec> workspace;
  auto const note = [&](char const* name, auto const& work) {
    state.counters[name] = 1e3 * median_seconds(work, repeats);
  };
  note("serial_loop_ms", [&] { loop(); });
  note("accumulate_ms",
       [&] { flow::accumulate(Exec(), directions, sources, totals, flow::Options<Exec>{}, workspace); });
  note("losses_ms", [&] { network.accumulate(Exec(), sources, shares, totals); });
  note("8_tracers_ms", [&] { network.accumulate(Exec(), stack, shares, stack); });
  measure(state, [&] { network.accumulate(Exec(), sources, totals); });

  auto const found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), totals);
  if (!std::equal(loop.totals.begin(), loop.totals.end(), found.data())) state.SkipWithError("the totals differ");
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [] {
    for (Terrain const& terrain : terrains())
      add(terrain.name, [=](benchmark::State& state) { time_network(state, terrain); });
  });
}
