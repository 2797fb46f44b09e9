#include "commands/depressions/conditioning.hpp"

#include <algorithm>

#include "compute/depressions.hpp"

namespace terrain {
namespace {

std::string record(Coverage const& coverage, std::string const& key, char const* noun, Report& report) {
  report.record(key + "/on_grid", coverage.on_grid);
  report.record(key + "/clipped", coverage.clipped);
  report.record(key + "/outside", coverage.outside);
  return text(count_of(coverage.on_grid, noun),
              coverage.clipped > 0 ? text(", ", with_commas(coverage.clipped), " of them clipped") : "",
              coverage.outside > 0 ? text("; ", with_commas(coverage.outside), " more off the grid") : "");
}

Raster<std::uint8_t> read_sinks(MappedShapes const& sinks, Report& report) {
  Coverage coverage;
  auto marks = sinks.marks(coverage, report);
  std::int64_t const cells = std::count(marks.data(), marks.data() + marks.size(), 1);
  report.record("sinks/cells", cells);
  report.say("Sinks", count_of(cells, "cell"),
             coverage.on_grid > 0 ? " in " + record(coverage, "sinks", "shape", report) : "");
  return marks;
}

void keep(std::vector<Cell> const& pits, Grid const& grid, Raster<std::uint8_t>& sinks) {
  if (sinks.size() == 0) {
    sinks = {grid.rows, grid.columns};
    std::fill_n(sinks.data(), sinks.size(), 0);
  }
  for (Cell const pit : pits) sinks[pit] = 1;
}

}  // namespace

Conditioning::Conditioning(ConditioningArguments arguments, Input const& dem, Report& report)
    : arguments_(std::move(arguments)) {
  for (std::string const& path : arguments_.lines)
    lines_.emplace_back(MappedFlag{"--burn", "--burn-layer", Mapped::lines}, path, arguments_.lines_layer, dem, report);
  if (arguments_.sinks)
    sinks_.emplace(MappedFlag{"--sinks", "--sinks-layer", Mapped::places}, *arguments_.sinks, arguments_.sinks_layer,
                   dem, report);
}

std::vector<std::string> Conditioning::files() const {
  std::vector<std::string> all = sinks_ ? sinks_->files() : std::vector<std::string>();
  for (MappedShapes const& lines : lines_) std::ranges::copy(lines.files(), std::back_inserter(all));
  return all;
}

int Conditioning::bytes_per_cell(int height_bytes) const {
  return (lines_.empty() ? 0 : height_bytes) + (sinks_ || arguments_.keep_depth ? 1 : 0) +
         std::max(breaches() ? height_bytes + breach_scratch_per_cell : 0,
                  arguments_.keep_depth ? lakes_bytes_per_cell : 0);
}

std::optional<Values> Conditioning::apply(Input const& dem, Heights const& heights, Ground const& ground,
                                          Outlets& outlets, Report& report) const {
  std::optional<Values> lowered;
  auto const begin = [&](char const* stage) -> Values const& {
    report.progress().begin_another(stage);
    return lowered ? *lowered : heights.values;
  };
  if (!lines_.empty()) {
    Values const& surface = begin("burn");
    Lines all;
    Coverage coverage;
    for (MappedShapes const& lines : lines_) lines.add_lines(all, ground.wrap, coverage);
    report.say("Burned", record(coverage, "burn", "line", report));
    lowered = burned(surface, all, ground);
  }
  if (sinks_) outlets.sinks = read_sinks(*sinks_, report);
  if (arguments_.keep_depth) {
    auto const pits = deep_pits(begin("lakes"), *arguments_.keep_depth / heights.rise_per_value(), ground, outlets);
    report.say("Kept", count_of(std::ssize(pits), "depression"), " of ", *arguments_.keep_depth, " ", heights.unit,
               " or deeper");
    report.record("kept_depressions", std::ssize(pits));
    keep(pits, dem.grid(), outlets.sinks);
  }
  if (breaches()) {
    if (arguments_.reach) require_even_rows(ground, dem.grid(), dem.name(), "--breach");
    lowered = breached(begin("breach"), arguments_.reach.value_or(HUGE_VAL),
                       arguments_.breach_depth.value_or(HUGE_VAL) / heights.rise_per_value(), ground, outlets);
  }
  return lowered;
}

}  // namespace terrain
