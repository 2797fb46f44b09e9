// Breaching, the lakes and runoff on them, beside the fill. It has the terrains and the settings of bench_flow.

#include <thalweg/flow/breach.hpp>
#include <thalweg/flow/burn.hpp>
#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/route.hpp>
#include <thalweg/flow/sinks.hpp>
#include <thalweg/layers/lakes.hpp>

#include "support/kernel_times.hpp"
#include "terrains.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

struct Scene {
  Raster<float> heights;
  Raster<float> result{"result", heights.extent(0), heights.extent(1)};
  Raster<std::int32_t> catchments{"catchments", heights.extent(0), heights.extent(1)};
  Raster<std::int32_t> labels{"labels", heights.extent(0), heights.extent(1)};
  flow::Options<Exec> options{};
  Workspace<Exec> workspace{};

  std::vector<flow::Lake> lakes() { return flow::lakes(Exec(), heights, catchments, labels, options, workspace); }
};

/// `prepare(scene, state)` returns the work to be timed.
template <class Prepare>
void add_case(Terrain const& terrain, std::string const& name, Prepare const& prepare) {
  add(terrain.name + "/" + name, [=](benchmark::State& state) {
    Scene scene{terrain.make()};
    {
      Workspace<Exec> own;
      state.counters["fill_ms"] =
          1e3 * median_seconds([&] { flow::fill(Exec(), scene.heights, scene.result, scene.options, own); }, 3);
    }
    auto const work = prepare(scene, state);
    measure(state, work);
    if (setting("THALWEG_KERNELS", 0) != 0) print_kernel_times(work);
    state.counters["workspace_a_cell"] =
        static_cast<double>(scene.workspace.bytes()) / static_cast<double>(scene.heights.size());
  });
}

/// A line down every sixteenth column.
auto burning(Scene& scene, benchmark::State& /*state*/) {
  std::int64_t const side = scene.heights.extent_int(0);
  Kokkos::View<flow::Cell*, Memory> const vertices("vertices", side / 16 * 2);
  Kokkos::View<std::int64_t*, Memory> const ends("ends", side / 16);
  auto const host_vertices = Kokkos::create_mirror_view(vertices);
  auto const host_ends = Kokkos::create_mirror_view(ends);
  for (std::int64_t i = 0; i < side / 16 * 2; ++i) {
    host_vertices(i) = {i % 2 * (side - 1), i / 2 * 16};
    host_ends(i / 2) = i + 1;
  }
  Kokkos::deep_copy(vertices, host_vertices);
  Kokkos::deep_copy(ends, host_ends);
  return [&scene, vertices, ends] {
    Kokkos::deep_copy(scene.result, scene.heights);
    flow::burn(Exec(), vertices, ends, scene.result, scene.options, scene.workspace);
  };
}

/// Squares of 64 cells a side, on a sixteenth of the grid.
void mark_squares(Raster<std::uint8_t> const& sinks) {
  generate(sinks, KOKKOS_LAMBDA(std::int64_t r, std::int64_t c) { return r % 256 / 64 == 1 && c % 256 / 64 == 1; });
}

auto sinking(Scene& scene, benchmark::State& /*state*/) {
  Raster<std::uint8_t> const sinks("sinks", scene.heights.extent(0), scene.heights.extent(1));
  Raster<std::int8_t> const directions("directions", sinks.extent(0), sinks.extent(1));
  mark_squares(sinks);
  scene.options.sinks = sinks;
  flow::route(Exec(), scene.heights, directions, scene.options);
  return
      [&scene, directions] { flow::end_in_sinks(Exec(), scene.heights, directions, scene.options, scene.workspace); };
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [] {
    for (Terrain const& terrain : terrains()) {
      for (double const reach : {20.0, 100.0}) {
        add_case(terrain, "breach_" + std::to_string(std::lround(reach)), [reach](Scene& scene, benchmark::State&) {
          return [&scene, reach] {
            flow::breach(Exec(), scene.heights, {.reach = reach}, scene.result, scene.options, scene.workspace);
          };
        });
      }
      add_case(terrain, "lakes", [](Scene& scene, benchmark::State& state) {
        state.counters["lakes"] = static_cast<double>(scene.lakes().size());
        return [&scene] { scene.lakes(); };
      });
      add_case(terrain, "settle", [](Scene& scene, benchmark::State&) {
        return [&scene, lakes = scene.lakes()] {
          flow::settle(Exec(), scene.heights, scene.catchments, lakes, 0.1, scene.result, scene.options,
                       scene.workspace);
        };
      });
      add_case(terrain, "burn", burning);
      add_case(terrain, "sinks", sinking);
    }
  });
}
