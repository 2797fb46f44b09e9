#include "commands/program.hpp"

int main(int argc, char** argv) {
  using namespace terrain;
  return run(
      {"thalweg", "Routes water over elevation models.", route, accumulate, evolve, watershed, streams, layers, lakes},
      argc, argv);
}
