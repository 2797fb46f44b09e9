#pragma once

#include <vector>

#include "base/heights.hpp"
#include "commands/evolve_start.hpp"
#include "picture/canvas.hpp"

namespace terrain {

/// The pictures of a run: landscape.png, the frames, and their animation.
class Frames {
 public:
  /// Of every file that a frame has.
  static constexpr char const* pattern = R"(frame_\d{6,}(\.png|\.tif|_sediment\.tif))";
  static bool are_in(std::filesystem::path const& folder);
  /// Without a suffix.
  static std::string name_at(std::int64_t step);

  Frames(EvolveStart const& start, Evolution& evolution, Outputs& outputs, Report& report)
      : start_(start), evolution_(evolution), outputs_(outputs), report_(report) {}

  /// Stages the picture of the present heights, and returns them. A frame's colours span all frames so far.
  Heights draw(Clock const& clock, bool as_frame);

  /// Draws earlier frames again where the span has grown since, and stages the animation. It changes the heights.
  void finish(Clock const& clock);

 private:
  struct Drawn {
    Clock clock;
    Census span;
  };

  [[nodiscard]] Heights paint(Clock const& clock, std::string const& name);

  EvolveStart const& start_;
  Evolution& evolution_;
  Outputs& outputs_;
  Report& report_;
  Census span_;
  std::vector<Drawn> drawn_;
  Canvas latest_{0, 0};
};

}  // namespace terrain
