#include "compute/snapping.hpp"

#include <algorithm>
#include <thalweg/layers/snap.hpp>

#include "base/strips/borrowing.hpp"
#include "compute/device.hpp"

namespace terrain {

namespace flow = thalweg::flow;

std::vector<Cell> snap_gauges(Raster<double> const& areas, Ground const& ground, std::vector<flow::Gauge> const& gauges,
                              flow::SnapReach const& reach) {
  Raster<double> own_areas = areas.share();
  own_areas.wrap = ground.wrap;
  Extent const whole = whole_of(own_areas);
  std::vector<Cell> cells(gauges.size());
  std::ranges::transform(gauges, cells.begin(), [](flow::Gauge const& gauge) {
    return Cell{static_cast<std::int64_t>(gauge.row), static_cast<std::int64_t>(gauge.column)};
  });
  Strip const strip = strip_of(whole.rows());
  double depth = 0;
  std::vector<std::size_t> own;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!strip.holds(cells[i].row)) continue;
    Metres const size = ground.cell_in_row(cells[i].row);
    depth = std::max(depth, std::min<double>(reach.cells, reach.distance / std::min(size.dx, size.dy) + 1));
    own.push_back(i);
  }
  Strip const window = rows_around(cells, static_cast<std::int64_t>(depth), whole);
  Raster<double> const nearby = window_of(own_areas, window);

  std::vector<flow::Gauge> places;
  places.reserve(own.size());
  for (std::size_t const i : own)
    places.push_back({gauges[i].row - static_cast<double>(window.top), gauges[i].column, gauges[i].area});
  auto options = options_on(ground, window);
  options.wrap = nearby.wrap;
  List<flow::Cell> const snapped("thalweg::command::list", own.size());
  flow::snap_gauges(Exec(), upload(nearby), upload_list(places), reach, snapped, options);

  struct Move {
    std::size_t gauge;
    Cell to;
  };
  std::vector<Move> moves;
  for (flow::Cell const cell : thalweg::detail::download(Exec(), snapped.data(), std::ssize(own)))
    moves.push_back({own[moves.size()], {window.top + cell.row, cell.column}});
  for (Move const& move : joined(std::move(moves))) cells[move.gauge] = move.to;
  return cells;
}

}  // namespace terrain
