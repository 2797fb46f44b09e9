#include "ranks.hpp"

#include <mpi.h>

#include "support/runner.hpp"

namespace thalweg::test {

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

std::string first_of_ranks(std::string const& own) {
  int first = own.empty() ? rank_count() : own_rank();
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == rank_count()) return {};
  std::string text = own;
  auto size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, first, MPI_COMM_WORLD);
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, first, MPI_COMM_WORLD);
  return text;
}

bool is_same_on_all_ranks(std::string const& own) {
  return first_of_ranks(own == first_of_ranks(own) ? "" : "differs").empty();
}

}  // namespace thalweg::test

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  {
    Kokkos::ScopeGuard const kokkos(argc, argv);
    status = thalweg::test::run_catch(argc, argv);
  }
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);  // the others may be waiting for this rank
  MPI_Finalize();
  return status;
}
