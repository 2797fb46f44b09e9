#pragma once

#include <chrono>
#include <string>
#include <utility>
#include <vector>

namespace terrain {

/// Times the stages of a run, and shows a bar if standard error is a terminal.
class Progress {
 public:
  using Seconds = std::vector<std::pair<std::string, double>>;

  Progress();
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress();

  /// How many times `begin` will be called: the length of the bar.
  void expect(int steps) { expected_steps_ = steps; }

  /// Ends the present step and begins one of `stage`. The times of a stage's steps add up.
  void begin(std::string const& stage, std::string const& subject = "");

  void expect_another() { ++expected_steps_; }

  /// As `begin`, for a step that `expect` has not counted.
  void begin_another(std::string const& stage) {
    expect_another();
    begin(stage);
  }

  /// Says how much of the present step is done, from 0 to 1.
  void advance(double fraction);

  /// Ends the present step. Until the next, time counts only towards the total.
  void pause();

  /// Ends the last step, wipes the bar, and returns each stage's time and then the "total".
  Seconds finish();

 private:
  using Clock = std::chrono::steady_clock;

  void show(std::string const& line);

  bool on_terminal_;
  int expected_steps_ = 1;
  int steps_begun_ = 0;
  std::string stage_;
  std::string subject_;
  std::string shown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point step_start_ = start_;
  Seconds seconds_;
};

}  // namespace terrain
