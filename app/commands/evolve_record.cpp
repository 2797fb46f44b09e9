#include "commands/evolve_record.hpp"

#include <cpl_conv.h>

#include <filesystem>

namespace terrain {
namespace {

constexpr std::string_view raster_mark = "raster ";
constexpr char const* has_sediment_key = "THALWEG_HAS_SEDIMENT";

enum class Kind { number, number_or_raster, raster, word };

/// Calls `visit(flag, key, kind, member)` for each flag that sets the physics.
template <class SomeArguments, class Visit>
void for_each_setting(SomeArguments& arguments, Visit const& visit) {
  auto& own = arguments.evolve;
  visit("--k", "THALWEG_K", Kind::number_or_raster, own.k);
  visit("--m", "THALWEG_M", Kind::number, own.m);
  visit("--n", "THALWEG_N", Kind::number, own.n);
  visit("--dt", "THALWEG_DT", Kind::number, own.dt);
  visit("--uplift", "THALWEG_UPLIFT", Kind::number_or_raster, own.uplift);
  visit("--diffusivity", "THALWEG_DIFFUSIVITY", Kind::number_or_raster, own.diffusivity);
  visit("--deposition", "THALWEG_DEPOSITION", Kind::number_or_raster, own.deposition);
  visit("--rain", "THALWEG_RAIN", Kind::number_or_raster, own.rain);
  visit("--flow", "THALWEG_FLOW", Kind::word, own.flow);
  visit("--exponent", "THALWEG_EXPONENT", Kind::number, own.exponent);
  visit("--through-depressions", "THALWEG_THROUGH_DEPRESSIONS", Kind::number, own.through_depressions);
  visit("--wrap", wrap_key, Kind::word, arguments.wrap);
  visit("--fixed", "THALWEG_FIXED", Kind::word, own.fixed);
  visit("--outlets", "THALWEG_OUTLETS", Kind::raster, arguments.outlets);
  visit("--nodata-is-wall", "THALWEG_NODATA_IS_WALL", Kind::number, arguments.nodata_is_wall);
}

template <class T>
std::string text_of(Kind kind, T const& setting) {
  if constexpr (std::is_same_v<T, std::string>) {
    bool const is_path = kind == Kind::raster || (kind != Kind::word && !number_in(setting, Comma::is_refused));
    return is_path ? text(raster_mark, printable(CPLGetFilename(setting.c_str()))) : setting;
  } else {
    return exact_text(setting);
  }
}

std::optional<double> recorded_number(Input const& start, char const* key) {
  std::string const item = start.metadata(key);
  auto const number = number_in(item);
  if (!item.empty() && !(number && std::abs(*number) < 1e300))
    fail(start.name(), " has \"", item, "\" as its ", key, ", which is no number");
  return number;
}

std::int64_t recorded_steps(Input const& start, char const* key) {
  return static_cast<std::int64_t>(std::clamp(recorded_number(start, key).value_or(0), 0.0, 0x1p53));
}

}  // namespace

Arguments resumed(Arguments given, Input const& start) {
  bool const has_new_sides = given.evolve.fixed.has_value();
  for_each_setting(given, [&]<class T>(char const* flag, char const* key, Kind kind, std::optional<T>& setting) {
    std::string const item = start.metadata(key);
    if (setting || item.empty() || (kind == Kind::raster && has_new_sides)) return;
    if (item.starts_with(raster_mark)) {
      fail(start.name(), " was evolved with the ", item, " as ", flag, "; give ", flag, " again");
    }
    if constexpr (std::is_same_v<T, std::string>) {
      setting = kind == Kind::word ? item : exact_text(recorded_number(start, key).value_or(0));
    } else {
      setting = static_cast<T>(recorded_number(start, key).value_or(0));
    }
  });
  if (!given.wrap && !start.metadata(steps_key).empty()) given.wrap = "none";  // even round the globe
  return given;
}

Arguments with_defaults(Arguments given) {
  EvolveArguments& own = given.evolve;
  Physics const usual;
  auto const fall_back = [](std::optional<std::string>& flag, Term const& term) {
    if (!flag) flag = exact_text(std::get<double>(term));
  };
  fall_back(own.k, usual.k);
  fall_back(own.uplift, usual.uplift);
  fall_back(own.diffusivity, usual.diffusivity);
  fall_back(own.deposition, usual.deposition);
  fall_back(own.rain, usual.rain);
  own.m = own.m.value_or(usual.m);
  own.n = own.n.value_or(usual.n);
  own.dt = own.dt.value_or(usual.dt);
  own.flow = own.flow.value_or(usual.flow.name);
  own.exponent = own.flow == "freeman" ? std::optional(own.exponent.value_or(usual.flow.exponent)) : std::nullopt;
  if (given.outlets) own.fixed.reset();
  return given;
}

std::optional<std::string> sediment_beside(Input const& start) {
  if (start.metadata(has_sediment_key).empty()) return {};
  std::filesystem::path const heights = start.source().paths.front();
  std::string const own = heights.parent_path() / (heights.stem().string() + sediment_suffix);
  for (std::string const& path : {own, (heights.parent_path() / "sediment.tif").string()}) {
    if (VSIStatBufL status; VSIStatL(path.c_str(), &status) == 0) return path;
  }
  fail(start.name(),
       " has sediment, but no sediment.tif lies beside it; give that file as --sediment, or --sediment 0");
}

Clock clock_of(Input const& start, double dt) {
  Clock const earlier{recorded_steps(start, steps_key), recorded_steps(start, "THALWEG_STEPS_BEFORE_DT"),
                      recorded_number(start, "THALWEG_TIME_BEFORE_DT").value_or(0),
                      recorded_number(start, "THALWEG_DT").value_or(dt)};
  return earlier.dt == dt ? earlier : Clock{earlier.steps, earlier.steps, earlier.time(), dt};
}

Metadata record_of(Arguments const& arguments, Clock const& clock, bool has_sediment) {
  Metadata record{{steps_key, text(clock.steps)}, {"THALWEG_TIME", exact_text(clock.time())}};
  if (clock.steps_before_dt > 0) {
    record["THALWEG_STEPS_BEFORE_DT"] = text(clock.steps_before_dt);
    record["THALWEG_TIME_BEFORE_DT"] = exact_text(clock.time_before_dt);
  }
  if (has_sediment) record.emplace(has_sediment_key, "1");
  for_each_setting(arguments, [&](char const*, char const* key, Kind kind, auto const& setting) {
    if (!setting) return;
    std::string const item = text_of(kind, *setting);
    auto const number = number_in(item, Comma::is_refused);
    record[key] = number ? exact_text(*number) : item;
  });
  return record;
}

void report_parameters(Arguments const& arguments, Report& report) {
  std::string line;
  char const* heading = "Parameters";
  for_each_setting(arguments, [&](std::string const& flag, char const*, Kind kind, auto const& setting) {
    if (!setting) return;
    std::string name = flag.substr(2);
    std::string const item = text_of(kind, *setting);
    if (line.size() > 60) report.say(std::exchange(heading, ""), std::exchange(line, {}), ",");
    line += text(line.empty() ? "" : ", ", name, " ", item);
    std::ranges::replace(name, '-', '_');
    auto const number = number_in(item, Comma::is_refused);
    number ? report.record("parameters/" + name, *number) : report.record("parameters/" + name, item);
  });
  report.say(heading, line);
}

}  // namespace terrain
