#include "commands/gauges/gauge_tables.hpp"

#include <set>

#include "files/vectors/csv.hpp"

#include "place/seam.hpp"

namespace terrain {
namespace {

struct AddValue {
  CPLJSONObject& object;

  void operator()(std::int64_t number) const { object.Add("value", static_cast<GInt64>(number)); }
  void operator()(double number) const {
    std::isfinite(number) ? object.Add("value", number) : object.AddNull("value");
  }
  void operator()(std::string const& words) const { object.Add("value", words); }
  void operator()(Reference other) const { other.number != 0 ? (*this)(other.number) : object.AddNull("value"); }
};

}  // namespace

GivenColumns::GivenColumns(Fields const& headings, std::vector<Gauge> const& gauges, Attributes const& findings) {
  std::set<std::string> taken{"fid", "geom"};  // to a GeoPackage, letter case makes no other name
  for (auto const& finding : findings) taken.insert(finding.first);
  for (std::size_t column = 0; column < headings.size(); ++column) {
    std::string heading = headings[column].empty() ? text("column_", column + 1) : headings[column];
    auto const is_its_name = [&](Gauge const& gauge) {
      return gauge.fields.empty() || gauge.fields[column] == gauge.name;
    };
    if (lower_case(heading) == "name" && std::ranges::all_of(gauges, is_its_name)) continue;
    while (!taken.insert(lower_case(heading)).second) heading.insert(0, "table_");
    columns_.emplace_back(heading, column);
  }
}

Attributes GivenColumns::after(Attributes findings, Gauge const& gauge) const {
  for (auto const& [heading, column] : columns_)
    findings.emplace_back(heading, gauge.fields.empty() ? "" : gauge.fields[column]);
  return findings;
}

Attributes findings_of(Catchment const& catchment, Gauges const& gauges, Routed const& routed, Inputs const& inputs) {
  Grid const& grid = inputs.main.grid();
  Survey const& whole = catchment.whole;
  Point const centroid = wrapped_onto({whole.sum_of_places.x / catchment.area, whole.sum_of_places.y / catchment.area},
                                      inputs.main.grid());
  Point const place = grid.centre_of(catchment.outlet);
  Cell const in_file = grid.turned(catchment.outlet);
  double const none = missing<double>;
  Attributes attributes{
      {"gauge", std::int64_t{catchment.gauge.number}},
      {"name", catchment.gauge.name},
      {"next_gauge", Reference{catchment.next_gauge}},
      {"cells", whole.cells},
      {"area_km2", catchment.area / 1e6},
      {"own_area_km2", catchment.own_area / 1e6},
      {"touches_edge", std::int64_t{whole.touches_edge}},
      {"moved_m", catchment.moved_metres},
      {"x", place.x},
      {"y", place.y},
      {"row", in_file.row},
      {"column", in_file.column},
      {"given_x", catchment.gauge.given.x},
      {"given_y", catchment.gauge.given.y},
      {"lake_outlet", std::int64_t{catchment.is_lake_outlet}},
      {"longest_path_m", catchment.longest_path},
      {"mean_slope", whole.sum_of_slopes / whole.area_with_heights},
      {"mean_height", routed.dem ? routed.dem->height_of(whole.sum_of_heights / whole.area_with_heights) : none},
      {"relief", routed.dem ? (whole.highest - whole.lowest) * routed.dem->rise_per_value() : none},
      {"centroid_x", centroid.x},
      {"centroid_y", centroid.y}};
  if (double const area = catchment.gauge.reported_area; gauges.has_reported_areas)
    attributes.emplace_back("reported_km2", area > 0 ? area / 1e6 : none);
  if (inputs.weights) attributes.emplace_back("weight", catchment.weight);
  return attributes;
}

CPLJSONObject json_of(Attributes const& attributes) {
  CPLJSONObject object;
  CPLJSONObject holder;  // as a key such as "m3/s" would be a path to the other ways of adding
  for (auto const& [key, value] : attributes) {
    std::visit(AddValue{holder}, value);
    object.AddNoSplitName(key, holder["value"]);
  }
  return object;
}

void write_skipped(Outputs const& outputs, Gauges const& gauges, Report& report) {
  auto const findings_of = [](Gauge const& gauge) {
    return Attributes{{"given_as", std::int64_t{gauge.number}}, {"name", gauge.name}, {"reason", gauge.skipped_for}};
  };
  GivenColumns const columns(gauges.headings, gauges.skipped, findings_of({}));
  CsvFile table(outputs, "watershed_skipped.csv", columns.after(findings_of({}), {}));
  std::vector<std::string> lines;
  for (Gauge const& gauge : gauges.skipped) {
    table.add(columns.after(findings_of(gauge), gauge));
    lines.push_back(text("given ", gauge.title(), " is ", gauge.skipped_for));
  }
  table.close();
  report.record("skipped_gauges", lines);
  constexpr std::size_t most_lines = 10;
  for (std::size_t i = 0; i < std::min(most_lines, lines.size()); ++i) report.say(i == 0 ? "Skipped" : "", lines[i]);
  if (lines.size() > most_lines)
    report.say("", "and ", with_commas(static_cast<std::int64_t>(lines.size() - most_lines)),
               " more, in watershed_skipped.csv");
}

}  // namespace terrain
