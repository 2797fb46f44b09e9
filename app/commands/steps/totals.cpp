#include "commands/steps/totals.hpp"

#include <algorithm>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "files/rasters/read.hpp"
#include "files/rasters/resample.hpp"
#include "files/rasters/write.hpp"

namespace terrain {
namespace {

Raster<double> read_shares(Inputs const& inputs, Directions const& directions, Report& report) {
  Raster<double> shares = inputs.kept.read(inputs.main.grid(), report);
  if (!inputs.kept.raster) return shares;
  for (Cell cell; cell.row < shares.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < shares.columns(); ++cell.column) {
      if (directions[cell] == no_data_direction || (shares[cell] >= 0 && shares[cell] <= 1)) continue;
      fail("--kept ", inputs.kept.raster->name(), " has ", is_missing(shares[cell]) ? "no value" : text(shares[cell]),
           " at ", inputs.main.grid().place_of(cell), "; a share is from 0 to 1");
    }
  }
  return shares;
}

Totals accumulate(Kernels& kernels, Directions const& directions, Inputs const& inputs, Sum const& sum,
                  Report& report) {
  Raster<double> quantities;
  if (inputs.weights) {
    report.progress().begin("read", "weights");
    quantities = read_weights(inputs, directions, report);
  }
  report.progress().begin("accumulate");
  if (sum) return sum(inputs.weights ? std::move(quantities) : tabulated<double>(directions, [](Cell) { return 1; }));
  return inputs.weights ? kernels.sum_weights(directions, std::move(quantities)) : kernels.count_cells(directions);
}

}  // namespace

Raster<double> read_weights(Inputs const& inputs, Directions const& directions, Report& report) {
  if (!inputs.weights) return {};
  Input const& weights = *inputs.weights;
  Raster<double> quantities = inputs.resampling
                                  ? read_resampled(weights, inputs.main.grid(), *inputs.resampling, report)
                                  : read_quantities(weights, report);
  std::vector<std::int64_t> valid(directions.rows());
  std::vector<std::int64_t> lacking(directions.rows());
  in_parallel(directions.rows(), [&](std::int64_t row) {
    auto const ways = directions.line(row);
    auto const values = quantities.line(row);
    for (std::size_t i = 0; i < ways.size(); ++i) {
      valid[row] += ways[i] != no_data_direction ? 1 : 0;
      lacking[row] += ways[i] != no_data_direction && is_missing(values[i]) ? 1 : 0;
    }
  });
  std::int64_t const cells = total_on_ranks(valid);
  std::int64_t const count = total_on_ranks(lacking);
  if (count == cells) fail("--weights ", weights.name(), " has no value at any cell that has data");
  report.say("Weights", with_commas(count), " of ", count_of(cells, "cell"), " missing",
             count > 0 ? ", taken as 0" : "");
  report.record("missing_weights", count);
  return quantities;
}

Rows rows_of(Totals const& totals, Directions const& directions, double factor) {
  return [&totals, &directions, factor](std::int64_t row, std::span<double> values) {
    auto const convert = [&](auto const& raster) {
      std::ranges::transform(raster.line(row), directions.line(row), values.begin(),
                             [factor](double total, int direction) {
                               return total * (direction == no_data_direction ? missing<double> : factor);
                             });
    };
    std::visit(convert, totals);
  };
}

Peak peak_of(Rows const& rows, Grid const& grid) {
  Strip const strip = strip_of(grid.rows);
  std::vector<Peak> of_row(strip.rows + 1);  // a strip may have no rows
  in_parallel(strip.rows, [&](std::int64_t row) {
    Raster<double> line(1, grid.columns);
    rows(row, line.row(0));
    double peak = Peak{}.value;
#pragma omp simd reduction(max : peak)
    for (std::int64_t column = 0; column < line.columns(); ++column)
      peak = line(0, column) > peak ? line(0, column) : peak;
    if (peak > Peak{}.value)
      of_row[row] = {peak, {strip.top + row, std::ranges::find(line.row(0), peak) - line.row(0).begin()}};
  });
  return std::ranges::max(gathered(std::ranges::max(of_row, {}, &Peak::value)), {}, &Peak::value);
}

Totals write_accumulation(Outputs const& outputs, Inputs const& inputs, Kernels& kernels, Directions const& directions,
                          Report& report, Sum sum) {
  Grid const& grid = inputs.main.grid();
  auto const& weights = inputs.weights;
  if (inputs.kept.is_given()) {
    sum = [&](Raster<double> own) {
      return sum_with_losses(directions, std::move(own), read_shares(inputs, directions, report), grid);
    };
  }
  Totals totals = accumulate(kernels, directions, inputs, sum, report);
  Rows const rows = rows_of(totals, directions);
  // A count is never 0, but a sum can be anything.
  Storage const storage{.type = std::holds_alternative<Raster<double>>(totals) ? GDT_Float64 : GDT_UInt32,
                        .nodata = weights ? missing<double> : 0,
                        .unit = weights ? weights->storage().unit : "cells"};
  write_raster(outputs, "accumulation.tif", grid, holding("accumulation", storage), rows, report);

  Peak const peak = peak_of(rows, grid);
  Point const centre = grid.centre_of(peak.cell);
  report.say("Largest flow", weights ? text(peak.value) : count_of(std::llround(peak.value), "cell"), " at ",
             grid.place_of(peak.cell));
  report.record("largest_accumulation/value", peak.value);
  report.record("largest_accumulation/row", grid.turned(peak.cell).row);
  report.record("largest_accumulation/column", grid.turned(peak.cell).column);
  report.record("largest_accumulation/x", centre.x);
  report.record("largest_accumulation/y", centre.y);
  return totals;
}

int accumulation_bytes_per_cell(Inputs const& inputs) {
  if (inputs.kept.is_given()) return 8 + losses_bytes_per_cell;
  return inputs.weights || inputs.main.grid().cells() > std::numeric_limits<std::uint32_t>::max() ? 8 : 4;
}

}  // namespace terrain
