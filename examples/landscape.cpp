// A block rises until its rivers cut down as fast. Every slope then follows from the area that drains through it.

#include <cmath>
#include <cstdio>
#include <thalweg/landscape.hpp>

namespace flow = thalweg::flow;
namespace landscape = thalweg::landscape;
using Exec = Kokkos::DefaultExecutionSpace;
using Model = landscape::Model<double, Exec>;

constexpr double erodibility = 1e-5, uplift_rate = 1e-3, cell_side = 200;  // metres and years

/// How far a cell's slope is from the steady one, as a share of it.
struct Imbalance {
  Model::Field<double const> heights, areas;
  Model::Field<std::int8_t const> directions;

  KOKKOS_FUNCTION void operator()(int row, int column, double& worst) const {
    int const direction = directions(row, column);
    if (direction < 0) return;
    double const drop =
        heights(row, column) - heights(row + flow::row_step(direction), column + flow::column_step(direction));
    double const slope = drop / (direction % 2 == 0 ? cell_side : cell_side * std::sqrt(2.0));
    worst = std::fmax(worst, std::fabs(slope * erodibility * std::sqrt(areas(row, column)) / uplift_rate - 1));
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  int const rows = 100, columns = 150, seed = 1;
  Model model(
      Exec(), rows, columns, seed,
      {.k = erodibility, .m = 0.5, .n = 1, .uplift = uplift_rate, .dt = 1e6, .cell_size = {cell_side, cell_side}});

  double worst = 1;
  model.run(1000, [&](Model& now) {
    Kokkos::parallel_reduce("imbalance", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {rows, columns}),
                            Imbalance{now.heights(), now.drainage_area(), now.directions()},
                            Kokkos::Max<double>(worst));
    return worst > 1e-6;
  });
  std::printf("after %.0f million years every slope is within %.1e of U / (K sqrt(A))\n", model.time() / 1e6, worst);
  return worst <= 1e-6 ? 0 : 1;
}
