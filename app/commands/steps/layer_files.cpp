#include "commands/steps/layer_files.hpp"

#include "base/ranks.hpp"

namespace terrain {

LayerFiles::LayerFiles(std::vector<std::string> const& names, bool are_optional, Arguments const& arguments,
                       Inputs const& inputs, Report& report)
    : grid_(inputs.main.grid()),
      report_(report),
      outputs_(arguments.destination, choose(names, are_optional, arguments, inputs), inputs.files()) {
  report.progress().expect(routing_steps + 3 * static_cast<int>(names_.size()));
}

/// Returns the names of the files.
std::vector<std::string> LayerFiles::choose(std::vector<std::string> const& names, bool are_optional,
                                            Arguments const& arguments, Inputs const& inputs) {
  std::vector<std::string> files;
  std::string left_out;
  for (LayerKind const& kind : layer_kinds) {
    if (!names.empty() && std::ranges::count(names, kind.name) == 0) continue;
    for (auto const ending : kind.endings) {
      if (!ending.empty()) files.push_back(text(kind.name, ending));
    }
    if (names.empty() && kind.name == "flow_angle" && arguments.flow.name != "dinf") continue;
    if (kind.needs_heights && !inputs.has_heights()) {
      if (!are_optional) fail("the layer ", kind.name, " needs heights; give a DEM beside --directions");
      left_out += text(left_out.empty() ? "" : ", ", kind.name);
      continue;
    }
    bool const needs_streams = kind.needs_streams && !(kind.name == "hand" && inputs.network);
    if (needs_streams && !arguments.min_area)
      fail("the layer ", kind.name, " needs streams; add --min-area KM2, or leave it out of --only");
    needs_streams_ |= needs_streams;
    names_.emplace(kind.name);
  }
  if (!left_out.empty()) report_.say("Left out", left_out, ", which need a DEM");
  return files;
}

bool LayerFiles::wants_any(std::initializer_list<char const*> names) const {
  return std::ranges::any_of(names, [this](char const* name) { return wants(name); });
}

void LayerFiles::write(std::string const& name, Format const& format, Rows const& rows) {
  if (wants(name)) write_raster(outputs_, name + ".tif", grid_, format, rows, report_);
}

void LayerFiles::draw(std::string const& name, std::function<Map()> const& make) {
  if (!wants(name)) return;
  report_.progress().begin("draw", name);
  Map const map = make();
  if (!is_leader()) return;
  Canvas sheet = map.sheet();
  if (picture_.valid()) picture_.get();
  picture_ =
      std::async(std::launch::async | std::launch::deferred, [this, file = name + ".png", sheet = std::move(sheet)] {
        sheet.write_png(outputs_.staged(file), outputs_.destination(file));
      });
}

void LayerFiles::commit() {
  if (picture_.valid()) picture_.get();
  outputs_.commit(report_);
}

}  // namespace terrain
