#include "commands/route_plan.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "base/ranks.hpp"
#include "commands/steps/totals.hpp"
#include "compute/in_turn/parts.hpp"

namespace terrain {
namespace {

constexpr double gibibyte = 1 << 30;

// The shares of the machine that a run takes unasked. In parts, the rest serves as a cache for the scratch files.
constexpr double share_in_one_piece = 0.8;
constexpr double share_in_parts = 0.5;

double most_to_read(Inputs const& inputs) {
  double bytes = reading_bytes(inputs.main);
  for (auto const* const input : {&inputs.outlets, &inputs.weights}) {
    if (*input) bytes = std::max(bytes, reading_bytes(**input));
  }
  return bytes;
}

RoutePlan in_one_piece(Inputs const& inputs, FlowRule const& rule) {
  Grid const& grid = inputs.main.grid();
  int const height = bytes_per_value(inputs.main);
  int const filling = 2 * height + inputs.conditioning.bytes_per_cell(height);
  int const spreading = rule.spreads() ? height + spread_scratch_per_cell : 0;
  int const accumulating = 1 + std::max(8, accumulation_bytes_per_cell(inputs)) + spreading;  // directions and areas
  int const per_cell = std::max(filling, accumulating) + (inputs.outlets ? 1 : 0);
  // Weights to resample are held whole, beside GDAL's buffers.
  double const resampling =
      inputs.resampling && inputs.weights ? 8 * static_cast<double>(inputs.weights->grid().cells()) + (64 << 20) : 0;
  return {.grid_bytes = static_cast<double>(strip_of(grid.rows).rows * grid.columns) * per_cell + resampling +
                        Kernels::host_bytes(grid, height) + line_bytes(grid) + most_to_read(inputs)};
}

RoutePlan in_parts(Inputs const& inputs, int parts) {
  Grid const& grid = inputs.main.grid();
  int const height = bytes_per_value(inputs.main);
  PartBytes const bytes(grid, parts, height);
  int const stored_per_cell = std::max(2 * height, 1 + 8) + (inputs.outlets ? 1 : 0);
  // Solving, writing and reading each free their memory before the next begins.
  return {parts, std::max({bytes.on_host, line_bytes(grid), most_to_read(inputs)}),
          bytes.put_aside + stored_per_cell * static_cast<double>(grid.cells())};
}

/// The first plan that takes at most `room`, or else the one that takes least.
RoutePlan fewest_within(double room, Inputs const& inputs) {
  int const most = most_parts(inputs.main.grid());
  RoutePlan best = in_parts(inputs, std::max(2, fewest_parts(inputs.main.grid(), bytes_per_value(inputs.main))));
  for (int parts = best.parts + 1; best.grid_bytes > room && parts <= most; parts += 1 + parts / 16)
    best = std::ranges::min(best, in_parts(inputs, parts), {}, &RoutePlan::grid_bytes);
  return best;
}

}  // namespace

RoutePlan plan_route(Arguments const& arguments, Inputs const& inputs) {
  RoutePlan const whole = in_one_piece(inputs, arguments.flow);
  if (rank_count() > 1) return whole;
  double const machine = available_bytes();
  double const taken = resident_bytes() + buffer_bytes();
  auto const room = [&](double share) {
    return arguments.memory ? std::min(*arguments.memory * gibibyte - taken, machine - buffer_bytes())
                            : share * machine - buffer_bytes();
  };
  if (arguments.memory) limit_gdal_cache();
  if (whole.grid_bytes <= room(share_in_one_piece)) return whole;

  std::string const& obstacle = arguments.flag_for_one_piece;
  bool const can_be_cut = obstacle.empty() && most_parts(inputs.main.grid()) > 1;
  RoutePlan const least =
      can_be_cut ? std::ranges::min(whole, fewest_within(room(share_in_parts), inputs), {}, &RoutePlan::grid_bytes)
                 : whole;
  std::string const reason = obstacle.empty() ? "" : text(", as ", obstacle, " does not work in parts");
  if (arguments.memory && least.grid_bytes + taken > *arguments.memory * gibibyte) {
    constexpr double drift = 4 << 20;  // of what is resident, from run to run
    fail("--memory is ", *arguments.memory, " GiB, but ", inputs.subject(), " needs at least --memory ",
         std::ceil(100 * (least.grid_bytes + taken + drift) / gibibyte) / 100, reason);
  }
  if (!obstacle.empty() && least.grid_bytes + buffer_bytes() > machine) {
    fail(inputs.subject(), " needs ", bytes_text(least.grid_bytes + buffer_bytes()), " of memory", reason,
         ", and this process can have ", bytes_text(machine));
  }
  if (least.parts > 1) limit_gdal_cache();
  return least;
}

}  // namespace terrain
