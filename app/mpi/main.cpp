#include "commands/program.hpp"

int main(int argc, char** argv) {
  return terrain::run({.name = "thalweg-mpi",
                       .description = "Routes water over an elevation model that the ranks of mpirun share.",
                       .route = terrain::route,
                       .watershed = terrain::watershed,
                       .streams = terrain::streams,
                       .layers = terrain::layers,
                       .spans_ranks = true},
                      argc, argv);
}
