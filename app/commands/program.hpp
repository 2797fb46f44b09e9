#pragma once

#include "commands/arguments.hpp"

namespace terrain {

using Job = void (*)(Arguments const&, Report&);

/// A command, with the subcommands that it has a job for.
struct Program {
  char const* name;
  char const* description;
  Job route = nullptr;
  Job accumulate = nullptr;
  Job evolve = nullptr;
  Job watershed = nullptr;
  Job streams = nullptr;
  Job layers = nullptr;
  Job lakes = nullptr;
  bool spans_ranks = false;
};

/// The whole of `main`.
int run(Program const& program, int argc, char** argv);

}  // namespace terrain
