// thalweg route: a DEM to filled heights, directions, accumulation, area and a picture.
// Each grid is written and freed as soon as the next stage is done with it.

#include <future>

#include "base/memory.hpp"
#include "base/ranks.hpp"
#include "commands/steps/drainage.hpp"
#include "commands/steps/totals.hpp"
#include "compute/layers.hpp"
#include "files/rasters/directions.hpp"
#include "files/rasters/write.hpp"
#include "picture/relief.hpp"
#include "picture/rivers.hpp"

namespace terrain {
namespace {

double bytes_needed(Inputs const& inputs, FlowRule const& rule) {
  Grid const& grid = inputs.main.grid();
  int const filling =
      2 * bytes_per_value(inputs.main) + inputs.conditioning.bytes_per_cell(bytes_per_value(inputs.main));
  int const spreading = rule.spreads() ? bytes_per_value(inputs.main) + spread_scratch_per_cell : 0;
  int const accumulating = 1 + std::max(8, accumulation_bytes_per_cell(inputs)) + spreading;  // directions and areas
  int const per_cell = std::max(filling, accumulating) + (inputs.outlets ? 1 : 0);
  return static_cast<double>(strip_of(grid.rows).rows * grid.columns) * per_cell +
         Kernels::host_bytes(grid, bytes_per_value(inputs.main)) + line_bytes(grid);
}

class Routing {
 public:
  Routing(Arguments const& arguments, Inputs const& inputs, Report& report)
      : arguments_(arguments),
        inputs_(inputs),
        report_(report),
        grid_(inputs.main.grid()),
        ground_(inputs.main.ground(report)),
        outputs_(arguments.destination,
                 {"filled.tif", "directions.tif", "accumulation.tif", "area.tif", "flow_angle.tif", "rivers.png"},
                 inputs.files()),
        outlets_(read_outlets(inputs, arguments, report)),
        kernels_(grid_, bytes_per_value(inputs.main), ground_),
        map_(Frame(grid_, ground_)) {}

  void run() {
    FlowRule const& rule = arguments_.flow;
    if (rule.spreads()) require_even_rows(ground_, grid_, inputs_.main.name(), "--flow");
    Directions const directions = drain();
    if (rule.spreads()) write_spread(directions);
    Totals totals = rule.spreads() ? Totals() : write_accumulation(outputs_, inputs_, kernels_, directions, report_);
    Rows const areas = measure_areas(totals, directions);

    report_.progress().begin("draw", "rivers");
    paint_rivers(map_, directions, areas, smallest_visible_river(map_.frame));
    // A PNG is compressed by one thread, so that goes on beside the last rasters.
    auto picture = std::async(std::launch::async | std::launch::deferred, [this] {
      if (is_leader()) map_.sheet().write_png(outputs_.staged("rivers.png"), outputs_.destination("rivers.png"));
    });
    if (!rule.spreads()) write_areas(areas);
    write_directions(outputs_, grid_, directions, encoding(), report_);
    picture.get();
    outputs_.commit(report_);
  }

 private:
  [[nodiscard]] std::string encoding() const { return arguments_.encoding.value_or("esri"); }

  /// All that needs heights.
  Directions drain() {
    Heights heights = read_heights(inputs_.main, report_);
    Values filled = fill_depressions(kernels_, inputs_, heights, ground_, outlets_, report_).filled;
    report_.progress().begin("draw", "relief");
    paint_relief(map_, grid_, heights);
    paint_lakes(map_, grid_, heights, filled);
    if (inputs_.conditioning.cuts()) paint_cuts(map_, grid_, heights, filled);
    heights.values = std::move(filled);
    report_.progress().begin("route");
    Directions directions = kernels_.route(heights.values);
    write_heights(outputs_, "filled.tif", "filled heights", grid_, heights, report_);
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
    Totals totals = write_accumulation(outputs_, inputs_, kernels_, directions, report_, sum);
    bool const has_counts = !inputs_.weights && ground_.is_uniform();
    if (!has_counts) {
      totals = {};
      totals = sum(cell_areas(directions, grid_, ground_));
    }
    write_areas(rows_of(totals, directions, has_counts ? ground_.shape_of({}).area : 1));
    totals = {};
    if (rule.name != "dinf") return;
    write_raster(outputs_, "flow_angle.tif", grid_, flow_angle_format(),
                 plain_rows(flow_angles(filled, directions, outlets_, grid_, ground_)), report_);
  }

  /// Equal cells need only their counts. `totals` is replaced if it holds anything else.
  Rows measure_areas(Totals& totals, Directions const& directions) {
    report_.progress().begin("area");
    if (inputs_.weights || !ground_.is_uniform() || inputs_.kept.is_given() || arguments_.flow.spreads()) {
      totals = {};
      totals = ground_.is_uniform() ? kernels_.count_cells(directions) : kernels_.sum_areas(directions);
    }
    Rows areas = rows_of(totals, directions, ground_.is_uniform() ? ground_.shape_of({}).area : 1);
    double const largest = peak_of(areas, grid_).value;
    report_.say("Largest basin", area_text(largest));
    report_.record("largest_area_m2", largest);
    report_.record("encoding", encoding());
    report_.record("flow", arguments_.flow.name);
    return areas;
  }

  Arguments const& arguments_;
  Inputs const& inputs_;
  Report& report_;
  Grid const& grid_;
  Ground ground_;
  Outputs outputs_;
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
  within_memory(inputs.subject(), bytes_needed(inputs, arguments.flow),
                [&] { Routing(arguments, inputs, report).run(); });
}

}  // namespace terrain
