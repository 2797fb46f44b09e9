#include "commands/evolve_frames.hpp"

#include <iomanip>
#include <regex>

#include "files/animation.hpp"
#include "files/rasters/heights.hpp"
#include "picture/relief.hpp"
#include "picture/rivers.hpp"

namespace terrain {

bool Frames::are_in(std::filesystem::path const& folder) {
  std::error_code absent;
  std::regex const frame(pattern);
  return std::ranges::any_of(std::filesystem::directory_iterator(folder, absent), [&](auto const& entry) {
    return std::regex_match(entry.path().filename().string(), frame);
  });
}

std::string Frames::name_at(std::int64_t step) { return text("frame_", std::setfill('0'), std::setw(6), step); }

Heights Frames::paint(Clock const& clock, std::string const& name) {
  Grid const& grid = start_.grid;
  Snapshot now = evolution_.snapshot();
  Census census;
  auto const& cells = std::get<Raster<double>>(now.heights);
  for (std::int64_t row = 0; row < cells.rows(); ++row) census += census_of(cells.row(row));
  Heights heights{std::move(now.heights), census, start_.storage,
                  start_.storage.unit.empty() ? "m" : start_.storage.unit};
  span_ += census;

  Map map(Frame(grid, start_.ground));
  Key& time = map.legend.emplace_back("time", 200);
  time.label(0, rounded(clock.time(), 6));
  paint_relief(map, grid, heights, start_.arguments.evolve.frames ? std::optional(span_) : std::nullopt);
  if (start_.has_lakes()) {
    Outlets const fixed{true, evolution_.fixed()};
    paint_lakes(map, grid, heights, Kernels(grid, sizeof(double), start_.ground).fill(heights.values, fixed).values);
  }
  paint_rivers(map, now.directions, rows_of(now.areas), smallest_visible_river(map.frame));
  latest_ = map.sheet();
  latest_.write_png(outputs_.staged(name), outputs_.destination(name));
  return heights;
}

Heights Frames::draw(Clock const& clock, bool as_frame) {
  Heights heights = paint(clock, "landscape.png");
  if (as_frame) {
    std::filesystem::copy_file(outputs_.staged("landscape.png"), outputs_.add_to_series(name_at(clock.steps) + ".png"));
    drawn_.push_back({clock, span_});
  }
  return heights;
}

void Frames::finish(Clock const& clock) {
  if (drawn_.empty()) return;
  Canvas const last = latest_;
  std::vector<std::string> pictures;
  for (auto const& [then, span] : drawn_) {
    std::string const name = name_at(then.steps);
    bool const is_stale = span.lowest != span_.lowest || span.highest != span_.highest;
    if (is_stale) {
      report_.progress().expect_another();
      evolution_.replace_heights(start_.read_own(outputs_.destination(name + ".tif")));
      report_.progress().begin_another("draw");
      std::ignore = outputs_.add_to_series(name + ".png");
      std::ignore = paint(then, name + ".png");
    }
    pictures.push_back(is_stale || then.steps == clock.steps ? outputs_.staged(name + ".png")
                                                             : outputs_.destination(name + ".png"));
  }
  if (drawn_.back().clock.steps != clock.steps) pictures.push_back(outputs_.staged("landscape.png"));

  auto const [width, height] = size_round(pictures);
  Canvas still(width, height);
  still.paste(last, 0, 0);
  std::string const path = outputs_.staged("animation.png");
  still.write_png(path, outputs_.destination("animation.png"));
  write_animation(path, outputs_.destination("animation.png"), path, pictures);
}

}  // namespace terrain
