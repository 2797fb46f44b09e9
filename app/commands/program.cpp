#include "commands/program.hpp"

#include <cstdio>
#include <thalweg/version.hpp>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "commands/flags/evolve.hpp"
#include "commands/flags/layers.hpp"

namespace terrain {
namespace {

void print_failure(std::string const& message) { std::fprintf(stderr, "thalweg: %s\n", printable(message).c_str()); }

/// Parsing the subcommand sets `chosen` to its job.
void add_subcommands(CLI::App& app, Program const& program, Arguments& arguments, Job& chosen) {
  auto const add = [&](char const* name, Job job, char const* help, auto const& add_flags) {
    if (job == nullptr) return;
    CLI::App& command = *app.add_subcommand(name, help)->callback([&chosen, job] { chosen = job; });
    add_output_flags(command, arguments);
    add_flags(command);
  };

  add("route", program.route, "Fill a DEM, find its D8 directions and accumulation, and draw its rivers",
      [&](CLI::App& command) {
        add_dem_flags(command, arguments);
        add_kept_flag(command, arguments)
            .excludes(&add_flow_flags(command, arguments, "accumulation.tif and area.tif"));
        add_encoding_flag(command, arguments, "The codes of directions.tif (default: esri)");
        add_only_flag(command, arguments, "files",
                      {"filled", "directions", "accumulation", "area", "flow_angle", "rivers"});
        add_number_flag(command, "--memory", arguments.memory, "Take no more memory than this, by working in parts")
            ->type_name("GIB");
      });
  add("accumulate", program.accumulate, "Accumulate flow along given D8 directions", [&](CLI::App& command) {
    add_input_flags(command, arguments.input, "DIRECTIONS", "Direction codes, in any raster that GDAL reads");
    add_weights_flag(command, arguments);
    add_kept_flag(command, arguments);
    add_wrap_flag(command, arguments);
    command.get_option("DIRECTIONS")->expected(1)->allow_extra_args(false);
    add_code_flags(command, arguments);
  });
  add("evolve", program.evolve, "Evolve a landscape by uplift, river incision and diffusion",
      [&](CLI::App& command) { add_evolve_flags(command, arguments); });
  add("watershed", program.watershed, "Find the watersheds of gauges", [&](CLI::App& command) {
    add_dem_or_directions_flags(command, arguments);
    add_gauge_flags(command, arguments);
  });
  add("streams", program.streams, "Find the stream network, its catchments and profiles, and the heights above it",
      [&](CLI::App& command) { add_stream_flags(command, arguments).required(); });
  add("layers", program.layers, "Write slope, wetness, basins, flow lengths, chi, ksn and every other layer",
      [&](CLI::App& command) { add_layer_flags(command, arguments); });
  add("lakes", program.lakes, "Find the depressions, how they nest, and the water that a runoff leaves in them",
      [&](CLI::App& command) {
        add_surface_flags(command, arguments);
        command.add_option("--runoff", arguments.runoff, "The depth of water on each cell, in the heights' unit")
            ->type_name("DEPTH|RASTER");
      });
}

std::string list_of_subcommands(CLI::App& app) {
  std::string list;
  for (CLI::App const* const command : app.get_subcommands({}))
    list += (list.empty() ? "" : ", ") + command->get_name();
  return list;
}

/// `warnings` are those of a job that throws.
int parse_and_run(Program const& program, int argc, char** argv, std::vector<std::string>& warnings) {
  std::string line;
  for (int i = 1; i < argc; ++i) line.append(argv[i]).push_back('\0');
  require_same_on_ranks("the command line", line);

  CLI::App app(program.description, program.name);
  app.set_version_flag("--version",
                       text(THALWEG_VERSION_MAJOR, ".", THALWEG_VERSION_MINOR, ".", THALWEG_VERSION_PATCH));
  app.require_subcommand(0, 1);
  Arguments arguments;
  Job job = nullptr;
  add_subcommands(app, program, arguments, job);
  refuse_empty_values(app);
  try {
    app.parse(argc, argv);
    require_flags_agree(app, arguments, program.spans_ranks);
  } catch (CLI::Success const& request) {
    return is_leader() ? app.exit(request) : 0;
  } catch (CLI::ParseError const& error) {
    bool const is_mistyped = app.get_subcommands().empty() && argc > 1 && argv[1][0] != '-';
    std::string const cause =
        is_mistyped ? text(argv[1], " is no subcommand; choose one of ", list_of_subcommands(app)) : error.what();
    if (is_leader()) print_failure(cause + " (see --help)");
    return 2;
  }
  if (job == nullptr) {
    if (is_leader()) std::fputs(app.help().c_str(), stderr);
    return 2;
  }

  Report report;
  Backend const backend;
  start_gdal();
  try {
    std::ranges::for_each(arguments.input.paths, recover_if_missing);
    recover_if_missing(arguments.directions.value_or(""));
    job(arguments, report);
  } catch (std::bad_alloc const&) {
    fail("there is not enough free memory to read the inputs");
  } catch (...) {
    warnings = report.warnings();
    throw;
  }
  if (is_leader()) report.print(arguments.json);
  return 0;
}

}  // namespace

int run(Program const& program, int argc, char** argv) {
  std::vector<std::string> warnings;
  auto const explain = [&](std::string message) {
    for (auto const& warning : warnings) message += text(" (warning: ", warning, ")");  // one may be the cause
    print_failure(message);
  };
  return run_on_ranks([&] { return parse_and_run(program, argc, argv, warnings); }, explain);
}

}  // namespace terrain
