#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/sharing.hpp"
#include "files/outputs.hpp"
#include "files/rasters/input.hpp"
#include "files/vectors/gauges.hpp"

namespace terrain {

/// The flags that only `evolve` has.
struct EvolveArguments {
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> columns;
  std::vector<double> cell_size{1};  ///< one for both sides, or dx and dy
  std::int64_t seed = 1;
  std::optional<std::int64_t> steps;
  std::optional<std::int64_t> frames;
  std::optional<double> steady;
  std::optional<bool> through_depressions;
  std::optional<double> m;
  std::optional<double> n;
  std::optional<double> dt;
  std::optional<std::string> flow;
  std::optional<double> exponent;
  std::optional<std::string> fixed;  ///< names of sides, with commas between them
  // A number, or the path of a raster.
  std::optional<std::string> k;
  std::optional<std::string> uplift;
  std::optional<std::string> diffusivity;
  std::optional<std::string> deposition;
  std::optional<std::string> rain;
  std::optional<std::string> sediment;
};

/// The flags that say what is done to a DEM before it is filled. Depths are in the heights' unit.
struct ConditioningArguments {
  std::vector<std::string> lines;
  std::optional<std::string> lines_layer;
  std::optional<std::string> sinks;
  std::optional<std::string> sinks_layer;
  std::optional<double> keep_depth;
  std::optional<double> reach;  ///< in metres
  std::optional<double> breach_depth;
};

/// What the command line says. Each subcommand takes the flags that mean something to it.
struct Arguments {
  Source input;
  Destination destination;
  std::optional<std::string> directions;
  std::optional<double> directions_nodata;
  std::optional<std::string> outlets;
  std::optional<std::string> weights;
  std::optional<std::string> resampling;  ///< of the weights
  std::optional<std::string> kept;        ///< a number, or the path of a raster
  std::optional<std::string> runoff;      ///< likewise
  std::optional<std::string> wrap;
  ConditioningArguments conditioning;
  FlowRule flow;
  std::optional<std::string> encoding;
  std::optional<std::string> codes_follow;
  GaugeArguments gauges;
  std::optional<double> min_area;  ///< in km²
  std::optional<std::string> network;
  std::optional<std::string> network_layer;
  double theta = 0.45;
  std::vector<std::string> only;
  std::optional<bool> nodata_is_wall;
  bool json = false;
  std::optional<double> memory;    ///< in GiB
  std::string flag_for_one_piece;  ///< one that was given, and needs the whole grid in memory
  EvolveArguments evolve;
};

// The subcommands, each in the file of its name; `streams` is in that of `layers`.
void route(Arguments const& arguments, Report& report);
void accumulate(Arguments const& arguments, Report& report);
void evolve(Arguments const& arguments, Report& report);
void watershed(Arguments const& arguments, Report& report);
void layers(Arguments const& arguments, Report& report);
void lakes(Arguments const& arguments, Report& report);
void streams(Arguments const& arguments, Report& report);

}  // namespace terrain
