#pragma once

#include "commands/flags/shared.hpp"

namespace terrain {

inline void add_evolve_flags(CLI::App& command, Arguments& arguments) {
  EvolveArguments& own = arguments.evolve;
  add_input_flags(command, arguments.input, "--from", "Start from these heights, such as an earlier heights.tif");
  CLI::Option* const from = command.get_option("--from")->required(false)->type_name("DEM");
  for (char const* const flag : {"--band", "--nodata", "--crs"}) command.get_option(flag)->needs(from);
  auto const within = [](std::int64_t least, std::int64_t most) { return CLI::Range(least, most).description(""); };
  constexpr std::int64_t most_steps = 1'000'000'000'000;
  CLI::Option* const size = command.add_option_function<std::int64_t>(
      "--size", [&own](std::int64_t side) { own.rows = own.columns = side; }, "Start from N x N random heights");
  CLI::Option* const rows = add_whole_flag(command, "--rows", own.rows, "Start from so many rows of random heights");
  CLI::Option* const columns = add_whole_flag(command, "--columns", own.columns, "And so many columns");
  size->transform(as_decimal)->type_name("N")->check(within(1, 65535))->excludes(from)->excludes(rows);
  rows->check(within(1, 2'000'000'000))->excludes(from)->needs(columns);
  columns->check(within(1, 2'000'000'000))->needs(rows);
  add_number_flag(command, "--cell-size", own.cell_size, "Of those heights, in metres (default: 1)", 1e-100, 1e100)
      ->expected(1, 2)
      ->type_name("DX [DY]")
      ->excludes(from);
  add_whole_flag(command, "--seed", own.seed, "Of the random heights (default: 1)")->excludes(from);
  add_whole_flag(command, "--steps", own.steps, "The steps to take (default: 121, or with --steady at most 100000)")
      ->type_name("S")
      ->check(within(0, most_steps));
  add_number_flag(command, "--steady", own.steady,
                  "Stop once the heights change, on average, by this share of the uplift")
      ->type_name("SHARE");
  add_whole_flag(command, "--frames", own.frames, "Draw a frame, and keep its heights, every N steps")
      ->check(within(1, most_steps));
  command.parse_complete_callback([&command, &arguments, from] {
    if (from->empty() && !arguments.evolve.rows)
      throw CLI::ValidationError("evolve needs --from DEM or --size N, or --rows and --columns");
    if (command.count("--flow") > 0) arguments.evolve.flow = arguments.flow.name;
    if (command.count("--exponent") > 0) arguments.evolve.exponent = arguments.flow.exponent;
  });

  auto const add_term = [&](char const* flag, std::optional<std::string>& term, char const* help) {
    command.add_option(flag, term, help)->type_name("X|RASTER");
  };
  add_term("--k", own.k, "The erodibility (default: 0.009609)");
  command.add_option("--m", own.m, "The exponent of the drainage area (default: 0.8)")->type_name("X");
  command.add_option("--n", own.n, "The exponent of the slope (default: 2)")->type_name("X");
  add_term("--uplift", own.uplift, "The rate of uplift (default: 0.002)");
  command.add_option("--dt", own.dt, "The length of a step (default: 1000)")->type_name("X");
  add_term("--diffusivity", own.diffusivity, "Of the hillslopes (default: 0)");
  add_term("--deposition", own.deposition,
           "The coefficient G of deposition; unless it is 0, depressions hold lakes (default: 0)");
  add_term("--sediment", own.sediment, "The thickness of sediment at the start (default: an earlier run's, or 0)");
  add_term("--rain", own.rain, "What each cell's area counts for in the drainage area (default: 1)");
  add_flow_flags(command, arguments, "the drainage area");
  add_switch(command, "--through-depressions", own.through_depressions, "Depressions hold lakes, which overflow");
  add_wrap_flag(command, arguments);
  add_outlet_flags(command, arguments);
  command
      .add_option("--fixed", own.fixed,
                  "The fixed sides, such as north,south; the others are walls (default: all that do not wrap)")
      ->type_name("SIDES")
      ->excludes("--outlets");
}

}  // namespace terrain
