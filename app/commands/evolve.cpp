// thalweg evolve: a landscape under uplift, river incision, deposition and hillslope diffusion.

#include <algorithm>

#include "base/gdal.hpp"
#include "base/memory.hpp"
#include "commands/evolve_frames.hpp"
#include "commands/evolve_series.hpp"
#include "files/rasters/heights.hpp"

namespace terrain {
namespace {

/// Those that this run writes, and those that an earlier run left and it does not. A user's own sediment.tif stays.
std::vector<std::string> names_of_files(EvolveStart const& start) {
  std::filesystem::path const folder = start.arguments.destination.folder;
  std::vector<std::string> names{"heights.tif", "landscape.png", "series.csv", "series.png"};
  GdalMessages const unheard;
  auto const records = [&](char const* name, char const* key) {
    char const* const drivers[] = {"GTiff", nullptr};
    std::error_code absent;
    if (!std::filesystem::is_regular_file(folder / name, absent)) return false;
    Dataset const file(
        GDALOpenEx(std::filesystem::absolute(folder / name).c_str(), GDAL_OF_RASTER, drivers, nullptr, nullptr));
    return file != nullptr && GDALGetMetadataItem(file.get(), key, nullptr) != nullptr;
  };
  for (char const* const name : {"sediment.tif", "erosion_rate.tif", "sediment_flux.tif"}) {
    if (start.has_sediment() || records(name, sediment_step_key)) names.emplace_back(name);
  }
  if (start.arguments.evolve.frames || Frames::are_in(folder)) names.emplace_back("animation.png");
  return names;
}

class Evolving {
 public:
  Evolving(EvolveStart const& start, Report& report)
      : flags_(start.arguments.evolve),
        start_(start),
        report_(report),
        outputs_(start.arguments.destination, names_of_files(start), start.files(), Frames::pattern),
        outlets_(start.read_outlets()),
        evolution_(start.read(outlets_)),
        clock_(start.clock),
        series_(start.has_sediment()),
        frames_(start, evolution_, outputs_, report) {}

  void run() {
    auto const frames = flags_.frames;
    std::int64_t const last = clock_.steps + flags_.steps.value_or(flags_.steady ? 100'000 : 121);
    std::int64_t const stretches = frames ? (last + *frames - 1) / *frames - clock_.steps / *frames : 1;
    report_.progress().expect(static_cast<int>(1 + 3 * std::clamp<std::int64_t>(stretches, 1, 1 << 28)));
    latest_ = evolution_.summary();
    if (clock_.steps == 0) series_.add(clock_, latest_, false);
    for (;; outputs_.commit()) {
      advance_to(frames ? std::min(last, (clock_.steps / *frames + 1) * *frames) : last);
      bool const is_last = clock_.steps == last || is_steady_;
      Census const census = save(frames && (clock_.steps % *frames == 0 || is_steady_), is_last);
      if (!is_last) continue;
      summarise(census);
      outputs_.commit(report_);
      return;
    }
  }

 private:
  void advance_to(std::int64_t stop) {
    report_.progress().begin("evolve", text("to step ", stop));
    auto const count = static_cast<double>(stop - clock_.steps);
    while (clock_.steps < stop && !is_steady_) {
      evolution_.step(++clock_.steps);
      report_.progress().advance(1 - static_cast<double>(stop - clock_.steps) / count);
      bool const is_sampled = Series::samples(clock_.steps) || clock_.steps == stop;
      if (!is_sampled && !flags_.steady) continue;
      latest_ = evolution_.summary();
      if (!std::isfinite(latest_.highest - latest_.lowest)) fail("the heights have overflowed by step ", clock_.steps);
      is_steady_ = flags_.steady && latest_.imbalance <= *flags_.steady;
      if (is_sampled || is_steady_) series_.add(clock_, latest_, true);
    }
  }

  Census save(bool as_frame, bool is_last) {
    std::string const frame = as_frame ? Frames::name_at(clock_.steps) : "";
    if (start_.has_sediment()) save_sediment(frame);
    series_.write_table(outputs_);
    report_.progress().begin("draw");
    Heights const heights = frames_.draw(clock_, as_frame);
    save_with_frame("heights.tif", frame, ".tif", [&](std::string const& name) {
      write_heights(outputs_, name, "evolved heights", start_.grid, heights, report_,
                    record_of(start_.arguments, clock_, start_.has_sediment()));
    });
    if (is_last) {
      series_.write_plot(outputs_);
      frames_.finish(clock_);
    }
    return heights.census;
  }

  void save_sediment(std::string const& frame) {
    auto const write = [&](std::string const& name, char const* content, std::string const& unit,
                           Raster<double> cells) {
      Format format = holding(content, {.nodata = missing<double>, .unit = unit});
      format.metadata[sediment_step_key] = text(clock_.steps);
      report_.progress().expect_another();
      write_raster(outputs_, name, start_.grid, format, rows_of(Values(std::move(cells))), report_);
    };
    save_with_frame("sediment.tif", frame, sediment_suffix, [&](std::string const& name) {
      write(name, "sediment thickness", start_.storage.unit, evolution_.sediment_thickness());
    });
    write("erosion_rate.tif", "erosion rates", "", evolution_.erosion_rate());
    write("sediment_flux.tif", "sediment fluxes", "", evolution_.sediment_flux());
  }

  void save_with_frame(std::string const& name, std::string const& frame, char const* suffix, auto const& write) {
    write(name);
    if (!frame.empty()) std::filesystem::copy_file(outputs_.staged(name), outputs_.add_to_series(frame + suffix));
  }

  void summarise(Census const& census) {
    std::int64_t const steps = clock_.steps - start_.clock.steps;
    double const mean = latest_.mean_height / start_.metres_per_unit;
    report_parameters(start_.arguments, report_);
    report_.say("Evolved", count_of(steps, "step"), ", to ",
                start_.clock.steps > 0 ? text("step ", clock_.steps, " and ") : "", "a time of ",
                rounded(clock_.time(), 6), is_steady_ ? ", at a steady state" : "");
    report_.say("Heights", rounded(census.lowest, 5), " to ", rounded(census.highest, 5), ", mean ", rounded(mean, 5));
    report_.say("Last step", volume_text(latest_.eroded), " eroded, ", volume_text(latest_.deposited),
                " deposited and ", volume_text(latest_.exported), " exported per unit of time");
    if (flags_.steady && !is_steady_) {
      report_.warn("there is no steady state yet: the heights still change at ", rounded(latest_.imbalance),
                   " of the uplift; go on with --from ", outputs_.destination("heights.tif"));
    }
    report_.record("steps", steps);
    report_.record("last_step", clock_.steps);
    report_.record("time", clock_.time());
    report_.record("valid_cells", census.valid_cells);
    report_.record("lowest", census.lowest);
    report_.record("highest", census.highest);
    report_.record("mean_height", mean);
    report_.record("eroded", latest_.eroded);
    report_.record("deposited", latest_.deposited);
    report_.record("exported", latest_.exported);
    report_.record("imbalance", latest_.imbalance);
    if (start_.has_sediment()) report_.record("sediment", latest_.sediment);
  }

  EvolveArguments const& flags_;
  EvolveStart const& start_;
  Report& report_;
  Outputs outputs_;
  Outlets outlets_;
  Evolution evolution_;
  Clock clock_;
  Series series_;
  Frames frames_;
  Summary latest_;
  bool is_steady_ = false;
};

}  // namespace

void evolve(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  EvolveStart const start(arguments, report);
  within_memory(start.subject(), start.bytes_needed(), [&] { Evolving(start, report).run(); });
}

}  // namespace terrain
