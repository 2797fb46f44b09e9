#include <thalweg/parts/detail/filling.hpp>
#include <thalweg/parts/detail/routing.hpp>

#include "compute/in_turn/turns.hpp"

namespace terrain {
namespace {

namespace flow = thalweg::flow;
using Host = parts::HostOf<Exec>;
constexpr auto mode = thalweg::detail::natural_mode<Exec>;

/// The options of each part, with room for its mask.
template <class Height>
class PartOptions {
 public:
  PartOptions(auto const& turns, Outlets const& outlets)
      : outlets_(outlets), mask_(turns.most_rows(), outlets.mask.columns()) {}

  void load_mask(Strip rows) {
    if (outlets_.mask.size() > 0) mask_.load(outlets_.mask, rows);
  }

  flow::Options<Exec> of(Strip rows, Ground const& ground = {}) {
    auto options = options_on(ground, rows);
    options.nodata = nodata_of<Height>;
    options.nodata_is_wall = outlets_.nodata_is_wall;
    if (outlets_.mask.size() > 0) options.outlets = mask_.view(rows);
    return options;
  }

 private:
  Outlets const& outlets_;
  Bay<std::uint8_t> mask_;
};

template <class Height>
Filled fill(Parts const& plan, Grid const& grid, Raster<Height> const& heights, Outlets const& outlets) {
  using Steps = parts::Filling<Height, mode>;
  Turns<Steps> turns(plan, grid, 2);
  PartOptions<Height> options(turns, outlets);
  auto bay = turns.template bay<Height>();
  turns.each([&](auto const& part) {
    bay.load(heights, part.rows);
    options.load_mask(part.rows);
    part.steps.map_basins(Exec(), part.border, bay.grid(part.rows).read_only(), options.of(part.rows),
                          turns.shelf.workspace);
    turns.shelf.put_aside(part.seat);
  });
  turns.exchange(&Steps::shores);
  auto const answers = turns.solve(parts::RimSpills<Host, Height>{});

  Filled filled{Raster<Height>::stored(grid.rows, grid.columns)};
  turns.each([&](auto const& part) {
    bay.load(heights, part.rows);
    turns.shelf.take_up(part.seat);
    part.steps.admit(Exec(), answers[part.seat]);
    flow::Drainage const drainage = part.steps.write(Exec(), bay.grid(part.rows));
    bay.store(std::get<Raster<Height>>(filled.values), part.rows);
    if (filled.undrained_cells == 0 && drainage.example)
      filled.first_undrained = {part.rows.top + drainage.example->row, drainage.example->column};
    filled.undrained_cells += drainage.undrained_cells;
  });
  return filled;
}

/// Goes down the grid and up again until no part is behind, so that a flood crosses many seams in one sweep.
template <class Steps>
void flood_across_parts(Turns<Steps>& turns, int count) {
  turns.exchange(&Steps::distances);
  for (int visit = 0, calm = 0; calm < 2 * count; visit = (visit + 1) % (2 * count), ++calm) {
    auto const part = turns.turn(visit < count ? visit : 2 * count - 1 - visit);
    if (!part.steps.is_behind()) continue;
    turns.shelf.take_up(part.seat);
    part.steps.flood_on(Exec());
    turns.shelf.put_aside(part.seat);
    turns.tell(part.seat, &Steps::distances);
    calm = -1;
  }
}

template <class Height>
Directions route(Parts const& plan, Grid const& grid, Ground const& ground, Raster<Height> const& filled,
                 Outlets const& outlets) {
  using Steps = parts::Routing<Height, std::int8_t, mode>;
  Turns<Steps> turns(plan, grid, 4);
  PartOptions<Height> options(turns, outlets);
  auto heights = turns.template bay<Height>();
  auto ways = turns.template bay<std::int8_t>();
  auto directions = Directions::stored(grid.rows, grid.columns);
  turns.each([&](auto const& part) {
    heights.load(filled, part.rows);
    part.steps.begin("flow::route", Exec(), part.border, heights.grid(part.rows).read_only(), ways.grid(part.rows),
                     options.of(part.rows, ground), turns.shelf.workspace);
    turns.shelf.put_aside(part.seat);
  });
  auto const with_heights = [&](auto const& step) {
    turns.each([&](auto const& part) {
      heights.load(filled, part.rows);
      options.load_mask(part.rows);
      turns.shelf.take_up(part.seat);
      step(part);
      ways.store(directions, part.rows);
      turns.shelf.put_aside(part.seat);
    });
  };
  turns.exchange(&Steps::heights);
  with_heights([](auto const& part) { part.steps.find_receivers(Exec()); });
  turns.exchange(&Steps::traits);
  with_heights([&](auto const& part) {
    ways.load(directions, part.rows);
    part.steps.flood(Exec());
  });
  flood_across_parts(turns, plan.count);
  turns.each([&](auto const& part) {
    ways.load(directions, part.rows);
    turns.shelf.take_up(part.seat);
    part.steps.direct_flats(Exec());
    ways.store(directions, part.rows);
  });
  return directions;
}

}  // namespace

Filled fill_in_turn(Parts const& plan, Grid const& grid, Values const& heights, Outlets const& outlets) {
  return std::visit([&](auto const& raster) { return fill(plan, grid, raster, outlets); }, heights);
}

Directions route_in_turn(Parts const& plan, Grid const& grid, Ground const& ground, Values const& filled,
                         Outlets const& outlets) {
  return std::visit([&](auto const& raster) { return route(plan, grid, ground, raster, outlets); }, filled);
}

}  // namespace terrain
