#include "commands/gauges/catchments.hpp"

#include <algorithm>

#include "compute/measures.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

/// Lengths that differ only by the order of their sums are equal, so that no rounding chooses the farthest cell.
bool is_longer(double length, double other) { return length > other + 1e-11 * std::abs(other); }

bool is_at_edge(Surrounded<std::int8_t> const& directions, Cell cell, bool nodata_is_wall) {
  return std::ranges::any_of(straight_ways_first, [&](int way) {
    double const other = directions[step_from(cell, way)];
    return is_missing(other) || (other == no_data_direction && !nodata_is_wall);
  });
}

/// Calls `add(catchment, cell, the same in the whole grid)` for each cell of this process and the first gauge on its
/// path.
template <class Add>
void each_own_cell(Catchments& catchments, Add const& add) {
  Labels const& labels = catchments.labels;
  std::int64_t const top = strip_of(whole_of(labels).rows()).top;
  for (Cell cell; cell.row < labels.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < labels.columns(); ++cell.column) {
      if (labels[cell] != 0) add(catchments.all[labels[cell] - 1], cell, Cell{top + cell.row, cell.column});
    }
  }
}

/// Of the gauges in one cell, the first has the cells, and the others are in its `sharers`.
Nesting nest(std::vector<Catchment>& all, Labels const& labels, Directions const& directions) {
  Extent const whole = whole_of(directions);
  std::vector<Cell> cells = outlets_of(all);
  auto const owners = values_at(labels, cells);
  std::ranges::transform(cells, values_at(directions, cells), cells.begin(),
                         [&](Cell cell, int way) { return whole.wrapped(step_from(cell, way)); });
  auto const below = values_at(labels, cells);
  std::vector<std::int32_t> parents(all.size() + 1);
  for (std::size_t i = 0; i < all.size(); ++i) {
    Catchment& catchment = all[i];
    catchment.next_gauge = cells[i] == catchment.outlet ? 0 : below[i];
    catchment.owner = owners[i];
    if (catchment.owner == catchment.gauge.number) {
      parents[catchment.owner] = catchment.next_gauge;
    } else {
      all[catchment.owner - 1].sharers.push_back(catchment.gauge.number);
    }
  }
  return Nesting(std::move(parents));
}

/// Gives each catchment what all processes have found of its own cells.
void pool_surveys(std::vector<Catchment>& all) {
  struct Finding {
    std::size_t index;
    Survey survey;
    double area;
  };
  if (rank_count() == 1) return;
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].whole.cells > 0)
      findings.push_back({i, std::exchange(all[i].whole, {}), std::exchange(all[i].own_area, 0)});
  }
  for (Finding const& finding : joined(std::move(findings))) {
    all[finding.index].whole += finding.survey;
    all[finding.index].own_area += finding.area;
  }
}

void survey_heights(Catchments& catchments, Values const& heights, double metres, Ground const& ground) {
  Raster<float> const slopes = slopes_of(heights, is_missing(metres) ? 1 : metres, ground);
  with_reals(heights, [&](auto const& surface) {
    each_own_cell(catchments, [&](Catchment& catchment, Cell cell, Cell in_whole) {
      double const height = surface[cell];
      if (is_missing(height)) return;
      double const area = ground.shape_of(in_whole).area;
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
  Surrounded const around(directions);
  Point const first = grid.centre_of({});
  each_own_cell(catchments, [&](Catchment& catchment, Cell cell, Cell in_whole) {
    double const area = ground.shape_of(in_whole).area;
    Survey& own = catchment.whole;
    catchment.own_area += area;
    ++own.cells;
    own.touches_edge = own.touches_edge || is_at_edge(around, cell, nodata_is_wall);
    Cell const image = nearest_image(in_whole, catchment.outlet, grid);
    own.sum_of_places.x += area * (first.x + static_cast<double>(image.column) * grid.cell_width());
    own.sum_of_places.y += area * (first.y - static_cast<double>(image.row) * grid.cell_height());
    if (is_longer(lengths[cell], own.length_from_farthest))
      std::tie(own.farthest, own.length_from_farthest) = std::pair(in_whole, lengths[cell]);
  });
  pool_surveys(catchments.all);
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
  auto const below_outlets = values_at(lengths, outlets_of(catchments.all));
  for (Catchment& catchment : catchments.all) {
    catchment.whole = catchments.all[catchment.owner - 1].whole;
    catchment.longest_path = catchment.whole.length_from_farthest - below_outlets[catchment.gauge.number - 1];
  }
}

}  // namespace

Survey& Survey::operator+=(Survey const& more) {
  Survey const& longer = is_longer(more.length_from_farthest, length_from_farthest) ? more : *this;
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
  std::vector<Cell> const outlets = outlets_of(gauges);
  std::vector<double> weights(gauges.size());
  if (inputs.weights) weights = values_at(summed_weights(inputs, routed.directions, report), outlets);
  report.progress().begin("watershed");
  std::vector<Catchment> all;
  all.reserve(gauges.size());
  for (Placed const& placed : gauges) all.emplace_back(Catchment{placed}).weight = weights[placed.gauge.number - 1];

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
