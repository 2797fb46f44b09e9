// A mountain range from two libraries that share one View of heights. Thalweg routes the water and cuts the valleys.
// Kokkos Kernels solves the hillslopes' diffusion as one sparse system, where Model::diffuse would split it by
// direction.

#include <cmath>
#include <cstdio>
#include <numbers>
#include <thalweg/landscape.hpp>

#include "conjugate_gradient.hpp"
#include "diffusion_matrix.hpp"

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Model = thalweg::landscape::Model<double, Exec>;
using Solver = ConjugateGradient<Exec>;
using HostGrid = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;

// Metres and years.
constexpr int rows = 81, columns = 121;
constexpr double dx = 50, dy = 40, dt = 5e4, uplift_rate = 1e-3, diffusivity = 0.05;
constexpr double along_x = diffusivity * dt / (dx * dx), along_y = diffusivity * dt / (dy * dy);

class Range {
 public:
  Range(double erodibility, double uplift)
      : model_(Exec(), rows, columns, /*seed=*/1,
               {.k = erodibility, .m = 0.5, .n = 1, .uplift = uplift, .dt = dt, .cell_size = {dx, dy}}),
        solver_(diffusion_matrix<Solver::Matrix>(model_.fixed(), along_x, along_y)) {}

  void lift_and_erode() { model_.step(); }

  /// Returns the solver's iterations. Its vector is the model's own heights: nothing is copied.
  int diffuse() { return solver_.solve_in_place(Solver::Vector(heights().data(), heights().size())); }

  Model::Field<double> heights() { return model_.heights(); }

  HostGrid snapshot() {
    HostGrid copy("snapshot", rows, columns);
    Kokkos::deep_copy(copy, heights());
    return copy;
  }

 private:
  Model model_;
  Solver solver_;
};

/// Sine waves, as they are after that many steps of diffusion alone. Each step divides a wave by its eigenvalue.
HostGrid waves_after(int steps) {
  HostGrid waves("waves", rows, columns);
  for (int wave = 1; wave <= 12; ++wave) {
    double const kx = std::numbers::pi * (2 * wave - 1) / (columns - 1), ky = std::numbers::pi * wave / (rows - 1);
    double const eigenvalue = 1 + 2 * along_x * (1 - std::cos(kx)) + 2 * along_y * (1 - std::cos(ky));
    double const amplitude = 100 / std::pow(eigenvalue, steps);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        waves(row, column) += amplitude * std::sin(kx * column) * std::sin(ky * row);
      }
    }
  }
  return waves;
}

/// The cells inside the edge whose error is not within a micrometre.
int count_wrong(auto const& error_at) {
  int wrong = 0;
  for (int row = 1; row < rows - 1; ++row) {
    for (int column = 1; column < columns - 1; ++column) wrong += std::abs(error_at(row, column)) < 1e-6 ? 0 : 1;
  }
  return wrong;
}

/// With no rivers and no uplift, the answer is known.
bool waves_decay_as_they_must() {
  int const steps = 5;
  Range range(0, 0);
  Kokkos::deep_copy(range.heights(), waves_after(0));
  for (int step = 0; step < steps; ++step) {
    range.lift_and_erode();
    range.diffuse();
  }
  HostGrid const found = range.snapshot(), expected = waves_after(steps);
  int const wrong = count_wrong([&](int row, int column) { return found(row, column) - expected(row, column); });
  std::printf("waves: %d cells differ from the closed form\n", wrong);
  return wrong == 0;
}

/// With both, a plain loop puts the last step back into its equation.
bool mountains_grow() {
  int const steps = 100;
  Range range(2e-5, uplift_rate);
  for (int step = 1; step < steps; ++step) {
    range.lift_and_erode();
    range.diffuse();
  }
  range.lift_and_erode();
  HostGrid const before = range.snapshot();
  int const iterations = range.diffuse();
  HostGrid const h = range.snapshot();

  double summit = 0;
  int const wrong = count_wrong([&](int row, int column) {
    summit = std::fmax(summit, h(row, column));
    double const curvature = (h(row, column - 1) - 2 * h(row, column) + h(row, column + 1)) / (dx * dx) +
                             (h(row - 1, column) - 2 * h(row, column) + h(row + 1, column)) / (dy * dy);
    return h(row, column) - before(row, column) - diffusivity * dt * curvature;
  });
  double const lifted = steps * uplift_rate * dt;
  std::printf("mountains: lifted %.0f m, summit at %.0f m; after %d iterations %d cells miss the equation\n", lifted,
              summit, iterations, wrong);
  return wrong == 0 && summit > uplift_rate * dt && summit < lifted / 2;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return waves_decay_as_they_must() && mountains_grow() ? 0 : 1;
}
