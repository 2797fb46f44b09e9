#include "commands/gauges/lake_gauges.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "base/strips/borrowing.hpp"
#include "compute/lakes.hpp"

namespace terrain {
namespace {

/// A river that only passes through a filled pool has this share of its catchment all along.
constexpr double share_of_through_river = 0.95;

bool on_any_rank(bool holds) { return sum_on_ranks(int{holds}) > 0; }

/// Some rows that hold the lakes of a process's gauges, whole and with their shores.
struct Window {
  Strip rows;
  Lakes lakes;
};

/// It widens until they fit.
Window window_round(std::vector<Cell> const& gauges, Raster<std::uint8_t> const& is_wet) {
  Extent const whole = whole_of(is_wet);
  Strip const strip = strip_of(whole.rows());
  for (Strip rows = rows_around(gauges, 4, whole);;) {
    Window window{rows, Lakes(window_of(is_wet, rows))};
    if (rows.rows > 0 && rows.rows < whole.rows()) {
      std::vector<Cell> own;
      for (Cell const cell : gauges) {
        if (strip.holds(cell.row)) own.push_back({cell.row - rows.top, cell.column});
      }
      Strip const covered = window.lakes.keep_only(own);
      rows = widened(rows, covered.top == 0 ? rows.rows : 0, covered.end() == rows.rows ? rows.rows : 0, whole);
    }
    if (!on_any_rank(rows != window.rows)) return window;
  }
}

/// Gives the holders of a window's rows the directions that have turned there.
void hand_back(Window const& window, Directions const& turned, Directions& own) {
  struct Turned {
    Cell cell;
    std::int64_t direction;
  };
  if (rank_count() == 1) return;  // the window is its own
  std::int64_t const all_rows = whole_of(own).rows();
  std::vector<std::vector<Turned>> changes(rank_count());
  for (Cell cell; cell.row < turned.rows(); ++cell.row) {
    std::int64_t const row = window.rows.top + cell.row;
    for (cell.column = 0; cell.column < turned.columns(); ++cell.column) {
      if (window.lakes.has_turned(cell))
        changes[holder_of(row, all_rows)].push_back({{row, cell.column}, turned[cell]});
    }
  }
  for (auto const& list : exchanged(std::move(changes))) {
    for (auto const& [cell, direction] : list)
      own(cell.row - strip_of(all_rows).top, cell.column) = static_cast<std::int8_t>(direction);
  }
}

}  // namespace

bool move_to_lake_outlets(std::vector<Placed>& all, Heights const& dem, Routed& routed, double least_area) {
  auto is_wet = with_reals(dem.values, [&]<class Surface>(Surface const& bed) {
    Surface const water = std::get<Surface>(std::exchange(routed.filled, {}));
    return tabulated<std::uint8_t>(routed.directions, [&](Cell cell) { return water[cell] > bed[cell]; });
  });
  std::vector<Cell> wet_cells = outlets_of(all);
  auto const are_wet = values_at(is_wet, wet_cells);
  std::vector<std::size_t> in_lakes;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (are_wet[i] == 0) continue;
    wet_cells[in_lakes.size()] = all[i].outlet;
    in_lakes.push_back(i);
  }
  wet_cells.resize(in_lakes.size());

  // A process settles its lakes for all the gauges in them, so any two that share a lake do the same to it.
  Window window = window_round(wet_cells, std::exchange(is_wet, {}));
  Directions directions = window_of(routed.directions, window.rows);
  Raster<double> const areas = window_of(routed.areas, window.rows);
  std::erase_if(in_lakes, [&](std::size_t i) { return !window.rows.holds(all[i].outlet.row); });
  std::vector<Cell> cells;
  cells.reserve(in_lakes.size());
  for (std::size_t const i : in_lakes) cells.push_back({all[i].outlet.row - window.rows.top, all[i].outlet.column});
  auto const around = window.lakes.around(cells, directions, areas);

  bool has_turned = false;
  std::vector<bool> moves(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (around[i] == nullptr) continue;
    Gauge const& gauge = all[in_lakes[i]].gauge;
    double const area = areas[cells[i]];
    bool const has_its_river = gauge.reported_area > 0 ? mismatch(area, gauge) <= mismatch(around[i]->area, gauge)
                                                       : least_area > 0 && area >= least_area;
    moves[i] = !has_its_river && area < share_of_through_river * around[i]->area;
    if (moves[i]) has_turned |= window.lakes.lead_to_outlet(*around[i], directions);
  }
  hand_back(window, directions, routed.directions);

  struct Move {
    std::size_t gauge;
    Cell to;
  };
  std::vector<Move> own;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (moves[i] || window.lakes.has_turned(cells[i]))
      own.push_back({in_lakes[i], {window.rows.top + around[i]->outlet.row, around[i]->outlet.column}});
  }
  for (Move const& move : joined(std::move(own))) {
    all[move.gauge].outlet = move.to;
    all[move.gauge].is_lake_outlet = true;
  }
  return on_any_rank(has_turned);
}

}  // namespace terrain
