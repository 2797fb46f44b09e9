// Needs MPI's headers and library, and Thalweg's headers, but no launcher.

#include <mpi.h>

#include <cstdio>
#include <thalweg/mpi.hpp>

int main() {
  int major = 0, minor = 0;
  MPI_Get_version(&major, &minor);
  std::printf("MPI %d.%d\n", major, minor);
}
