#include "commands/evolve_series.hpp"

#include "files/vectors/csv.hpp"
#include "picture/plot.hpp"

namespace terrain {
namespace {

/// Divides the points' x or y by a power of 1,000 that keeps their labels short, and returns the words for it.
std::string shorten(std::vector<Curve>& curves, double Point::* axis) {
  double largest = 0;
  for (Curve const& curve : curves) {
    for (Point const point : curve.points) largest = std::fmax(largest, std::abs(point.*axis));
  }
  if (!std::isnormal(largest) || (largest >= 0.01 && largest < 1e5)) return "";
  auto const power = 3 * static_cast<int>(std::floor(std::log10(largest) / 3));
  for (Curve& curve : curves) {
    for (Point& point : curve.points) point.*axis /= std::pow(10.0, power);
  }
  return text(", in units of 1e", power);
}

}  // namespace

bool Series::samples(std::int64_t step) {
  while (step > 1000 && step % 10 == 0) step /= 10;
  return step <= 1000;
}

void Series::add(Clock const& clock, Summary summary, bool has_rates) {
  if (!has_rates) summary.eroded = summary.deposited = summary.exported = summary.imbalance = missing<double>;
  if (!has_sediment_) summary.sediment = missing<double>;
  rows_.push_back({summary, clock.steps, clock.time()});
}

void Series::write_table(Outputs const& outputs) const {
  auto const attributes_of = [](Row const& row) {
    return Attributes{{"step", row.step},
                      {"time", row.time},
                      {"lowest", row.lowest},
                      {"highest", row.highest},
                      {"relief", row.highest - row.lowest},
                      {"mean_height", row.mean_height},
                      {"eroded", row.eroded},
                      {"deposited", row.deposited},
                      {"exported", row.exported},
                      {"sediment", row.sediment},
                      {"imbalance", row.imbalance}};
  };
  CsvFile table(outputs, "series.csv", attributes_of({}));
  for (Row const& row : rows_) table.add(attributes_of(row));
  table.close();
}

void Series::write_plot(Outputs const& outputs) const {
  auto const curve = [&](char const* name, auto const& value) {
    Curve line{name, {}};
    for (Row const& row : rows_) line.points.push_back({row.time, std::invoke(value, row)});
    return line;
  };
  std::vector<Canvas> plots;
  auto const plot = [&](std::string const& caption, std::vector<Curve> curves) {
    std::string const of_time = shorten(curves, &Point::x);
    std::string const of_values = shorten(curves, &Point::y);
    plots.push_back(plot_of(curves, "time" + of_time, caption + of_values));
  };
  plot("height, m", {curve("relief", [](Row const& row) { return row.highest - row.lowest; }),
                     curve("mean height", &Row::mean_height)});
  plot("cubic metres per unit of time",
       {curve("eroded", &Row::eroded), curve("deposited", &Row::deposited), curve("exported", &Row::exported)});
  if (has_sediment_) plot("cubic metres", {curve("sediment on the land", &Row::sediment)});

  int height = 0;
  for (Canvas const& one : plots) height += one.height();
  Canvas page(plots.front().width(), height);
  for (int top = 0; Canvas const& one : plots) page.paste(one, 0, std::exchange(top, top + one.height()));
  page.write_png(outputs.staged("series.png"), outputs.destination("series.png"));
}

}  // namespace terrain
