// Each rank makes a strip of a valley with a lake in it. All the rain must leave through the last rank's mouth.

#include <cstdint>
#include <cstdio>
#include <thalweg/mpi.hpp>

namespace mpi = thalweg::mpi;

namespace {

constexpr int rows = 300;
constexpr int columns = 201;

bool drains_through_mouth(int rank, int ranks) {
  int const top = rows * rank / ranks;
  int const own_rows = rows * (rank + 1) / ranks - top;
  mpi::Domain const domain(MPI_COMM_WORLD, {rows, columns},
                           {.top = top, .left = 0, .rows = own_rows, .columns = columns});

  Kokkos::DefaultExecutionSpace const exec;
  Kokkos::View<float**> const heights("heights", own_rows, columns);
  Kokkos::parallel_for(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {own_rows, columns}), KOKKOS_LAMBDA(int own_row, int column) {
        int const row = top + own_row;
        int const from_axis = column < 100 ? 100 - column : column - 100;
        bool const lake = row > 80 && row < 220 && from_axis < 20;
        heights(own_row, column) = static_cast<float>(lake ? 0 : rows - row + 2 * from_axis);
      });

  Kokkos::View<std::int8_t**> const directions("directions", own_rows, columns);
  Kokkos::View<std::int32_t**> const cells("cells", own_rows, columns);
  mpi::fill(exec, domain, heights, heights);
  mpi::route(exec, domain, heights, directions);
  mpi::accumulate(exec, domain, directions, cells);
  if (rank < ranks - 1) return true;

  std::int32_t at_mouth = 0;
  Kokkos::deep_copy(at_mouth, Kokkos::subview(cells, own_rows - 1, 100));
  std::printf("%d of %d cells, on %d ranks, drain through the mouth\n", at_mouth, rows * columns, ranks);
  return at_mouth == rows * columns;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  bool const right = drains_through_mouth(rank, ranks);
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
