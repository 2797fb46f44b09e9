#include <thalweg/parts/detail/totalling.hpp>

#include "compute/in_turn/turns.hpp"

namespace terrain {
namespace {

namespace kernels = thalweg::flow::detail;
using Host = parts::HostOf<Exec>;

/// Counts are of ones, and sums of what `totals` holds.
template <class Total>
void add_up(Parts const& plan, Grid const& grid, Directions const& directions, Raster<Total>& totals) {
  constexpr char const* call = "flow::accumulate";
  constexpr bool has_weights = std::is_floating_point_v<Total>;
  using Source = std::conditional_t<has_weights, kernels::Weights<Total>, kernels::Ones>;
  using Steps = parts::Totalling<thalweg::detail::natural_mode<Exec>, std::int8_t, Total, kernels::Plus, Source>;
  Turns<Steps> turns(plan, grid, 2);
  auto ways = turns.template bay<std::int8_t>();
  auto values = turns.template bay<Total>();
  auto const load = [&](Strip rows) {
    ways.load(directions, rows);
    if (has_weights) values.load(totals, rows);
  };
  turns.each([&](auto const& part) {
    auto const frame = part.border.frame();
    Source source{};
    if constexpr (has_weights) source.weights = frame(values.grid(part.rows).read_only());
    load(part.rows);
    part.steps.gather(call, Exec(), part.border, frame(ways.grid(part.rows).read_only()), source, {},
                      turns.shelf.workspace);
    turns.shelf.put_aside(part.seat);
  });
  turns.exchange(&Steps::outflows);
  for (int seat = 0; seat < plan.count; ++seat) turns.turn(seat).steps.take_inflows();
  turns.exchange(&Steps::relays);
  auto const answers = turns.solve(parts::RimFlows<Host, Total, kernels::Plus>{{}, call, &turns.partition(), {}});
  turns.each([&](auto const& part) {
    load(part.rows);
    turns.shelf.take_up(part.seat);
    part.steps.admit(Exec(), answers[part.seat]);
    part.steps.write(Exec(), part.border.frame()(values.grid(part.rows)), Total{0});
    values.store(totals, part.rows);
  });
}

}  // namespace

Raster<std::uint32_t> count_in_turn(Parts const& plan, Grid const& grid, Directions const& directions) {
  auto counts = Raster<std::uint32_t>::stored(grid.rows, grid.columns);
  add_up(plan, grid, directions, counts);
  return counts;
}

void sum_in_turn(Parts const& plan, Grid const& grid, Directions const& directions, Raster<double>& weights) {
  add_up(plan, grid, directions, weights);
}

}  // namespace terrain
