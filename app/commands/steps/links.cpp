#include "commands/steps/links.hpp"

#include "base/backend.hpp"
#include "commands/steps/shapes.hpp"
#include "files/vectors/geopackage.hpp"

namespace terrain {
namespace {

/// A link that is only an outlet's cell would be a point. It runs on to the side where the water leaves the data: so
/// many cells east and south.
Point way_to_edge(Cell outlet, Sketch<std::int8_t> const& directions) {
  auto const* const exit = std::ranges::find_if(straight_ways_first, [&](int way) {
    Cell const next = directions.wrapped(step_from(outlet, way));
    return !directions.holds(next) || directions[next] == no_data_direction;
  });
  Cell const step = step_from({}, exit != std::end(straight_ways_first) ? *exit : straight_ways_first[0]);
  return {static_cast<double>(step.column) / 2, static_cast<double>(step.row) / 2};
}

std::unique_ptr<OGRLineString> line_of(Link const& link, Sketch<std::int8_t> const& directions, Grid const& grid) {
  auto line = line_between(link.head, link.end, directions, grid);
  if (link.head != link.end) return line;
  Point const centre = grid.centre_of(link.head);
  Point const way = way_to_edge(link.head, directions);
  line->addPoint(centre.x, centre.y);
  line->addPoint(centre.x + way.x * grid.cell_width(), centre.y - way.y * grid.cell_height());
  return line;
}

}  // namespace

Sketch<std::int8_t> courses_of(Directions const& directions, StreamMask const& streams) {
  if (rank_count() == 1) return Sketch(directions);
  return Sketch(tabulated<std::int8_t>(directions, [&](Cell cell) {
    return streams[cell] != 0 || directions[cell] == no_data_direction ? directions[cell] : no_flow_direction;
  }));
}

std::vector<Link> links_of(Numbered const& links, Sketch<std::int8_t> const& courses, Raster<double> const& own_areas,
                           Ground const& ground) {
  Sketch const labels(links.labels);
  Sketch const areas(own_areas, [&](Cell cell) { return links.labels[cell] != 0; });
  std::vector<Link> all(is_leader() ? links.count : 0);
  labels.each_run([&](Cell cell, std::int64_t length, std::int32_t label) {
    for (; label != 0 && length > 0; --length, ++cell.column) {
      Cell& head = all[label - 1].head;  // the cell of least area
      if (head.row < 0 || areas[cell] < areas[head]) head = cell;
    }
  });
  for (Link& link : all) {
    for (link.end = link.head; labels[link.end] == labels[link.head];) {
      link.last = std::exchange(link.end, receiver_of(courses, link.end));
      if (link.last == link.end) break;
      link.metres += ground.metres_between(link.last, link.end);
    }
    if (link.head == link.end) {
      Point const way = way_to_edge(link.head, courses);
      link.metres = ground.shape_of(link.head).length(way.y, way.x);
    }
    link.next = link.last == link.end ? 0 : labels[link.end];
    link.area = areas[link.last];
  }
  return all;
}

void note_ends(std::vector<Link>& links, Ends Link::* member, Raster<double> const& layer) {
  note_at(links, &Link::head, layer, [&](Link& link, double value) { (link.*member).upper = value; });
  note_at(links, &Link::end, layer, [&](Link& link, double value) { (link.*member).lower = value; });
}

void write_links(Outputs const& outputs, Network const& network, std::optional<Heights> const& dem, double metres,
                 bool has_weights, Grid const& grid, Ground const& ground) {
  std::vector<Link> const& links = network.links;
  std::vector<double> own_areas(links.size() + 1);
  network.subcatchments.each_run([&](Cell cell, std::int64_t length, std::int32_t label) {
    std::int64_t const alike = ground.distortion ? 1 : length;
    for (; length > 0; length -= alike, cell.column += alike)
      own_areas[label] += static_cast<double>(alike) * ground.shape_of(cell).area;
  });
  auto const height_of = [&](double value) { return dem ? dem->height_of(value) : missing<double>; };
  auto const attributes_of = [&](std::int64_t number) {
    Link const& link = links[number - 1];
    double const drop = link.head == link.end ? missing<double> : (link.heights.upper - link.heights.lower) * metres;
    Attributes attributes{{"link", number},
                          {"next_link", Reference{link.next}},
                          {"strahler", std::int64_t{link.strahler}},
                          {"shreve", std::int64_t{link.shreve}},
                          {"length_m", link.metres},
                          {"area_km2", link.area / 1e6},
                          {"own_area_km2", own_areas[number] / 1e6},
                          {"upper_height", height_of(link.heights.upper)},
                          {"lower_height", height_of(link.heights.lower)},
                          {"slope", drop / link.metres},
                          {"outlet_distance_m", link.lengths_to_outlet.lower},
                          {"chi", link.chis.lower},
                          {"ksn", drop / (link.chis.upper - link.chis.lower)}};
    if (has_weights) attributes.emplace_back("weight", link.weight);
    return attributes;
  };

  GeoPackage package(outputs, "streams.gpkg", grid);
  package.begin_layer("streams", wkbLineString, attributes_of(1));
  for (std::int64_t number = 1; number <= std::ssize(links); ++number) {
    package.add(number, line_of(links[number - 1], network.courses, grid), attributes_of(number));
  }
  package.begin_layer("subcatchments", wkbMultiPolygon, attributes_of(1));
  trace_outlines(network.subcatchments, Nesting::none(std::ssize(links)),
                 [&](std::int32_t number, Outline const& outline) {
                   package.add(number, polygons_of(outline, grid), attributes_of(number));
                 });
  package.close();
}

void summarise(std::vector<Link> const& links, Report& report) {
  double length = 0;
  for (Link const& link : links) length += link.metres;
  std::int64_t const highest_order = std::ranges::max(links, {}, &Link::strahler).strahler;
  report.say("Streams", count_of(std::ssize(links), "link"), ", ", rounded(length / 1000), " km, up to order ",
             highest_order);
  report.record("links", std::ssize(links));
  report.record("length_m", length);
  report.record("highest_order", highest_order);
}

}  // namespace terrain
