#pragma once

#include "commands/flags/gauges.hpp"
#include "commands/layer_list.hpp"

namespace terrain {

/// Returns --min-area.
inline CLI::Option& add_stream_flags(CLI::App& command, Arguments& arguments) {
  add_dem_or_directions_flags(command, arguments);
  add_number_flag(command, "--theta", arguments.theta, "The concavity of chi and ksn (default: 0.45)", 0, 2);
  auto* const network =
      command.add_option("--hand-from", arguments.network, "Measure HAND from these mapped lines, or this mask");
  command.add_option("--layer", arguments.network_layer, "The layer of --hand-from, if there are several")
      ->type_name("NAME")
      ->needs(network->type_name("FILE")->needs("DEM"));
  command.parse_complete_callback([&arguments] { require_input(arguments); });
  return add_min_area_flag(command, arguments, "The area that a stream drains at its source");
}

inline void add_layer_flags(CLI::App& command, Arguments& arguments) {
  add_stream_flags(command, arguments);
  add_flow_flags(command, arguments, "the wetness index");
  std::vector<std::string> names;
  for (LayerKind const& kind : layer_kinds) names.emplace_back(kind.name);
  add_only_flag(command, arguments, "layers", names);
}

}  // namespace terrain
