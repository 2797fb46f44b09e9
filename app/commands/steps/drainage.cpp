#include "commands/steps/drainage.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "files/rasters/read.hpp"
#include "files/rasters/resample.hpp"
#include "place/seam.hpp"

namespace terrain {
namespace {

struct Rise {
  std::int64_t cells = 0;
  double greatest = 0;
  double volume = 0;

  Rise& operator+=(Rise const& more) {
    return *this = {cells + more.cells, std::max(greatest, more.greatest), volume + more.volume};
  }
};

/// Of the cells in which `upper` lies higher: in the heights' unit, and in cubic metres or else NaN.
Rise rise_between(Values const& lower, Values const& upper, Input const& dem, Ground const& ground) {
  Strip const strip = strip_of(dem.grid().rows);
  std::vector<Rise> of_row(strip.rows);
  Rows const rises = rows_between(lower, upper);
  in_parallel(strip.rows, [&](std::int64_t row) {
    Raster<double> line(1, dem.grid().columns);
    rises(row, line.row(0));
    std::int64_t cells = 0;
    double greatest = 0;
    double volume = 0;
#pragma omp simd reduction(+ : cells, volume) reduction(max : greatest)
    for (std::int64_t column = 0; column < line.columns(); ++column) {
      double const depth = line(0, column) > 0 ? line(0, column) : 0;
      cells += depth > 0 ? 1 : 0;
      greatest = depth > greatest ? depth : greatest;
      volume += depth;
    }
    volume *= ground.distortion ? 0 : ground.shape_of({strip.top + row, 0}).area;
    for (std::int64_t column = 0; ground.distortion && column < line.columns(); ++column) {
      if (line(0, column) > 0) volume += line(0, column) * ground.shape_of({strip.top + row, column}).area;
    }
    of_row[row] = {cells, greatest, volume};
  });
  Rise rise = total_on_ranks(of_row);
  rise.greatest *= std::abs(dem.storage().scale);
  try {
    rise.volume *= std::abs(dem.storage().scale) * dem.metres_per_height_unit();
  } catch (std::runtime_error const&) {  // routing does not need the unit
    rise.volume = missing<double>;
  }
  return rise;
}

std::string text_of(Rise const& rise, Heights const& heights) {
  std::string cells = text(with_commas(rise.cells), " of ", count_of(heights.census.valid_cells, "valid cell"));
  std::string const& unit = heights.storage.unit;
  if (rise.cells == 0) return cells;
  return text(cells, ", by up to ", rounded(rise.greatest), unit.empty() ? "" : " ", unit,
              is_missing(rise.volume) ? "" : "; " + volume_text(rise.volume));
}

/// A number from 0 to `most`, or a raster on the grid.
Field field_of(char const* flag, std::optional<std::string> const& value, double most, char const* rule,
               Input const& main, Report& report) {
  if (!value) return {};
  auto const number = number_in(*value, Comma::is_refused);
  if (!number) return {{}, main.beside(flag, *value, Role::quantities, report)};
  if (!(*number >= 0 && *number <= most)) fail(flag, " is ", *number, "; ", rule);
  return {number, {}};
}

Source directions_of(Arguments const& arguments, Source source) {
  source.paths = {arguments.directions.value_or("")};
  if (arguments.directions_nodata) source.nodata = arguments.directions_nodata;
  source.nodata_flag = "--directions-nodata";
  return source;
}

/// A sea lies at a stored value of 0, along much of the grid's edge.
void warn_of_sea(Input const& dem, Heights const& heights, Report& report) {
  constexpr double least_share_of_edge = 0.05;
  constexpr std::int64_t least_cells = 400;
  Grid const& grid = dem.grid();
  Strip const strip = strip_of(grid.rows);
  auto const count_zeros = [&](bool on_edge_alone) {
    std::vector<std::int64_t> of_row(strip.rows);
    auto const count = [&](auto const& raster) {
      in_parallel(strip.rows, [&](std::int64_t row) {
        auto const line = raster.line(row);
        bool const is_whole = !on_edge_alone || strip.top + row == 0 || strip.top + row == grid.rows - 1;
        of_row[row] = is_whole ? std::ranges::count(line, 0) : int{line.front() == 0} + int{line.back() == 0};
      });
    };
    std::visit(count, heights.values);
    return total_on_ranks(of_row);
  };
  if (!dem.metadata(steps_key).empty() || std::ranges::count(dem.source().verdicts.real, 0) > 0) return;
  std::int64_t const on_edge = count_zeros(true);
  if (static_cast<double>(on_edge) < least_share_of_edge * 2 * static_cast<double>(grid.rows + grid.columns)) return;
  std::int64_t const zeros = count_zeros(false);
  if (zeros < std::max(least_cells, 3 * on_edge) || zeros == heights.census.valid_cells) return;
  report.warn(
      dem.name(), " has ", count_of(zeros, "cell"), " of exactly 0, which reach its edge; if they are the sea, add ",
      dem.storage().nodata ? "--missing 0" : "--nodata 0", " so that rivers end at the coast, or else --real 0");
}

}  // namespace

double line_bytes(Grid const& grid) {
  constexpr int per_row = 80;                 // each row's tallies, and its cell size
  constexpr int per_column_and_thread = 104;  // the rows that a picture's rivers are traced through
  return writing_bytes(grid) + static_cast<double>(per_row * strip_of(grid.rows).rows) +
         static_cast<double>(per_column_and_thread * grid.columns * std::min<std::int64_t>(grid.rows, host_threads()));
}

Raster<double> Field::read(Grid const& grid, Report& report) const {
  if (raster) return read_quantities(*raster, report);
  Raster<double> values(grid.rows, grid.columns);
  std::fill_n(values.data(), values.size(), everywhere.value_or(0));
  return values;
}

Inputs::Inputs(Arguments const& arguments, Role role, Report& report)
    : main(arguments.input.paths.empty() ? Input(directions_of(arguments, arguments.input), Role::directions, report)
                                         : Input(arguments.input, role, report)),
      conditioning(arguments.conditioning, main, report),
      resampling(arguments.resampling),
      kept(field_of("--kept", arguments.kept, 1, "a share is from 0 to 1", main, report)),
      runoff(field_of("--runoff", arguments.runoff, std::numeric_limits<double>::max(),
                      "a depth is finite and at least 0", main, report)) {
  if (arguments.outlets) outlets = main.beside("--outlets", *arguments.outlets, Role::mask, report);
  if (arguments.weights && resampling) {
    weights =
        cropped_to(Input::of_flag(*arguments.weights, Role::quantities, arguments.input.verdicts, report), main.grid());
  } else if (arguments.weights) {
    weights = main.beside("--weights", {.paths = {*arguments.weights}}, Role::quantities,
                          "; --resample nearest, bilinear or average brings it there", report);
  }
  if (arguments.directions && has_heights())
    directions = main.beside("--directions", directions_of(arguments, {}), Role::directions, "", report);
  if (arguments.network)
    network.emplace(MappedFlag{"--hand-from", "--layer", Mapped::rivers}, *arguments.network, arguments.network_layer,
                    main, report);
  main.describe(report);
  join_edges(arguments, report);
}

void Inputs::join_edges(Arguments const& arguments, Report& report) {
  std::string const recorded = (directions ? *directions : main).metadata(wrap_key);
  Wrap const wrap = wrap_of(main.grid(), arguments.wrap || recorded.empty() ? arguments.wrap : recorded, main.name());
  std::string const& name = wrap_names[static_cast<std::size_t>(wrap)];
  report.record("wrap", name);
  if (wrap == Wrap::none) return;
  report.say("Edges that join", name);
  main.join_edges(wrap);
  if (directions) directions->join_edges(wrap);
}

std::vector<std::string> Inputs::files() const {
  std::vector<std::string> all = main.files();
  for (auto const* input : {&outlets, &weights, &kept.raster, &runoff.raster, &directions}) {
    if (*input) std::ranges::copy((*input)->files(), std::back_inserter(all));
  }
  if (network) std::ranges::copy(network->files(), std::back_inserter(all));
  std::ranges::copy(conditioning.files(), std::back_inserter(all));
  return all;
}

std::string Inputs::subject() const { return text(main.name(), ", of ", main.grid().size_text(), ","); }

Outlets read_outlets(Inputs const& inputs, Arguments const& arguments, Report& report) {
  return {arguments.nodata_is_wall.value_or(false),
          inputs.outlets ? read_mask(*inputs.outlets, report) : Raster<std::uint8_t>()};
}

Surfaces fill_depressions(Kernels& kernels, Inputs const& inputs, Heights const& heights, Ground const& ground,
                          Outlets& outlets, Report& report) {
  Input const& dem = inputs.main;
  warn_of_sea(dem, heights, report);
  std::optional<Values> lowered = inputs.conditioning.apply(dem, heights, ground, outlets, report);
  report.progress().begin("fill");
  Filled filled = kernels.fill(lowered ? *lowered : heights.values, outlets);
  report.progress().pause();

  Rise const cut = lowered ? rise_between(filled.values, heights.values, dem, ground) : Rise();
  Rise const rise = rise_between(heights.values, filled.values, dem, ground);
  if (lowered) report.say("Cut", text_of(cut, heights));
  report.say("Raised by fill", text_of(rise, heights));
  report.record("valid_cells", heights.census.valid_cells);
  report.record("cut_cells", cut.cells);
  report.record("greatest_cut", cut.greatest);
  report.record("cut_m3", cut.volume);
  report.record("raised_cells", rise.cells);
  report.record("greatest_rise", rise.greatest);
  report.record("raised_m3", rise.volume);
  report.record("undrained_cells", filled.undrained_cells);
  if (filled.undrained_cells > 0) {
    report.warn(count_of(filled.undrained_cells, "cell"), " can reach no outlet, such as ",
                dem.grid().place_of(filled.first_undrained),
                "; depressions there are not filled, and their pits have no flow");
  }
  return {std::move(lowered), std::move(filled.values)};
}

}  // namespace terrain
