#include "commands/steps/profiles.hpp"

#include "files/vectors/csv.hpp"
#include "picture/plot.hpp"

namespace terrain {

std::vector<River> main_rivers(std::vector<Link> const& links, Sketch<std::int8_t> const& courses) {
  constexpr std::size_t most = 6;
  std::vector<Link const*> main_donors(links.size() + 1);
  for (Link const& link : links) {
    Link const*& donor = main_donors[link.next];
    if (link.next != 0 && (donor == nullptr || link.area > donor->area)) donor = &link;
  }
  std::vector<Link const*> mouths;
  for (Link const& link : links) {
    if (main_donors[link.next] != &link) mouths.push_back(&link);
  }
  std::ranges::stable_sort(mouths, std::greater(), &Link::area);
  mouths.resize(std::min(most, mouths.size()));

  std::vector<River> rivers;
  for (Link const* const mouth : mouths) {
    Link const* source = mouth;
    while (Link const* const donor = main_donors[source - links.data() + 1]) source = donor;
    River& river = rivers.emplace_back();
    for (Cell cell = source->head; river.empty() || river.back().cell != mouth->last; cell = receiver_of(courses, cell))
      river.push_back({cell});
  }
  return rivers;
}

void write_profiles(Outputs const& outputs, std::vector<River> const& rivers, Heights const& dem, double theta,
                    Grid const& grid) {
  auto const attributes_of = [&](std::int64_t number, Station const& station) {
    Point const place = grid.centre_of(station.cell);
    return Attributes{{"river", number},
                      {"x", place.x},
                      {"y", place.y},
                      {"outlet_distance_m", station.length_to_outlet},
                      {"height", dem.height_of(station.height)},
                      {"area_km2", station.area / 1e6},
                      {"chi", station.chi},
                      {"ksn", station.steepness}};
  };
  CsvFile table(outputs, "profiles.csv", attributes_of(0, {}));
  std::vector<Curve> by_distance;
  std::vector<Curve> by_chi;
  for (River const& river : rivers) {
    std::int64_t const number = std::ssize(by_chi) + 1;
    std::string const name = text("river ", number, ", ", area_text(river.back().area));
    by_distance.push_back({name, {}});
    by_chi.push_back({name, {}});
    for (Station const& station : river) {
      table.add(attributes_of(number, station));
      by_distance.back().points.push_back({station.length_to_outlet / 1000, dem.height_of(station.height)});
      by_chi.back().points.push_back({station.chi, dem.height_of(station.height)});
    }
  }
  table.close();

  Canvas const upper = plot_of(by_distance, "distance from the outlet, km", "height, " + dem.unit);
  Canvas const lower = plot_of(by_chi, text("chi, m, with theta ", theta), "height, " + dem.unit);
  Canvas page(upper.width(), upper.height() + lower.height());
  page.paste(upper, 0, 0);
  page.paste(lower, 0, upper.height());
  page.write_png(outputs.staged("profiles.png"), outputs.destination("profiles.png"));
}

}  // namespace terrain
