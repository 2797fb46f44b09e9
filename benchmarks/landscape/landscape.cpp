// Whole runs of 121 steps on a square of THALWEG_SIDE cells a side, beside a copy of the heights.
// With THALWEG_KERNELS set, one more step of each is broken down by kernel.

#include <cstdlib>
#include <optional>
#include <thalweg/landscape.hpp>

#include "support/harness.hpp"
#include "support/kernel_times.hpp"

namespace {

namespace bench = thalweg::bench;
namespace landscape = thalweg::landscape;
using bench::Exec;
using Model = landscape::Model<double, Exec>;
using Options = landscape::Options<double, Exec>;

constexpr int steps = 121;

int side() {
  char const* const given = std::getenv("THALWEG_SIDE");
  return given != nullptr ? std::stoi(given) : thalweg::detail::runs_on_host<Exec> ? 1000 : 10000;
}

enum class Start { noise, plane_to_south, plane_to_east, one_outlet };

/// Turns noise into a slope that has no pits, and marks its foot.
struct Tilt {
  Start start;
  Model::Field<double> heights;
  Model::Field<std::uint8_t> foot;

  KOKKOS_FUNCTION void operator()(int row, int column) const {
    int const to_south = heights.extent_int(0) - 1 - row;
    int const to_east = heights.extent_int(1) - 1 - column;
    int const distance =
        (start == Start::plane_to_east ? 0 : to_south) + (start == Start::plane_to_south ? 0 : to_east);
    heights(row, column) = distance + 0.9 * heights(row, column);
    foot(row, column) = distance == 0;
  }
};

Model make_model(Start start, Options options) {
  if (start == Start::noise) return {Exec(), side(), side(), 1, options};
  Tilt const tilt{start, Model(Exec(), side(), side(), 1).heights(),
                  Model::Field<std::uint8_t>("foot", side(), side())};
  Kokkos::parallel_for("tilt", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {side(), side()}), tilt);
  options.fixed = tilt.foot;
  return {Exec(), tilt.heights, options};
}

/// The bytes that `work` has allocated and not freed.
template <class Work>
double bytes_kept_by(Work const& work) {
  namespace tools = Kokkos::Tools::Experimental;
  using Space = Kokkos::Tools::SpaceHandle;
  static std::uint64_t bytes;
  bytes = 0;
  tools::set_allocate_data_callback([](Space, char const*, void const*, std::uint64_t size) { bytes += size; });
  tools::set_deallocate_data_callback([](Space, char const*, void const*, std::uint64_t size) { bytes -= size; });
  work();
  tools::set_allocate_data_callback(nullptr);
  tools::set_deallocate_data_callback(nullptr);
  return static_cast<double>(bytes);
}

void time_run(benchmark::State& state, Start start, Options const& options) {
  std::optional<Model> made;
  double const bytes = bytes_kept_by([&] { made.emplace(make_model(start, options)); });
  Model& model = *made;  // NOLINT(bugprone-unchecked-optional-access)
  Kokkos::Timer timer;
  double first_step = 0;
  for ([[maybe_unused]] auto iteration : state) {
    model.run(1);
    first_step = timer.seconds();
    model.run(steps - 1);
  }
  double const step = timer.seconds() / steps;

  Model::Field<double> const copy("copy", side(), side());
  state.counters["step_ms"] = 1e3 * step;
  state.counters["first_ms"] = 1e3 * first_step;
  state.counters["copies"] = step / bench::median_seconds([&] { Kokkos::deep_copy(copy, model.heights()); });
  state.counters["bytes_a_cell"] = bytes / static_cast<double>(copy.size());
  if (std::getenv("THALWEG_KERNELS") != nullptr) bench::print_kernel_times([&] { model.step(); });
}

void add(char const* name, Start start, Options const& options) {
  bench::add(name, [=](benchmark::State& state) { time_run(state, start, options); })->Iterations(1);
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, [] {
    add("standard", Start::noise, {});
    add("deep/plane_to_south", Start::plane_to_south, {});
    add("deep/plane_to_east", Start::plane_to_east, {});
    add("deep/one_outlet", Start::one_outlet, {});
    add("linear", Start::noise, {.n = 1});
    add("any_n", Start::noise, {.n = 1.5});
    add("diffusion", Start::noise, {.diffusivity = 1e-4});
    add("lakes", Start::noise, {.depressions = landscape::route_through});
    add("sediment/none", Start::noise, {.n = 1, .depressions = landscape::route_through});
    add("sediment/linear", Start::noise, {.n = 1, .deposition = 1});
    add("sediment/quadratic", Start::noise, {.deposition = 1});
    add("budget", Start::noise, {.keeps_budget = true});
  });
}
