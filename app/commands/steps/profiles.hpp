#pragma once

// The main rivers, cell by cell, on the leader. Each layer adds its values as it passes.

#include "commands/steps/links.hpp"

namespace terrain {

struct Station {
  Cell cell;
  double area = 0;
  double height = missing<double>;  ///< in stored values
  double length_to_outlet = 0;
  double chi = 0;
  double steepness = missing<double>;
};

/// From its source to its outlet, or to its last cell before a larger river.
using River = std::vector<Station>;

/// The few with the largest areas. At each confluence, a river goes on up the branch that drains more.
std::vector<River> main_rivers(std::vector<Link> const& links, Sketch<std::int8_t> const& courses);

template <class Real>
void note_stations(std::vector<River>& rivers, double Station::* member, Raster<Real> const& layer) {
  std::vector<Cell> cells;
  for (River const& river : rivers) std::ranges::transform(river, std::back_inserter(cells), &Station::cell);
  std::vector<Real> const values = values_at(layer, cells);
  auto value = values.begin();
  for (River& river : rivers) {
    for (Station& station : river) station.*member = *value++;
  }
}

/// Stages profiles.csv, and profiles.png with the long profile and the chi plot.
void write_profiles(Outputs const& outputs, std::vector<River> const& rivers, Heights const& dem, double theta,
                    Grid const& grid);

}  // namespace terrain
