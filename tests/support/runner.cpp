#define CATCH_CONFIG_RUNNER
#include "support/runner.hpp"

#include "support/catch.hpp"

int thalweg::test::run_catch(int argc, char** argv) {
  Catch::Session session;
  session.configData().rngSeed = 1;  // newer Catch2 shuffles the cases, and MPI's ranks must agree on their order
  return session.run(argc, argv);
}
