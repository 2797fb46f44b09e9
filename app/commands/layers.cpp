// thalweg layers, and thalweg streams, which is some of them. Each grid is written and freed before the next is made.

#include "picture/layers.hpp"

#include "base/backend.hpp"
#include "base/memory.hpp"
#include "commands/steps/layer_files.hpp"
#include "commands/steps/profiles.hpp"
#include "commands/steps/totals.hpp"
#include "compute/measures.hpp"
#include "picture/rivers.hpp"

namespace terrain {
namespace {

constexpr int picture_side = 1200;     // smaller than other pictures, since a run draws up to eleven
constexpr double least_slope = 0.001;  // keeps the wetness of level ground finite

Format reals(char const* content, std::string const& unit, GDALDataType type = GDT_Float32) {
  return holding(content, {.type = type, .nodata = -9999, .unit = unit});
}

Format noisy(Format format) {
  format.is_noisy = true;
  return format;
}

Format strahler_format(int highest_order) {
  Format format = holding("stream orders", {.type = GDT_Byte, .nodata = 255});
  format.holds_codes = true;
  for (int order = 1; order <= highest_order; ++order) {
    Colour const blue =
        mix({150, 205, 240}, {8, 48, 120}, static_cast<float>(order) / static_cast<float>(highest_order));
    format.colours[order] = {static_cast<short>(blue.red), static_cast<short>(blue.green),
                             static_cast<short>(blue.blue), 255};
  }
  return format;
}

class Study {
 public:
  Study(char const* stage, std::vector<std::string> const& names, bool are_optional, Arguments const& arguments,
        Inputs const& inputs, Report& report)
      : stage_(stage),
        arguments_(arguments),
        inputs_(inputs),
        report_(report),
        grid_(inputs.main.grid()),
        ground_(inputs.main.ground(report)),
        files_(names, are_optional, arguments, inputs, report),
        map_(Frame(grid_, ground_, picture_side)),
        routed_(route_inputs(arguments, inputs, ground_, map_, Depressions::left_out, report)) {}

  void run() {
    if (arguments_.flow.spreads() || files_.wants("flow_angle"))
      require_even_rows(ground_, grid_, inputs_.main.name(), "--flow");
    if (files_.needs_streams()) find_streams();
    if (routed_.dem) write_surface(*routed_.dem);
    files_.write("area", holding("drainage areas", {.type = GDT_Float64, .nodata = 0, .unit = "m2"}),
                 plain_rows(routed_.areas));
    if (files_.wants("basins")) write_labels("basins", "basins", label_basins(begin("basins")));
    if (files_.wants_any({"links", "subcatchments", "streams", "profiles"})) write_link_labels();
    if (files_.wants_any({"strahler", "streams"})) write_strahler();
    if (files_.wants_any({"shreve", "streams"})) write_shreve();
    write_lengths();
    if (routed_.dem && files_.wants_any({"ksn", "streams", "profiles"})) write_steepness(*routed_.dem);
    std::future<void> vectors = write_subcatchments();
    if (files_.wants("longest_path")) {
      write_values("longest_path", reals("longest path upstream", "m"),
                   plain_rows(longest_paths(begin("longest_path"), ground_)));
    }
    files_.draw("streams", [this] { return std::move(map_); });
    report_.progress().begin("write");
    if (vectors.valid()) vectors.get();
    files_.commit();
  }

 private:
  /// Begins a step of the progress, and returns what every layer starts from.
  Directions const& begin(char const* layer) {
    report_.progress().begin(stage_, layer);
    return routed_.directions;
  }

  [[nodiscard]] Rows where_valid(Rows rows, double factor = 1) const {
    return [this, rows = std::move(rows), factor](std::int64_t row, std::span<double> values) {
      rows(row, values);
      for (std::int64_t column = 0; column < grid_.columns; ++column) {
        values[column] *= routed_.directions(row, column) == no_data_direction ? missing<double> : factor;
      }
    };
  }

  void write_values(std::string const& name, Format const& format, Rows const& rows) {
    files_.write(name, format, where_valid(rows));
    std::string const& unit = format.storage.unit;
    files_.draw(name, [&] {
      return map_of_values(map_, grid_, where_valid(rows), format.description + (unit.empty() ? "" : ", " + unit));
    });
  }

  void write_labels(std::string const& name, char const* content, Labels const& labels) {
    files_.write(name, holding_labels(content), plain_rows(labels));
    files_.draw(name, [&] { return map_of_labels(map_, labels, content); });
  }

  void find_streams() {
    begin("streams");
    double const least_km2 = arguments_.min_area.value_or(0);
    streams_ = streams_from(routed_.areas, least_area_of(least_km2));
    Peak const largest = peak_of(plain_rows(routed_.areas), grid_);
    if (largest.value < least_area_of(least_km2)) {
      fail("no cell drains the ", least_km2, " km² of --min-area; the largest basin has ", area_text(largest.value));
    }
  }

  /// All that needs the heights of the hillsides. It frees the DEM's values.
  void write_surface(Heights& dem) {
    if (files_.wants_any({"slope", "wetness", "ksn"})) {
      metres_ = inputs_.main.metres_per_height_unit() * dem.rise_per_value();
    } else if (files_.wants_any({"streams", "profiles"})) {
      metres_ = metres_per_value(inputs_, dem, report_);
    }
    if (files_.wants_any({"slope", "wetness"})) write_slopes(std::exchange(dem.values, {}));
    dem.values = {};
    if (files_.wants("flow_angle")) {
      files_.write("flow_angle", noisy(flow_angle_format()),
                   plain_rows(flow_angles(routed_.filled, begin("flow_angle"), routed_.outlets, grid_, ground_)));
    }
    if (routed_.outlets.sinks.size() > 0)  // within one, a path may climb
      routed_.filled = raised_along(routed_.directions, routed_.filled);
    if (files_.wants_any({"hand", "streams"})) write_flood_heights(dem);
  }

  void write_slopes(Values heights) {
    begin("slope");
    Raster<float> slopes = slopes_of(std::exchange(heights, {}), metres_, ground_);
    write_values("slope", noisy(reals("slope", "m/m")), plain_rows(slopes));
    if (!files_.wants("wetness")) return;
    Directions const& directions = begin("wetness");
    FlowRule const& rule = arguments_.flow;
    Raster<double> const spread_areas = rule.spreads() ? spread(rule, routed_.filled, directions, routed_.outlets,
                                                                cell_areas(directions, grid_, ground_), grid_, ground_)
                                                       : Raster<double>();
    write_values(
        "wetness", noisy(reals("wetness index", "ln(m)")),
        plain_rows(wetness_of(rule.spreads() ? spread_areas : routed_.areas, std::move(slopes), least_slope, ground_)));
  }

  void write_flood_heights(Heights const& dem) {
    Coverage coverage;
    StreamMask const mapped = inputs_.network ? inputs_.network->marks(coverage, report_) : StreamMask();
    Values const above = heights_above_streams(begin("hand"), inputs_.network ? mapped : streams_, routed_.filled);
    Rows const rows = where_valid(rows_of(above), dem.rise_per_value());
    write_values("hand",
                 reals("height above stream", dem.unit,
                       std::holds_alternative<Raster<double>>(above) ? GDT_Float64 : GDT_Float32),
                 rows);
    if (files_.wants("streams")) paint_flood_heights(map_, grid_, rows, dem.unit);
  }

  void write_link_labels() {
    Numbered links = label_links(begin("links"), streams_);
    files_.write("links", holding_labels("stream links"), plain_rows(links.labels));
    if (!files_.wants_any({"subcatchments", "streams", "profiles"})) return;
    courses_ = courses_of(routed_.directions, streams_);
    links_ = links_of(links, courses_, routed_.areas, ground_);
    links = {};
    if (files_.wants("profiles")) rivers_ = main_rivers(links_, courses_);
    note_stations(rivers_, &Station::area, routed_.areas);
    if (!inputs_.weights || !files_.wants("streams")) return;
    Raster<double> const weights = summed_weights(inputs_, routed_.directions, report_);
    note_at(links_, &Link::last, weights, [](Link& link, double weight) { link.weight = weight; });
  }

  void write_strahler() {
    auto const orders = strahler_orders(begin("strahler"), streams_);
    note_at(links_, &Link::head, orders, [](Link& link, int order) { link.strahler = order; });
    auto const highest = static_cast<int>(peak_of(plain_rows(orders), grid_).value);
    files_.write("strahler", strahler_format(highest), where_valid(plain_rows(orders)));
    if (files_.wants("streams")) paint_streams(map_, routed_.directions, plain_rows(orders), highest);
  }

  void write_shreve() {
    Labels const orders = shreve_orders(begin("shreve"), streams_);
    note_at(links_, &Link::head, orders, [](Link& link, int order) { link.shreve = order; });
    files_.write("shreve", holding_labels("sources upstream"), plain_rows(orders));
  }

  void write_lengths() {
    if (files_.wants_any({"length_to_outlet", "streams", "profiles"})) {
      auto const lengths = lengths_to_outlet(begin("length_to_outlet"), ground_);
      note_ends(links_, &Link::lengths_to_outlet, lengths);
      note_stations(rivers_, &Station::length_to_outlet, lengths);
      write_values("length_to_outlet", noisy(reals("length to outlet", "m")), plain_rows(lengths));
    }
    if (files_.wants_any({"chi", "streams", "profiles"})) {
      auto const chis = chis_of(begin("chi"), routed_.areas, arguments_.theta, ground_);
      note_ends(links_, &Link::chis, chis);
      note_stations(rivers_, &Station::chi, chis);
      write_values("chi", noisy(with_theta(reals("chi", "m"))), plain_rows(chis));
    }
  }

  [[nodiscard]] Format with_theta(Format format) const {
    format.description += text(" with theta ", arguments_.theta);
    return format;
  }

  /// It frees the areas and the filled heights.
  void write_steepness(Heights const& dem) {
    auto const areas = tabulated<float>(begin("ksn"), [this](Cell cell) { return routed_.areas[cell]; });
    routed_.areas = {};
    auto const profiles = smooth_profiles(routed_.directions, streams_, std::exchange(routed_.filled, {}), ground_);
    note_ends(links_, &Link::heights, profiles);
    note_stations(rivers_, &Station::height, profiles);
    if (!is_missing(metres_) && files_.wants_any({"ksn", "profiles"})) {
      auto const steepness = steepness_of(routed_.directions, profiles, metres_, areas, arguments_.theta, ground_);
      note_stations(rivers_, &Station::steepness, steepness);
      std::string const unit = text("m^", 2 * arguments_.theta);
      files_.write("ksn", with_theta(reals("ksn", unit)), plain_rows(steepness));
      files_.draw("ksn", [&] { return map_of_streams(map_, routed_.directions, steepness, "ksn, " + unit); });
    }
    if (files_.wants("profiles") && is_leader())
      write_profiles(files_.outputs(), rivers_, dem, arguments_.theta, grid_);
  }

  /// One thread writes streams.gpkg, so that goes on beside the last layers.
  std::future<void> write_subcatchments() {
    if (!files_.wants_any({"subcatchments", "streams"})) return {};
    std::vector<Cell> mouths(links_.size());
    std::ranges::transform(links_, mouths.begin(), &Link::last);
    Labels const labels = label_watersheds(begin("subcatchments"), joined(std::move(mouths)));
    write_labels("subcatchments", "subcatchments of the links", labels);
    if (!files_.wants("streams")) return {};
    Network network{links_, courses_, Sketch(labels)};
    if (!is_leader()) return {};
    summarise(links_, report_);
    Grid grid = grid_;
    grid.crs = crs_from(grid_.crs.get());  // two threads may not share one
    return std::async(std::launch::async | std::launch::deferred, [this, grid, network = std::move(network)] {
      write_links(files_.outputs(), network, routed_.dem, metres_, inputs_.weights.has_value(), grid, ground_);
    });
  }

  char const* stage_;
  Arguments const& arguments_;
  Inputs const& inputs_;
  Report& report_;
  Grid const& grid_;
  Ground ground_;
  LayerFiles files_;
  Map map_;  // the relief, and at last the streams
  Routed routed_;
  double metres_ = missing<double>;  // what one stored unit of height is in metres
  StreamMask streams_;
  Sketch<std::int8_t> courses_;
  std::vector<Link> links_;
  std::vector<River> rivers_;
};

void study(char const* stage, std::vector<std::string> const& names, bool are_optional, Arguments const& arguments,
           Report& report) {
  report.progress().begin("read");
  Inputs const inputs(arguments, Role::heights, report);
  // Beside the mask come a grid of doubles and the scratch of its call.
  int const layers =
      1 + 8 +
      std::max(layer_scratch_per_cell(inputs.main.grid()), arguments.flow.spreads() ? 4 + spread_scratch_per_cell : 0);
  within_memory(inputs.subject(), routing_bytes(inputs, layers),
                [&] { Study(stage, names, are_optional, arguments, inputs, report).run(); });
}

}  // namespace

void layers(Arguments const& arguments, Report& report) {
  study("layers", arguments.only, arguments.only.empty(), arguments, report);
}

void streams(Arguments const& arguments, Report& report) {
  study("streams", {"hand", "strahler", "subcatchments", "streams", "profiles"}, true, arguments, report);
}

}  // namespace terrain
