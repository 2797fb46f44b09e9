#include "commands/steps/catchments.hpp"

#include <algorithm>

#include "compute/measures.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

bool is_at_edge(Directions const& directions, Cell cell, bool nodata_is_wall) {
  for (int way = 0; way < 8; ++way) {
    Cell const other = directions.wrapped(step_from(cell, way));
    if (!directions.holds(other) || (directions[other] == no_data_direction && !nodata_is_wall)) return true;
  }
  return false;
}

/// Calls `add(catchment, cell)` for each cell and the first gauge on its path.
template <class Add>
void each_own_cell(Catchments& catchments, Add const& add) {
  Labels const& labels = catchments.labels;
  for (Cell cell; cell.row < labels.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < labels.columns(); ++cell.column) {
      if (labels[cell] != 0) add(catchments.all[labels[cell] - 1], cell);
    }
  }
}

/// Of the gauges in one cell, the first has the cells, and the others are in its `sharers`.
Nesting nest(std::vector<Catchment>& all, Labels const& labels, Directions const& directions) {
  std::vector<std::int32_t> parents(all.size() + 1);
  for (Catchment& catchment : all) {
    Cell const below = receiver_of(directions, catchment.outlet);
    catchment.next_gauge = below == catchment.outlet ? 0 : labels[below];
    catchment.owner = labels[catchment.outlet];
    if (catchment.owner == catchment.gauge.number) {
      parents[catchment.owner] = catchment.next_gauge;
    } else {
      all[catchment.owner - 1].sharers.push_back(catchment.gauge.number);
    }
  }
  return Nesting(std::move(parents));
}

void survey_heights(Catchments& catchments, Values const& heights, double metres, Ground const& ground) {
  Raster<float> const slopes = slopes_of(heights, is_missing(metres) ? 1 : metres, ground);
  with_reals(heights, [&](auto const& surface) {
    each_own_cell(catchments, [&](Catchment& catchment, Cell cell) {
      double const height = surface[cell];
      if (is_missing(height)) return;
      double const area = ground.shape_of(cell).area;
      Survey& own = catchment.whole;
      own.area_with_heights += area;
      own.sum_of_heights += area * height;
      own.sum_of_slopes += area * (is_missing(metres) ? metres : slopes[cell]);
      own.lowest = std::min(own.lowest, height);
      own.highest = std::max(own.highest, height);
    });
  });
}

void survey_paths(Catchments& catchments, Directions const& directions, Grid const& grid, Ground const& ground,
                  bool nodata_is_wall) {
  Raster<double> const lengths = lengths_to_outlet(directions, ground);
  Point const first = grid.centre_of({});
  each_own_cell(catchments, [&](Catchment& catchment, Cell cell) {
    double const area = ground.shape_of(cell).area;
    Survey& own = catchment.whole;
    catchment.own_area += area;
    ++own.cells;
    own.touches_edge = own.touches_edge || is_at_edge(directions, cell, nodata_is_wall);
    Cell const image = nearest_image(cell, catchment.outlet, grid);
    own.sum_of_places.x += area * (first.x + static_cast<double>(image.column) * grid.cell_width());
    own.sum_of_places.y += area * (first.y - static_cast<double>(image.row) * grid.cell_height());
    if (lengths[cell] > own.length_from_farthest)
      std::tie(own.farthest, own.length_from_farthest) = std::pair(cell, lengths[cell]);
  });
  for (std::int32_t const number : catchments.nesting.inner_first()) {
    Catchment& catchment = catchments.all[number - 1];
    std::int32_t const parent = catchments.nesting.parent_of(number);
    if (parent == 0) continue;
    Catchment& below = catchments.all[parent - 1];
    Point const here = grid.centre_of(catchment.outlet);
    Point const there = grid.centre_of(nearest_image(catchment.outlet, below.outlet, grid));
    below.whole += catchment.whole;
    below.whole.sum_of_places.x += catchment.area * (there.x - here.x);
    below.whole.sum_of_places.y += catchment.area * (there.y - here.y);
  }
  for (Catchment& catchment : catchments.all) {
    catchment.whole = catchments.all[catchment.owner - 1].whole;
    catchment.longest_path = catchment.whole.length_from_farthest - lengths[catchment.outlet];
  }
}

}  // namespace

Survey& Survey::operator+=(Survey const& more) {
  Survey const& longer = more.length_from_farthest > length_from_farthest ? more : *this;
  return *this = {cells + more.cells,
                  touches_edge || more.touches_edge,
                  {sum_of_places.x + more.sum_of_places.x, sum_of_places.y + more.sum_of_places.y},
                  area_with_heights + more.area_with_heights,
                  sum_of_heights + more.sum_of_heights,
                  std::min(lowest, more.lowest),
                  std::max(highest, more.highest),
                  sum_of_slopes + more.sum_of_slopes,
                  longer.farthest,
                  longer.length_from_farthest};
}

Catchments delineate(std::vector<Placed> const& gauges, Routed& routed, Arguments const& arguments,
                     Inputs const& inputs, Ground const& ground, Report& report) {
  std::vector<Cell> outlets(gauges.size());
  std::ranges::transform(gauges, outlets.begin(), &Placed::outlet);
  Raster<double> weights = summed_weights(inputs, routed.directions, report);
  report.progress().begin("watershed");
  std::vector<Catchment> all;
  all.reserve(gauges.size());
  for (Placed const& placed : gauges) {
    all.push_back({placed, routed.areas[placed.outlet]});
    if (inputs.weights) all.back().weight = weights[placed.outlet];
  }
  weights = {};

  Labels labels = label_watersheds(routed.directions, outlets);
  Nesting nesting = nest(all, labels, routed.directions);
  Catchments catchments{std::move(all), std::move(labels), std::move(nesting)};
  if (routed.dem) {
    survey_heights(catchments, std::exchange(routed.dem->values, {}), metres_per_value(inputs, *routed.dem, report),
                   ground);
  }
  survey_paths(catchments, routed.directions, inputs.main.grid(), ground, arguments.nodata_is_wall.value_or(false));

  auto const shares_cell = [&](Catchment const& catchment) { return catchment.owner != catchment.gauge.number; };
  warn_of(catchments.all, report, shares_cell, [&](Catchment const& catchment) {
    return text("shares its cell with gauge ", catchment.owner, ", whose number its watershed has");
  });
  warn_of(
      catchments.all, report, [](Catchment const& catchment) { return catchment.whole.touches_edge; },
      [](Catchment const&) { return "has a watershed that touches the edge of the data, and may go on beyond it"; });
  return catchments;
}

}  // namespace terrain
