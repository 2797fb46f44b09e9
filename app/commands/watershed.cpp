// thalweg watershed: a DEM and gauges to their watersheds, as a raster, polygons and a picture.

#include <numeric>

#include "base/memory.hpp"
#include "commands/gauges/gauge_tables.hpp"
#include "commands/steps/shapes.hpp"
#include "compute/layers.hpp"
#include "files/rasters/write.hpp"
#include "files/vectors/csv.hpp"
#include "picture/rivers.hpp"
#include "picture/watersheds.hpp"

namespace terrain {
namespace {

using Describe = std::function<Attributes(Catchment const&)>;

void summarise(std::vector<Catchment> const& catchments, Describe const& describe, Inputs const& inputs, bool as_json,
               Report& report) {
  constexpr std::int64_t most_lines = 50;
  for (Catchment const& catchment : catchments) {
    if (as_json) {
      report.record_in_list("gauges", json_of(describe(catchment)));
    } else if (Gauge const& gauge = catchment.gauge; gauge.number <= most_lines) {
      report.say(text("Gauge ", gauge.number), gauge.name, gauge.name.empty() ? "" : ": ", area_text(catchment.area),
                 " (", count_of(catchment.whole.cells, "cell"), "), ",
                 inputs.weights ? text("weight ", catchment.weight, ", ") : "",
                 catchment.moved_metres > 0 ? "moved " + rounded(catchment.moved_metres) + " m to " : "not moved, at ",
                 catchment.is_lake_outlet ? "its lake's outlet, " : "", inputs.main.grid().place_of(catchment.outlet));
    }
  }
  if (std::ssize(catchments) > most_lines) {
    report.say("", "and ", with_commas(std::ssize(catchments) - most_lines), " more, in watershed.csv and --json");
  }
}

void write_vectors(Outputs const& outputs, Catchments const& catchments, Describe const& describe,
                   Sketch<std::int32_t> const& labels, Sketch<std::int8_t> const& directions, Grid const& grid,
                   Report& report) {
  report.progress().begin("write", "watershed.gpkg");
  GeoPackage package(outputs, "watershed.gpkg", grid);
  Attributes const model = describe(catchments.all.front());
  package.begin_layer("watersheds", wkbMultiPolygon, model);
  trace_outlines(labels, Nesting::none(std::ssize(catchments.all)), [&](std::int32_t number, Outline const& outline) {
    package.add(number, polygons_of(outline, grid), describe(catchments.all[number - 1]));
  });

  CsvFile table(outputs, "watershed.csv", model);
  package.begin_layer("gauges", wkbPoint, model);
  for (Catchment const& catchment : catchments.all) {
    Point const place = grid.centre_of(catchment.outlet);
    Attributes const attributes = describe(catchment);
    package.add(catchment.gauge.number, std::make_unique<OGRPoint>(place.x, place.y), attributes);
    table.add(attributes);
  }
  table.close();

  // Thousands of gauges in one lake must not each repeat its shapes.
  auto const add_for_cell = [&](Catchment const& owner, OGRGeometry const& shape, Describe const& attributes_of) {
    constexpr std::int64_t most_copies = 10;
    if (owner.owner != owner.gauge.number) return;
    for (std::int64_t i = 0; i <= std::ssize(owner.sharers); ++i) {
      Catchment const& one = i == 0 ? owner : catchments.all[owner.sharers[i - 1] - 1];
      package.add(one.gauge.number, std::unique_ptr<OGRGeometry>(i < most_copies ? shape.clone() : nullptr),
                  attributes_of(one));
    }
  };
  package.begin_layer("basins", wkbMultiPolygon, model);
  trace_outlines(labels, catchments.nesting, [&](std::int32_t number, Outline const& outline) {
    add_for_cell(catchments.all[number - 1], *polygons_of(outline, grid), describe);
  });

  auto const of_path = [](Catchment const& catchment) {
    return Attributes{{"gauge", std::int64_t{catchment.gauge.number}},
                      {"name", catchment.gauge.name},
                      {"longest_path_m", catchment.longest_path}};
  };
  package.begin_layer("longest_paths", wkbLineString, of_path(catchments.all.front()));
  for (Catchment const& catchment : catchments.all) {
    if (catchment.owner == catchment.gauge.number)
      add_for_cell(catchment, *line_between(catchment.whole.farthest, catchment.outlet, directions, grid), of_path);
  }
  package.close();
}

/// The directions along each catchment's longest path.
Sketch<std::int8_t> longest_courses(std::vector<Catchment> const& catchments, Directions const& directions) {
  if (rank_count() == 1) return Sketch(directions);
  std::vector<Cell> sources(catchments.size());
  std::ranges::transform(catchments, sources.begin(),
                         [](Catchment const& catchment) { return catchment.whole.farthest; });
  auto const is_on_path = paths_from(directions, sources);
  return {directions, [&](Cell cell) { return is_on_path[cell] != 0; }};
}

/// The most that the gauges take beyond what they do already: their catchments, outlines and index, and their JSON.
double bytes_for(Gauges const& gauges, bool as_json) {
  auto const text_bytes = [](Fields const& fields) {
    return std::transform_reduce(fields.begin(), fields.end(), 0.0, std::plus(),
                                 [](auto const& field) { return field.size() + 3; });
  };
  constexpr double growth = 3;  // of a string, while it doubles
  double bytes = 0;
  for (Gauge const& gauge : gauges.all) {
    bytes += 800 + (as_json ? growth * (640 + text_bytes(gauges.headings) + 2 * text_bytes(gauge.fields)) : 0);
  }
  return bytes;
}

void run(Arguments const& arguments, Inputs const& inputs, Gauges& gauges, Report& report) {
  Grid const& grid = inputs.main.grid();
  Ground const ground = inputs.main.ground(report);
  std::ranges::copy(inputs.files(), std::back_inserter(gauges.files));
  Outputs outputs(arguments.destination,
                  {"watershed.tif", "watershed.gpkg", "watershed.csv", "watershed_skipped.csv", "watershed.png"},
                  gauges.files);
  Map map{Frame(grid, ground)};
  Routed routed = route_inputs(arguments, inputs, ground, map, Depressions::painted, report);

  report.progress().begin("watershed");
  set_aside(gauges, arguments.gauges, routed.directions, grid);
  Catchments const catchments = delineate(place_gauges(gauges.all, routed, arguments, grid, ground, report), routed,
                                          arguments, inputs, ground, report);
  GivenColumns const columns(gauges.headings, gauges.all, findings_of(catchments.all.front(), gauges, routed, inputs));
  Describe const describe = [&](Catchment const& catchment) {
    return columns.after(findings_of(catchment, gauges, routed, inputs), catchment.gauge);
  };
  write_raster(outputs, "watershed.tif", grid, holding_labels("watersheds"), plain_rows(catchments.labels), report);
  report.progress().begin("draw", "watersheds");
  paint_rivers(map, routed.directions, plain_rows(routed.areas), smallest_visible_river(map.frame));
  Sketch const labels(catchments.labels);
  Sketch const courses = longest_courses(catchments.all, routed.directions);
  if (is_leader()) {
    summarise(catchments.all, describe, inputs, arguments.json, report);
    if (arguments.gauges.skips_outside) write_skipped(outputs, gauges, report);
    paint_watersheds(map, labels);
    std::vector<Marker> markers;
    markers.reserve(catchments.all.size());
    for (Catchment const& catchment : catchments.all) markers.push_back({catchment.outlet, catchment.gauge.name});
    paint_gauges(map, markers);
    map.sheet().write_png(outputs.staged("watershed.png"), outputs.destination("watershed.png"));
    write_vectors(outputs, catchments, describe, labels, courses, grid, report);
  }
  outputs.commit(report);
}

}  // namespace

void watershed(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  Inputs const inputs(arguments, Role::heights, report);
  report.progress().expect(routing_steps + (inputs.weights ? 6 : 5));
  // The labels come with the slopes, or with the lengths in place of the heights.
  int const layers = 4 + 8 + 2;
  double const grid_bytes = routing_bytes(inputs, layers);
  Gauges gauges;
  within_memory(inputs.subject(), grid_bytes,
                [&] { gauges = read_gauges(arguments.gauges, inputs.main.grid(), inputs.main.name(), report); });
  within_memory(text(inputs.subject(), " with ", count_of(std::ssize(gauges.all), "gauge"), ","),
                grid_bytes + bytes_for(gauges, arguments.json), [&] { run(arguments, inputs, gauges, report); });
}

}  // namespace terrain
