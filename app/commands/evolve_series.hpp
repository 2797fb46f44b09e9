#pragma once

#include <vector>

#include "commands/evolve_record.hpp"

namespace terrain {

/// The figures of a run's steps, as series.csv and series.png.
class Series {
 public:
  /// The steps up to 1,000, and those with three significant digits: a long run stays short, and no restart changes it.
  static bool samples(std::int64_t step);

  explicit Series(bool has_sediment) : has_sediment_(has_sediment) {}

  /// With `has_rates` false, it is the state before the first step.
  void add(Clock const& clock, Summary summary, bool has_rates);

  void write_table(Outputs const& outputs) const;
  void write_plot(Outputs const& outputs) const;

 private:
  struct Row : Summary {
    std::int64_t step;
    double time;
  };

  bool has_sediment_;
  std::vector<Row> rows_;
};

}  // namespace terrain
