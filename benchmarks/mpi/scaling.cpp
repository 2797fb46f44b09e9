// Weak scaling: fill, route and accumulate on one fractal terrain that the ranks share, beside the same ranks each
// taking its rectangle for a whole grid. Ranks must keep in step, so this times itself, without Google Benchmark.
//
//   THALWEG_ROWS, THALWEG_COLUMNS   of each rank's rectangle; 4096 by default
//   THALWEG_REPEATS                 5 by default
//   THALWEG_KERNELS                 1 also prints each kernel's time; for one rank

#include <sys/resource.h>

#include <array>
#include <cstdio>
#include <thalweg/flow/fill.hpp>
#include <thalweg/flow/route.hpp>
#include <thalweg/mpi.hpp>

#include "flow/terrains.hpp"
#include "support/kernel_times.hpp"

using namespace thalweg;
using namespace thalweg::bench;

namespace {

constexpr std::array stage_names{"fill", "route", "accumulate"};

/// Octaves of interpolated noise, from 2048 cells down to 2, so that lakes and rivers of every size cross the seams.
void make_terrain(Raster<float> const& heights, mpi::Rectangle const own) {
  generate(
      heights, KOKKOS_LAMBDA(std::int64_t own_row, std::int64_t own_column) {
        double height = 0;
        double amplitude = 1000;
        for (std::int64_t step = 2048; step > 1; step /= 2, amplitude *= 0.55) {
          std::int64_t const r = own.top + own_row + 7 * step * step + 37;  // no octave lines up with the seams
          std::int64_t const c = own.left + own_column + 3 * step * step + 611;
          double const south = static_cast<double>(r % step) / static_cast<double>(step);
          double const east = static_cast<double>(c % step) / static_cast<double>(step);
          auto const along = [&](std::int64_t row) {
            return noise(row, c / step) * (1 - east) + noise(row, c / step + 1) * east;
          };
          height += amplitude * (along(r / step) * (1 - south) + along(r / step + 1) * south);
        }
        return height;
      });
}

double over_ranks(double value, MPI_Op operation = MPI_MAX) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// Until the slowest rank is done.
template <class Work>
double seconds_of(Work const& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  Kokkos::Timer const timer;
  work();
  Kokkos::fence();
  return over_ranks(timer.seconds());
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

struct Pipeline {
  mpi::Domain domain;
  Raster<float> heights{"heights", static_cast<std::size_t>(domain.rectangle().rows),
                        static_cast<std::size_t>(domain.rectangle().columns)};
  Raster<float> filled{"filled", heights.extent(0), heights.extent(1)};
  Raster<std::int8_t> directions{"directions", heights.extent(0), heights.extent(1)};
  Raster<std::uint32_t> totals{"totals", heights.extent(0), heights.extent(1)};
  flow::Options<Exec> options{.cell_size = {30, 30}};
  Workspace<Exec> workspace{};

  void alone(std::size_t stage) {
    if (stage == 0) flow::fill(Exec(), heights, filled, options, workspace);
    if (stage == 1) flow::route(Exec(), filled, directions, options, workspace);
    if (stage == 2) flow::accumulate(Exec(), directions, totals, options, workspace);
  }

  void together(std::size_t stage) {
    if (stage == 0) mpi::fill(Exec(), domain, heights, filled, options, workspace);
    if (stage == 1) mpi::route(Exec(), domain, filled, directions, options, workspace);
    if (stage == 2) mpi::accumulate(Exec(), domain, directions, totals, options, workspace);
  }
};

/// The cells that drain to the end of a path on this rank.
double outflow(Raster<std::int8_t> const& directions, Raster<std::uint32_t> const& totals) {
  std::int64_t const columns = directions.extent_int(1);
  double sum = 0;
  Kokkos::parallel_reduce(
      "outflow", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, directions.extent_int(0) * columns),
      KOKKOS_LAMBDA(std::int64_t i, double& own) {
        if (directions(i / columns, i % columns) < 0) own += totals(i / columns, i % columns);
      },
      sum);
  return sum;
}

struct Costs {
  std::vector<double> alone;
  std::vector<double> together;
  mpi::Traffic traffic;
};

std::array<Costs, stage_names.size()> measure_stages(Pipeline& pipeline) {
  std::array<Costs, stage_names.size()> costs;
  for (int repeat = 0; repeat < setting("THALWEG_REPEATS", 5); ++repeat) {
    for (std::size_t stage = 0; stage < costs.size(); ++stage) {
      costs[stage].alone.push_back(seconds_of([&] { pipeline.alone(stage); }));
    }
    for (std::size_t stage = 0; stage < costs.size(); ++stage) {
      mpi::Traffic const before = pipeline.domain.traffic();
      costs[stage].together.push_back(seconds_of([&] { pipeline.together(stage); }));
      mpi::Traffic const after = pipeline.domain.traffic();
      costs[stage].traffic = {after.rounds - before.rounds, after.bytes_sent - before.bytes_sent,
                              after.bytes_received - before.bytes_received};
    }
  }
  return costs;
}

bool run_on(int rank, int ranks) {
  std::array<int, 2> across{};
  MPI_Dims_create(ranks, 2, across.data());
  std::int64_t const rows = setting("THALWEG_ROWS", 4096);
  std::int64_t const columns = setting("THALWEG_COLUMNS", 4096);
  mpi::Shape const shape{across[0] * rows, across[1] * columns};
  Pipeline pipeline{{MPI_COMM_WORLD, shape, {rank / across[1] * rows, rank % across[1] * columns, rows, columns}}};
  make_terrain(pipeline.heights, pipeline.domain.rectangle());

  auto const costs = measure_stages(pipeline);
  auto const print = [rank](char const* format, auto... values) {
    if (rank == 0) std::printf(format, values...);
  };
  print("%s, %d x %d ranks of %d x %d cells\n", Exec::name(), across[0], across[1], static_cast<int>(rows),
        static_cast<int>(columns));
  print("%-11s%10s%13s%12s%8s%14s%19s\n", "stage", "alone, ms", "together, ms", "efficiency", "rounds", "mean kB sent",
        "most kB received");
  double all_alone = 0;
  double all_together = 0;
  for (std::size_t stage = 0; stage < costs.size(); ++stage) {
    auto const& [alone, together, traffic] = costs[stage];
    all_alone += median(alone);
    all_together += median(together);
    double const rounds = over_ranks(static_cast<double>(traffic.rounds));
    double const sent = over_ranks(static_cast<double>(traffic.bytes_sent), MPI_SUM) / ranks;
    double const received = over_ranks(static_cast<double>(traffic.bytes_received));
    print("%-11s%10.1f%13.1f%12.2f%8.0f%14.0f%19.0f\n", stage_names.at(stage), 1e3 * median(alone),
          1e3 * median(together), median(alone) / median(together), rounds, sent / 1e3, received / 1e3);
  }
  print("%-11s%10.1f%13.1f%12.2f\n", "all", 1e3 * all_alone, 1e3 * all_together, all_alone / all_together);

  for (std::size_t stage = 0; stage < costs.size() && setting("THALWEG_KERNELS", 0) != 0; ++stage) {
    print_kernel_times([&] { pipeline.together(stage); });
  }

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto const cells = static_cast<double>(rows * columns);
  print("bytes a cell of its rectangle, on the rank with most: %.1f of workspace, %.1f resident\n",
        over_ranks(static_cast<double>(pipeline.workspace.bytes())) / cells,
        over_ranks(1024.0 * static_cast<double>(usage.ru_maxrss)) / cells);
  return over_ranks(outflow(pipeline.directions, pipeline.totals), MPI_SUM) == cells * ranks;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  bool const right = run_on(rank, ranks);
  if (!right && rank == 0) std::puts("wrong: the outlets' counts do not add up to the grid's cells");
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
