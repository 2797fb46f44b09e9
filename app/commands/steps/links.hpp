#pragma once

// The stream network as a table, which is filled in as each layer passes. It is the leader's; the other processes pass
// an empty one.

#include <vector>

#include "base/strips/sketch.hpp"
#include "commands/steps/routed.hpp"
#include "compute/layers.hpp"
#include "files/outputs.hpp"

namespace terrain {

/// A layer's values at the two ends of a link's line.
struct Ends {
  double upper = missing<double>;
  double lower = missing<double>;
};

struct Link {
  Cell head{-1, -1};
  Cell last{};  ///< of its own cells
  Cell end{};   ///< of its line: the next link's head, or else `last`
  std::int32_t next = 0;
  std::int32_t strahler = 0;
  std::int32_t shreve = 0;
  double metres = 0;
  double area = 0;  ///< at `last`, as is the next
  double weight = 0;
  Ends heights{};  ///< in stored values
  Ends lengths_to_outlet{};
  Ends chis{};
};

/// The directions of the streams, and of the cells without data.
Sketch<std::int8_t> courses_of(Directions const& directions, StreamMask const& streams);

/// In the order of their numbers, from 1.
std::vector<Link> links_of(Numbered const& links, Sketch<std::int8_t> const& courses, Raster<double> const& own_areas,
                           Ground const& ground);

/// Calls `note(link, value)` with a layer's value at one cell of each link.
template <class T, class Note>
void note_at(std::vector<Link>& links, Cell Link::* place, Raster<T> const& layer, Note const& note) {
  std::vector<Cell> cells(links.size());
  std::ranges::transform(links, cells.begin(), place);
  std::vector<T> const values = values_at(layer, cells);
  for (std::size_t i = 0; i < links.size(); ++i) note(links[i], values[i]);
}

void note_ends(std::vector<Link>& links, Ends Link::* member, Raster<double> const& layer);

/// What streams.gpkg is made of.
struct Network {
  std::vector<Link> const& links;
  Sketch<std::int8_t> const& courses;
  Sketch<std::int32_t> subcatchments;
};

/// The leader alone stages streams.gpkg. One stored unit of the `dem`'s heights is `metres`.
void write_links(Outputs const& outputs, Network const& network, std::optional<Heights> const& dem, double metres,
                 bool has_weights, Grid const& grid, Ground const& ground);

void summarise(std::vector<Link> const& links, Report& report);

}  // namespace terrain
