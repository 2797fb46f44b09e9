// thalweg evolve: a landscape under uplift, river incision and hillslope diffusion.

#include <algorithm>
#include <iomanip>

#include "base/memory.hpp"
#include "commands/evolve_start.hpp"
#include "files/rasters/heights.hpp"
#include "picture/relief.hpp"
#include "picture/rivers.hpp"

namespace terrain {
namespace {

struct Relief {
  Census census;
  double mean = 0;
};

Relief measure(Raster<double> const& heights) {
  Relief relief;
  for (std::int64_t row = 0; row < heights.rows(); ++row) {
    double sum = 0;
    for (double const height : heights.row(row)) {
      if (is_missing(height)) continue;
      relief.census += {1, height, height};
      sum += height;
    }
    relief.mean += sum;
  }
  relief.mean /= static_cast<double>(relief.census.valid_cells);
  return relief;
}

class Evolving {
 public:
  Evolving(EvolveStart const& start, Report& report)
      : flags_(start.arguments.evolve),
        start_(start),
        report_(report),
        outputs_(start.arguments.destination, {"heights.tif", "landscape.png"}, start.files(), R"(frame_\d{6,}\.png)"),
        outlets_(start.read_outlets()),
        evolution_(start.read(outlets_)),
        clock_(start.clock) {}

  void run() {
    auto const frames = flags_.frames;
    std::int64_t const last = clock_.steps + flags_.steps;
    std::int64_t const stretches = frames ? (last + *frames - 1) / *frames - clock_.steps / *frames : 1;
    report_.progress().expect(static_cast<int>(1 + 3 * std::clamp<std::int64_t>(stretches, 1, 1 << 28)));
    for (;; outputs_.commit()) {
      advance_to(frames ? std::min(last, (clock_.steps / *frames + 1) * *frames) : last);
      Relief const relief = save(frames && clock_.steps % *frames == 0);
      if (clock_.steps < last) continue;
      summarise(relief);
      outputs_.commit(report_);
      return;
    }
  }

 private:
  void advance_to(std::int64_t stop) {
    report_.progress().begin("evolve", text("to step ", stop));
    auto const count = static_cast<double>(stop - clock_.steps);
    while (clock_.steps < stop) {
      evolution_.step();
      report_.progress().advance(1 - static_cast<double>(stop - ++clock_.steps) / count);
    }
  }

  Relief save(bool as_frame) {
    report_.progress().begin("draw");
    Grid const& grid = start_.grid;
    Snapshot now = evolution_.snapshot();
    Relief const relief = measure(std::get<Raster<double>>(now.heights));
    if (!std::isfinite(relief.mean)) fail("the heights have overflowed by step ", clock_.steps);
    Heights const heights{std::move(now.heights), relief.census, start_.storage,
                          start_.storage.unit.empty() ? "m" : start_.storage.unit};

    Map map(Frame(grid, start_.ground));
    paint_relief(map, grid, heights);
    if (flags_.through_depressions.value_or(false)) {
      paint_lakes(map, grid, heights,
                  Kernels(grid, sizeof(double), start_.ground).fill(heights.values, outlets_).values);
    }
    paint_rivers(map, now.directions, rows_of(now.areas), smallest_visible_river(map.frame));
    map.sheet().write_png(outputs_.staged("landscape.png"), outputs_.destination("landscape.png"));
    if (as_frame) {
      std::string const name = text("frame_", std::setfill('0'), std::setw(6), clock_.steps, ".png");
      std::filesystem::copy_file(outputs_.staged("landscape.png"), outputs_.add_to_series(name));
    }
    write_heights(outputs_, "heights.tif", "evolved heights", grid, heights, report_,
                  record_of(start_.arguments, clock_));
    return relief;
  }

  void summarise(Relief const& relief) {
    report_.say("Evolved", count_of(flags_.steps, "step"), ", to ",
                start_.clock.steps > 0 ? text("step ", clock_.steps, " and ") : "", "a time of ",
                rounded(clock_.time(), 6));
    report_.say("Heights", rounded(relief.census.lowest, 5), " to ", rounded(relief.census.highest, 5), ", mean ",
                rounded(relief.mean, 5));
    report_.record("steps", flags_.steps);
    report_.record("last_step", clock_.steps);
    report_.record("time", clock_.time());
    report_.record("valid_cells", relief.census.valid_cells);
    report_.record("lowest", relief.census.lowest);
    report_.record("highest", relief.census.highest);
    report_.record("mean_height", relief.mean);
  }

  EvolveArguments const& flags_;
  EvolveStart const& start_;
  Report& report_;
  Outputs outputs_;
  Outlets outlets_;
  Evolution evolution_;
  Clock clock_;
};

}  // namespace

void evolve(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  EvolveStart const start(arguments, report);
  within_memory(start.subject(), start.bytes_needed(), [&] { Evolving(start, report).run(); });
}

}  // namespace terrain
