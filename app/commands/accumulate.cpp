// thalweg accumulate: directions, from any program, to accumulation.

#include "base/memory.hpp"
#include "commands/steps/drainage.hpp"
#include "commands/steps/totals.hpp"
#include "files/directions/directions.hpp"

namespace terrain {

void accumulate(Arguments const& arguments, Report& report) {
  report.progress().begin("read");
  Inputs const inputs(arguments, Role::directions, report);
  Grid const& grid = inputs.main.grid();
  std::string const encoding = encoding_of(inputs.main, arguments.encoding);
  report.say("Encoding", encoding);
  report.record("encoding", encoding);
  report.progress().expect(1 + accumulation_steps(inputs.weights));

  int const while_reading = bytes_per_value(inputs.main) + 4 + 2;  // as stored, as codes, and masks
  int const per_cell = std::max(while_reading, 1 + accumulation_bytes_per_cell(inputs));
  double const bytes = static_cast<double>(grid.cells()) * per_cell + Kernels::host_bytes(grid) + line_bytes(grid);
  within_memory(inputs.subject(), bytes, [&] {
    Outputs outputs(arguments.destination, {"accumulation.tif"}, inputs.files());
    Directions const directions = read_directions(inputs.main, encoding, arguments.codes_follow, report);
    Kernels kernels(grid);
    write_accumulation(outputs, inputs, kernels, directions, report);
    outputs.commit(report);
  });
}

}  // namespace terrain
