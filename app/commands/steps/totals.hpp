#pragma once

#include <optional>

#include "commands/steps/drainage.hpp"
#include "files/outputs.hpp"

namespace terrain {

/// Reports how many of the cells with data have no weight, and fails if all do.
Raster<double> read_weights(Inputs const& inputs, Directions const& directions, Report& report);

/// The rows of `totals` times `factor`, with no data where `directions` have none. Both must outlive the result.
Rows rows_of(Totals const& totals, Directions const& directions, double factor = 1);

struct Peak {
  double value = -std::numeric_limits<double>::infinity();
  Cell cell{};
};

/// The largest value of a layer, at the first cell that has it.
Peak peak_of(Rows const& rows, Grid const& grid);

/// Turns weights into their totals.
using Sum = std::function<Raster<double>(Raster<double>)>;

/// Accumulates cells, or the raster of --weights, writes accumulation.tif, and reports its largest value. Unless `sum`
/// is given, that is along the directions, with the losses of --kept. This is `accumulation_steps` steps of the
/// progress.
Totals write_accumulation(Outputs const& outputs, Inputs const& inputs, Kernels& kernels, Directions const& directions,
                          Report& report, Sum sum = {});

inline int accumulation_steps(std::optional<Input> const& weights) { return weights ? 3 : 2; }

/// The most that `write_accumulation` holds for each cell.
int accumulation_bytes_per_cell(Inputs const& inputs);

}  // namespace terrain
