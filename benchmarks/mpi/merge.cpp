// The merge at the top of the tree, on host threads: two halves of a grid meet along one seam, every cell of which is
// a node. No terrain has more. It needs no MPI.

#include <thalweg/flow/detail/forest/downstream_gather.hpp>
#include <thalweg/parts/detail/rim_flows.hpp>
#include <thalweg/parts/detail/rim_spills.hpp>

#include "flow/terrains.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

using Host = parts::HostOf<Exec>;
using parts::Node;

constexpr std::int64_t seam = 1'000'000;

/// Each basin has a pass to the next on its own side, or to the ocean, and one across the seam.
parts::List<parts::RimPass<float>> passes() {
  parts::List<parts::RimPass<float>> records;
  for (std::int64_t cell = 0; cell < seam; ++cell) {
    auto const level = [cell](int kind) { return static_cast<std::int32_t>(1e9 * noise(kind, cell)); };
    for (int side = 0; side < 2; ++side)
      records.push_back({{side, cell}, cell > 0 ? Node(side, cell - 1) : Node(), level(side)});
    records.push_back({{0, cell}, {1, cell}, level(2)});
  }
  return records;
}

/// Flow of its own crosses at each cell, and half of the crossings lead back over the seam further on.
parts::List<parts::Relay<std::uint64_t>> relays() {
  parts::List<parts::Relay<std::uint64_t>> records;
  for (std::int64_t cell = 0; cell < seam; ++cell) {
    int const side = static_cast<int>(cell % 2);
    records.push_back({Node(), {side, cell}, {1, true}});
    if (noise(3, cell) < 0.5) records.push_back({{side, cell}, {1 - side, cell + 1}});
  }
  return records;
}

template <class Graph, class Records>
void time_merge(benchmark::State& state, Graph const& graph, Records const& records) {
  measure(state, [&] { benchmark::DoNotOptimize(graph.resolve(records, {})); });
  state.counters["records"] = per_second(static_cast<double>(records.size()));
}

}  // namespace

int main(int argc, char** argv) {
  return run(argc, argv, [] {
    add("fill", [](benchmark::State& state) { time_merge(state, parts::RimSpills<Host, float>{}, passes()); });
    add("accumulate", [](benchmark::State& state) {
      time_merge(state, parts::RimFlows<Host, std::uint64_t, flow::detail::Plus>{{}, "merge", nullptr, {}}, relays());
    });
  });
}
