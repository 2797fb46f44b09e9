// thalweg route: a DEM to filled heights, directions, accumulation, area and a picture.
// Each grid is written and freed as soon as the next stage is done with it.

#include <future>

#include "base/backend.hpp"
#include "base/memory.hpp"
#include "base/ranks.hpp"
#include "commands/route_plan.hpp"
#include "commands/steps/totals.hpp"
#include "compute/layers.hpp"
#include "files/directions/directions.hpp"
#include "files/rasters/write.hpp"
#include "picture/relief.hpp"
#include "picture/rivers.hpp"

namespace terrain {
namespace {

/// The files that a run writes, or whose earlier versions it removes.
std::vector<std::string> files_of(std::vector<std::string> const& only) {
  std::vector<std::string> files{"filled.tif", "directions.tif", "accumulation.tif",
                                 "area.tif",   "flow_angle.tif", "rivers.png"};
  std::erase_if(files, [&](std::string const& file) {
    return !only.empty() && std::ranges::count(only, file.substr(0, file.find('.'))) == 0;
  });
  return files;
}

class Routing {
 public:
  Routing(Arguments const& arguments, Inputs const& inputs, RoutePlan const& plan, Report& report)
      : arguments_(arguments),
        inputs_(inputs),
        report_(report),
        grid_(inputs.main.grid()),
        ground_(inputs.main.ground(report)),
        outputs_(arguments.destination, files_of(arguments.only), inputs.files()),
        on_disk_(plan.parts > 1 ? std::make_unique<GridsOnDisk>(outputs_.scratch_folder(), arguments.destination.folder,
                                                                plan.disk_bytes)
                                : nullptr),
        outlets_(read_outlets(inputs, arguments, report)),
        kernels_(grid_, bytes_per_value(inputs.main), ground_, {plan.parts, &report.progress()}),
        map_(Frame(grid_, ground_)) {}

  void run() {
    FlowRule const& rule = arguments_.flow;
    if (rule.spreads()) require_even_rows(ground_, grid_, inputs_.main.name(), "--flow");
    report_.record("encoding", encoding());
    report_.record("flow", rule.name);
    report_.record("parts", std::int64_t{kernels_.parts()});
    if (kernels_.parts() > 1) report_.say("Parts", kernels_.parts(), on_disk_ ? ", with the grids on disk" : "");

    Directions const directions = drain();
    if (rule.spreads()) write_spread(directions);
    Totals totals;
    if (!rule.spreads() && wants("accumulation"))
      totals = write_accumulation(outputs_, inputs_, kernels_, directions, report_);
    bool const writes_areas = !rule.spreads() && wants("area");
    Rows const areas = writes_areas || wants("rivers") ? measure_areas(totals, directions) : Rows();

    if (writes_areas) write_areas(areas);

    std::future<void> picture;
    if (wants("rivers")) {
      report_.progress().begin("draw", "rivers");
      paint_rivers(map_, directions, areas, smallest_visible_river(map_.frame));
      // A PNG is compressed by one thread, so that goes on beside the last raster.
      picture = std::async(std::launch::async | std::launch::deferred, [this] {
        if (is_leader()) map_.sheet().write_png(outputs_.staged("rivers.png"), outputs_.destination("rivers.png"));
      });
    }
    if (wants("directions")) write_directions(outputs_, grid_, directions, encoding(), report_);
    if (picture.valid()) picture.get();
    outputs_.commit(report_);
  }

 private:
  [[nodiscard]] std::string encoding() const { return arguments_.encoding.value_or("esri"); }
  [[nodiscard]] bool wants(char const* name) const {
    return arguments_.only.empty() || std::ranges::count(arguments_.only, name) > 0;
  }

  /// All that needs heights. There are no directions if no file needs them.
  Directions drain() {
    Heights heights = read_heights(inputs_.main, report_);
    Values filled = fill_depressions(kernels_, inputs_, heights, ground_, outlets_, report_).filled;
    if (wants("rivers")) {
      report_.progress().begin("draw", "relief");
      paint_relief(map_, grid_, heights);
      paint_lakes(map_, grid_, heights, filled);
      if (inputs_.conditioning.cuts()) paint_cuts(map_, grid_, heights, filled);
    }
    heights.values = std::move(filled);
    if (wants("filled")) write_heights(outputs_, "filled.tif", "filled heights", grid_, heights, report_);
    if (files_of(arguments_.only) == std::vector<std::string>{"filled.tif"}) return {};
    report_.progress().begin("route");
    Directions directions = kernels_.route(heights.values);
    if (arguments_.flow.spreads()) filled_ = as_reals(std::move(heights.values));
    return directions;
  }

  void write_areas(Rows const& areas) {
    write_raster(outputs_, "area.tif", grid_,
                 holding("drainage areas", {.type = GDT_Float64, .nodata = 0, .unit = "m2"}), areas, report_);
  }

  /// The results of flow to several neighbours. Basins and rivers are still those of the directions.
  void write_spread(Directions const& directions) {
    FlowRule const& rule = arguments_.flow;
    Values const filled = std::move(filled_);
    Sum const sum = [&](Raster<double> weights) {
      return spread(rule, filled, directions, outlets_, std::move(weights), grid_, ground_);
    };
    report_.say("Flow", rule.name, rule.name == "freeman" ? text(", with exponent ", rule.exponent) : "");
    Totals totals;
    if (wants("accumulation")) totals = write_accumulation(outputs_, inputs_, kernels_, directions, report_, sum);
    if (wants("area")) {
      bool const is_counted = !inputs_.weights && ground_.is_uniform();
      if (!is_counted || !wants("accumulation")) {
        totals = {};
        totals = sum(is_counted ? tabulated<double>(directions, [](Cell) { return 1; })
                                : cell_areas(directions, grid_, ground_));
      }
      write_areas(rows_of(totals, directions, is_counted ? ground_.shape_of({}).area : 1));
    }
    totals = {};
    if (rule.name != "dinf" || !wants("flow_angle")) return;
    write_raster(outputs_, "flow_angle.tif", grid_, flow_angle_format(),
                 plain_rows(flow_angles(filled, directions, outlets_, grid_, ground_)), report_);
  }

  /// Equal cells need only their counts. `totals` is replaced if it holds anything else.
  Rows measure_areas(Totals& totals, Directions const& directions) {
    report_.progress().begin("area");
    bool const has_counts =
        wants("accumulation") && !inputs_.weights && !inputs_.kept.is_given() && !arguments_.flow.spreads();
    if (!has_counts || !ground_.is_uniform()) {
      totals = {};
      totals = ground_.is_uniform() ? kernels_.count_cells(directions) : kernels_.sum_areas(directions);
    }
    Rows areas = rows_of(totals, directions, ground_.is_uniform() ? ground_.shape_of({}).area : 1);
    double const largest = peak_of(areas, grid_).value;
    report_.say("Largest basin", area_text(largest));
    report_.record("largest_area_m2", largest);
    return areas;
  }

  Arguments const& arguments_;
  Inputs const& inputs_;
  Report& report_;
  Grid const& grid_;
  Ground ground_;
  Outputs outputs_;
  std::unique_ptr<GridsOnDisk> on_disk_;
  Outlets outlets_;
  Kernels kernels_;
  Map map_;
  Values filled_;  // kept for a rule that spreads
};

}  // namespace

void route(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  Inputs const inputs(arguments, Role::heights, report);
  report.progress().expect((arguments.flow.name == "dinf" ? 10 : 9) + accumulation_steps(inputs.weights));
  RoutePlan const plan = plan_route(arguments, inputs);
  within_memory(inputs.subject(), plan.grid_bytes, [&] { Routing(arguments, inputs, plan, report).run(); });
}

}  // namespace terrain
