// Fills the ghost cells of a periodic 3-D field by way of the host, where a real program would hand each face to MPI.

#include <exception>
#include <iostream>
#include <thalweg/section.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using thalweg::Slice;

constexpr int n = 30;  // cells 1 to n are the interior; 0 and n + 1 are ghosts

template <class Field>
auto face(Field const& field, int axis, int layer) {
  Slice slices[3] = {{0, n + 2}, {0, n + 2}, {0, n + 2}};
  slices[axis] = {layer, 1};
  return thalweg::section(field, slices[0], slices[1], slices[2]);
}

KOKKOS_INLINE_FUNCTION double periodic_value(int i, int j, int k) { return (i % n * n + j % n) * n + k % n; }

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Exec const exec;
  using Cells = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>;

  // Only the host's interior has values, so only that is sent.
  Kokkos::View<double***, Kokkos::HostSpace> const initial("initial", n + 2, n + 2, n + 2);
  for (int i = 1; i <= n; ++i) {
    for (int j = 1; j <= n; ++j) {
      for (int k = 1; k <= n; ++k) initial(i, j, k) = periodic_value(i, j, k);
    }
  }
  Kokkos::View<double***, Exec> const field("field", n + 2, n + 2, n + 2);
  thalweg::TransferPlan<Exec> plan;
  thalweg::update(exec, field, initial, Slice{1, n}, Slice{1, n}, Slice{1, n}, plan);

  for (int axis = 0; axis < 3; ++axis) {
    auto const shape = face(field, axis, 0);
    Kokkos::View<double***, Kokkos::HostSpace> const message("message", shape.extent(0), shape.extent(1),
                                                             shape.extent(2));
    for (int const layer : {1, n}) {
      thalweg::transfer(exec, message, face(field, axis, layer), plan);
      thalweg::transfer(exec, face(field, axis, layer == 1 ? n + 1 : 0), message, plan);
    }
  }

  int wrong = 0;
  Kokkos::parallel_reduce(
      "check", Cells(exec, {0, 0, 0}, {n + 2, n + 2, n + 2}),
      KOKKOS_LAMBDA(int i, int j, int k, int& count) { count += field(i, j, k) == periodic_value(i, j, k) ? 0 : 1; },
      wrong);
  std::cout << wrong << " wrong cells, " << plan.bytes() << " bytes of staging\n";
  return wrong == 0 ? 0 : 1;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
