// All-pairs shortest paths by repeated squaring. Under min-plus, the square of a matrix of shortest paths of at most
// s edges holds those of at most 2 s edges.

#include <cstdio>
#include <cstdlib>
#include <thalweg/gemm.hpp>
#include <utility>

using Exec = Kokkos::DefaultExecutionSpace;
using Distances = Kokkos::View<float**, Exec>;
using thalweg::MinPlus;

/// `edges` holds each edge's length, infinity where there is none, and 0 on the diagonal. It is overwritten.
Distances shortest_paths(Distances edges) {
  Distances squared("squared", edges.extent(0), edges.extent(0));
  thalweg::Workspace<Exec> workspace;
  for (std::size_t reach = 1; reach + 1 < edges.extent(0); reach *= 2) {
    thalweg::gemm(Exec(), MinPlus::one<float>(), edges, edges, MinPlus::zero<float>(), squared,
                  thalweg::GemmOptions{.semiring = MinPlus{}}, workspace);
    std::swap(edges, squared);
  }
  Exec().fence();
  return edges;
}

// A town of side x side crossings, whose blocks are 80 m by 270 m.
constexpr int side = 20;
constexpr int crossings = side * side;

int blocks_across(int from, int to) { return std::abs(from % side - to % side); }
int blocks_along(int from, int to) { return std::abs(from / side - to / side); }
float metres(int from, int to) {
  return static_cast<float>(80 * blocks_across(from, to) + 270 * blocks_along(from, to));
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Distances const streets("streets", crossings, crossings);
  auto const host = Kokkos::create_mirror(streets);
  for (int from = 0; from < crossings; ++from) {
    for (int to = 0; to < crossings; ++to) {
      host(from, to) =
          blocks_across(from, to) + blocks_along(from, to) <= 1 ? metres(from, to) : MinPlus::zero<float>();
    }
  }
  Kokkos::deep_copy(streets, host);

  Kokkos::deep_copy(host, shortest_paths(streets));

  int wrong = 0;
  for (int from = 0; from < crossings; ++from) {
    for (int to = 0; to < crossings; ++to) wrong += host(from, to) != metres(from, to);
  }
  std::printf("corner to corner is %.0f m; %d distances differ from the taxicab's\n", host(0, crossings - 1), wrong);
  return wrong == 0 ? 0 : 1;
}
