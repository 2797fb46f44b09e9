// A host code drives a landscape that deposits sediment. Between steps it lets the crust rebound where rivers have
// unloaded it and sink where they have loaded it, and makes it rain more on high ground.

#include <cmath>
#include <cstdio>
#include <thalweg/landscape.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Model = thalweg::landscape::Model<double, Exec>;

/// A range rises in the north, and sheds its sediment into a basin in the south.
struct CrustAndClimate {
  Model::Field<double const> heights, erosion_rate;
  Model::Field<double> uplift, rain;

  KOKKOS_FUNCTION void operator()(int row, int column) const {
    double const tectonics = row < heights.extent_int(0) / 2 ? 1e-3 : -1e-4;  // metres a year
    uplift(row, column) = tectonics + 0.3 * erosion_rate(row, column);
    rain(row, column) = 1 + std::fmax(heights(row, column), 0.0) / 1000;
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  int const rows = 60, columns = 80;
  Model::Field<double> const uplift("uplift", rows, columns), rain("rain", rows, columns);
  Model model(Exec(), rows, columns, /*seed=*/1,
              {.k = 2e-5,
               .m = 0.5,
               .n = 1,
               .uplift = uplift,
               .dt = 2e4,
               .deposition = 1,
               .rain = rain,
               .cell_size = {500, 500},
               .fixed_sides = {.south = true},
               .wrap = thalweg::Wrap::east_west});

  for (int step = 0; step < 100; ++step) {
    Kokkos::parallel_for("host", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {rows, columns}),
                         CrustAndClimate{model.heights(), model.erosion_rate(), uplift, rain});
    model.step();
  }

  auto const last = model.summary();
  std::printf("m³ a year: %.0f eroded, %.0f deposited, %.0f exported. The basin holds %.0f km³\n", last.eroded,
              last.deposited, last.exported, last.sediment / 1e9);
  bool const is_balanced = std::fabs(last.eroded - last.deposited - last.exported) < 1e-10 * last.eroded;
  return is_balanced && last.sediment > 0 ? 0 : 1;
}
