#pragma once

// Groups of flags that subcommands share. CLI11 is slow to compile, so only program.cpp includes this.

#include <CLI/CLI.hpp>
#include <algorithm>

#include "commands/arguments.hpp"
#include "files/directions/directions.hpp"
#include "files/rasters/resample.hpp"
#include "place/seam.hpp"

namespace terrain {

/// CLI11 reads a whole number with a leading zero as octal.
inline std::string as_decimal(std::string number) {
  std::size_t const first = std::min(number.find_first_not_of(" +-"), number.size());
  while (first + 1 < number.size() && number[first] == '0') number.erase(first, 1);
  return number;
}

template <class Whole>
CLI::Option* add_whole_flag(CLI::App& command, std::string const& flag, Whole& number, std::string const& help) {
  return command.add_option(flag, number, help)->transform(as_decimal)->type_name("N");
}

/// A flag that stays unset unless it is given, and is turned off by "=false".
inline void add_switch(CLI::App& command, std::string const& flag, std::optional<bool>& state,
                       std::string const& help) {
  command.add_flag_function(flag, [&state](std::int64_t count) { state = count > 0; }, help);
}

inline void add_input_flags(CLI::App& command, Source& input, std::string const& name, std::string const& help) {
  command.add_option(name, input.paths, help)->required()->type_name("");
  add_whole_flag(command, "--band", input.band, "The band to read, from 1, if there are several");
  command.add_option("--nodata", input.nodata, "The stored value of cells without data, in place of the file's")
      ->type_name("VALUE");
  command.add_option("--crs", input.crs, "The CRS, such as EPSG:4326 or metres, in place of the file's")
      ->type_name("CRS");
  auto const add_verdict = [&](char const* flag, std::vector<double>& values, char const* meaning) {
    command.add_option(flag, values, text("A stored value that ", meaning, ", in any raster; may be repeated"))
        ->allow_extra_args(false)
        ->type_name("VALUE");
  };
  add_verdict("--missing", input.verdicts.missing, "also marks cells without data");
  add_verdict("--real", input.verdicts.real, "is data, though it looks like a mark for none");
}

inline void add_output_flags(CLI::App& command, Arguments& arguments) {
  command.add_option("-o,--output", arguments.destination.folder, "The folder for the results")
      ->required()
      ->type_name("DIR");
  command.add_flag("--overviews", arguments.destination.wants_overviews, "Add overviews to the rasters, for a GIS");
  command.add_flag("--json", arguments.json, "Print the summary as JSON");
}

inline void add_only_flag(CLI::App& command, Arguments& arguments, char const* things,
                          std::vector<std::string> const& names) {
  command.add_option("--only", arguments.only, text("The ", things, " to write, with commas between (default: all)"))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("NAMES");
}

inline void add_outlet_flags(CLI::App& command, Arguments& arguments) {
  command.add_option("--outlets", arguments.outlets, "Flow may end only where this raster is not 0")->type_name("MASK");
  add_switch(command, "--nodata-is-wall", arguments.nodata_is_wall, "Flow may not end beside cells without data");
}

inline void add_weights_flag(CLI::App& command, Arguments& arguments) {
  auto* const weights =
      command.add_option("--weights", arguments.weights, "Accumulate this raster's values in place of cells");
  command.add_option("--resample", arguments.resampling, "Bring --weights that lie on another grid to this one")
      ->transform(CLI::IsMember(resampling_names(), CLI::ignore_case))
      ->needs(weights->type_name("RASTER"))
      ->type_name("HOW");
}

inline void add_wrap_flag(CLI::App& command, Arguments& arguments) {
  command.add_option("--wrap", arguments.wrap, "The edges that join (default: east-west on a grid round the globe)")
      ->transform(CLI::IsMember(wrap_names, CLI::ignore_case))
      ->type_name("EDGES");
}

inline CLI::Option& add_kept_flag(CLI::App& command, Arguments& arguments) {
  return *command.add_option("--kept", arguments.kept, "The share of its total that a cell passes on, from 0 to 1")
              ->type_name("SHARE|RASTER");
}

/// Refuses all but a finite number from `least` to `most`.
inline CLI::Option* add_number_flag(CLI::App& command, std::string const& flag, auto& number, std::string const& help,
                                    double least = 0, double most = std::numeric_limits<double>::max()) {
  return command.add_option(flag, number, help)->type_name("NUMBER")->check([least, most](std::string const& given) {
    auto const value = number_in(given, Comma::is_refused);
    if (value && *value >= least && *value <= most) return std::string();
    return most < std::numeric_limits<double>::max() ? text(given, " is no number from ", least, " to ", most)
                                                     : text(given, " is no number of at least ", least);
  });
}

/// Returns --flow.
inline CLI::Option& add_flow_flags(CLI::App& command, Arguments& arguments, std::string const& results) {
  add_number_flag(command, "--exponent", arguments.flow.exponent, "The exponent of --flow freeman (default: 1.1)", 0,
                  100'000);
  return *command
              .add_option("--flow", arguments.flow.name,
                          "How a cell shares its flow, for " + results + " (default: d8)")
              ->transform(CLI::IsMember({"d8", "freeman", "quinn", "dinf"}, CLI::ignore_case))
              ->type_name("RULE");
}

inline void add_encoding_flag(CLI::App& command, Arguments& arguments, std::string const& help) {
  command.add_option("--encoding", arguments.encoding, help)
      ->transform(CLI::IsMember(encoding_names(), CLI::ignore_case))
      ->type_name("E");
}

inline void add_code_flags(CLI::App& command, Arguments& arguments) {
  add_encoding_flag(command, arguments, "The codes of the directions; needed unless thalweg wrote the file");
  command.add_option("--codes-follow", arguments.codes_follow, "What north means in a file that is not north up")
      ->transform(CLI::IsMember({"compass", "array"}, CLI::ignore_case));
}

inline constexpr char const* conditioning_flags[] = {"--burn", "--sinks", "--keep-depth", "--breach", "--breach-depth"};

/// Those that say which surface is filled, and where its water may end.
inline void add_surface_flags(CLI::App& command, Arguments& arguments) {
  add_input_flags(command, arguments.input, "DEM", "Heights, in any raster that GDAL reads, or in several tiles");
  add_outlet_flags(command, arguments);
  add_wrap_flag(command, arguments);
  ConditioningArguments& own = arguments.conditioning;
  add_number_flag(command, "--breach", own.reach, "Cut a way out of each pit that has one within this reach, or inf", 0,
                  HUGE_VAL)
      ->type_name("METRES");
  add_number_flag(command, "--breach-depth", own.breach_depth, "Cut no deeper than this, in the heights' unit", 0,
                  HUGE_VAL)
      ->type_name("H");
  auto* const lines =
      command.add_option("--burn", own.lines, "Lower the DEM along these culverts or rivers; may be repeated");
  command.add_option("--burn-layer", own.lines_layer, "The layer of --burn, if there are several")
      ->type_name("NAME")
      ->needs(lines->allow_extra_args(false)->type_name("LINES"));
  auto* const sinks =
      command.add_option("--sinks", own.sinks, "Flow also ends at these points or polygons, or in this mask");
  command.add_option("--sinks-layer", own.sinks_layer, "The layer of --sinks, if there are several")
      ->type_name("NAME")
      ->needs(sinks->type_name("FILE"));
}

/// The flags of every subcommand that routes a DEM.
inline void add_dem_flags(CLI::App& command, Arguments& arguments) {
  add_surface_flags(command, arguments);
  add_number_flag(command, "--keep-depth", arguments.conditioning.keep_depth,
                  "Flow also ends in depressions at least this deep")
      ->type_name("H");
  add_weights_flag(command, arguments);
}

/// Those of a subcommand that may take given directions, with or without a DEM.
inline void add_dem_or_directions_flags(CLI::App& command, Arguments& arguments) {
  add_dem_flags(command, arguments);
  command.get_option("DEM")->required(false);
  auto* const directions =
      command.add_option("--directions", arguments.directions, "Follow these directions, and do not route the DEM");
  directions->type_name("FILE")->excludes("--outlets");
  for (char const* const flag : conditioning_flags) directions->excludes(flag);
  command.add_option("--directions-nodata", arguments.directions_nodata, "As --nodata, for --directions")
      ->type_name("VALUE");
  add_code_flags(command, arguments);
  for (char const* const flag : {"--directions-nodata", "--encoding", "--codes-follow"})
    command.get_option(flag)->needs(directions);
}

/// What CLI11 cannot say of one flag alone.
inline void require_input(Arguments const& arguments) {
  if (arguments.input.paths.empty() && !arguments.directions)
    throw CLI::ValidationError("DEM is required, or --directions FILE");
}

/// Also notes a flag that needs the whole grid in one memory.
inline void require_flags_agree(CLI::App const& app, Arguments& arguments, bool spans_ranks) {
  for (CLI::App const* const command : app.get_subcommands()) {
    auto const is_given = [&](char const* flag) {
      CLI::Option const* const option = command->get_option_no_throw(flag);
      return option != nullptr && option->count() > 0;
    };
    if (is_given("--exponent") && arguments.flow.name != "freeman")
      throw CLI::ValidationError("--exponent needs --flow freeman");
    bool const wants_angles = std::ranges::count(arguments.only, "flow_angle") > 0;
    if (wants_angles && command->get_name() == "route" && arguments.flow.name != "dinf")
      throw CLI::ValidationError("--only flow_angle needs --flow dinf");

    std::string& whole = arguments.flag_for_one_piece;
    auto const note = [&](char const* flag) { whole = is_given(flag) ? flag : whole; };
    if (wants_angles) whole = "--only flow_angle";
    if (arguments.flow.spreads()) note("--flow");
    note("--kept");
    std::ranges::for_each(conditioning_flags, note);
    note(spans_ranks ? "--memory" : "--resample");
    if (spans_ranks && !whole.empty()) throw CLI::ValidationError(whole + " does not work across ranks; use thalweg");
  }
}

/// CLI11 takes an empty value, such as a shell's unset variable, for a flag that was not given.
inline void refuse_empty_values(CLI::App& app) {
  for (CLI::App* const command : app.get_subcommands({})) {
    for (CLI::Option* const option : command->get_options()) {
      option->check([](std::string const& value) { return value.empty() ? "the value is empty" : ""; });
    }
  }
}

}  // namespace terrain
