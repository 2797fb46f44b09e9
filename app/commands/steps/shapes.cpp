#include "commands/steps/shapes.hpp"

#include <utility>

namespace terrain {

std::unique_ptr<OGRMultiPolygon> polygons_of(Outline const& outline, Grid const& grid) {
  Point const origin = grid.point_at(0, 0);
  auto shape = std::make_unique<OGRMultiPolygon>();
  std::vector<OGRRawPoint> points;
  for (auto const& rings : outline) {
    auto part = std::make_unique<OGRPolygon>();
    for (Ring const& ring : rings) {
      points.resize(ring.size());
      std::ranges::transform(ring, points.begin(), [&](Corner corner) {
        return OGRRawPoint(origin.x + corner.column * grid.cell_width(), origin.y - corner.row * grid.cell_height());
      });
      auto line = std::make_unique<OGRLinearRing>();
      line->setPoints(static_cast<int>(points.size()), points.data());
      part->addRingDirectly(line.release());
    }
    shape->addGeometryDirectly(part.release());
  }
  return shape;
}

std::unique_ptr<OGRLineString> line_between(Cell from, Cell to, Sketch<std::int8_t> const& directions,
                                            Grid const& grid) {
  std::vector<OGRRawPoint> points;
  auto const add = [&](Cell cell) { points.emplace_back(grid.centre_of(cell).x, grid.centre_of(cell).y); };
  int heading = no_flow_direction;
  Cell drawn = from;  // runs on past an edge that wraps, so that the line stays whole
  for (Cell cell = from; cell != to; cell = receiver_of(directions, cell)) {
    if (directions[cell] != std::exchange(heading, directions[cell])) add(drawn);
    drawn = step_from(drawn, heading);
  }
  if (from != to) add(drawn);
  auto line = std::make_unique<OGRLineString>();
  line->setPoints(static_cast<int>(points.size()), points.data());
  return line;
}

}  // namespace terrain
