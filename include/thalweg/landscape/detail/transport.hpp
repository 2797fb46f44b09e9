#pragma once

// Erosion with deposition. For n = 1 it is one sweep down the rivers and one up. For any other n, the sweep down takes
// the tangent of each cell's law, and a trial sweep up finds where to take the next, until the tangents are right to
// rounding. The heights change only in the last sweep, which conserves the sediment whatever came before.

#include <cstdint>
#include <stdexcept>

#include "transport_rule.hpp"
#include "upstream.hpp"

namespace thalweg::landscape::detail {

/// The first cells at fault.
struct Unsolved {
  static constexpr CellIndex none = ~CellIndex{0};
  CellIndex not_finite = none;
  CellIndex not_settled = none;
};

/// Each thread starts from cells without donors, and follows the flow wherever it is the last to arrive.
template <class Real, Mode M>
struct SweepDown : TransportCell<Real> {
  using Cell = TransportCell<Real>;
  // So many threads take a run of cells in turns, each a share of them.
  static constexpr int lanes = M == Mode::solo ? 1 : 32;
  static constexpr int share = M == Mode::solo ? 1024 : 16;

  std::uint32_t* arrivals;  ///< a byte a cell, all 0
  double* drops;            ///< where to take the tangents; null for n = 1
  Unsolved* unsolved;
  int trial = 0;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    std::int64_t const cells = Cell::directions.cells();
    if constexpr (M == Mode::solo) {  // whose walks advance side by side, so that no cell waits for the one before
      CellIndex walkers[share];
      int count = 0;
      for (std::int64_t cell = item * share; cell < lesser((item + 1) * share, cells); ++cell) {
        walkers[count] = static_cast<CellIndex>(cell);
        count += Cell::donors[cell] == 0;
      }
      while (count > 0) {
        int const end = count;
        count = 0;
        for (int i = 0; i < end; ++i) {
          walkers[count] = step_from(walkers[i]);
          count += walkers[count] != Unsolved::none;
        }
      }
    } else {  // one loop for all of a thread's walks, so that the others in its warp need not wait for the end of one
      std::int64_t next = item / lanes * lanes * share + item % lanes;
      std::int64_t const end = lesser(next + lanes * share, cells);
      for (CellIndex cell = Unsolved::none;; cell = step_from(cell)) {
        for (; cell == Unsolved::none && next < end; next += lanes) {
          if (Cell::donors[next] == 0) cell = static_cast<CellIndex>(next);
        }
        if (cell == Unsolved::none) return;
      }
    }
  }

 private:
  /// Finishes a cell, and returns the one that has waited only for it, if any.
  KOKKOS_FORCEINLINE_FUNCTION CellIndex step_from(CellIndex cell) const {
    CellIndex const receiver = Cell::neighbours.along(cell, Cell::directions.data[cell]);
    unsigned const meeting = Cell::donors[receiver];
    if constexpr (M == Mode::team) {
      prefetch(Cell::directions.data + receiver);
      prefetch(Cell::volumes + receiver);
      prefetch(arrivals + receiver / 4);
      if (Cell::factors.counts != nullptr) prefetch(Cell::factors.counts + receiver);
    }
    respond(cell, receiver);
    return receiver != cell && is_last_to_arrive(receiver, meeting) ? receiver : Unsolved::none;
  }

  /// A large river seldom waits for its tributaries, and then needs no atomic.
  KOKKOS_FORCEINLINE_FUNCTION bool is_last_to_arrive(CellIndex cell, unsigned set) const {
    auto const others = static_cast<unsigned>(bits::popcnt(set)) - 1;
    unsigned const shift = 8 * (cell % 4);
    auto const are_all = [&](std::uint32_t counts) { return (counts >> shift & 0xFFU) == others; };
    return others == 0 || are_all(Atomics::take_over(arrivals + cell / 4)) ||
           are_all(Atomics::add_and_hand_over<Among::all>(arrivals + cell / 4, 1U << shift));
  }

  KOKKOS_FORCEINLINE_FUNCTION void respond(CellIndex cell, CellIndex receiver) const {
    auto const [area, factor, drop, kept] = Cell::balance(cell, receiver, Cell::volumes[cell]);
    Supply const supply = Cell::supply(cell, Cell::donors[cell]);
    double volume = supply.onto_land();
    if (double const depth = Cell::responses[cell]; depth > 0) {
      volume = supply.volume - (supply.room + depth * area);
    } else if (receiver != cell) {
      double slope = factor;  // of the erosion against x
      double offset = 0;      // where that line meets x = 0, over its slope
      if (drops != nullptr) {
        double const x = trial == 0 ? drop : drops[cell];
        double const power = Cell::n == 2 ? std::fabs(x) : std::pow(std::fabs(x), Cell::n - 1);
        slope = factor > 0 ? lesser(Cell::n * factor * power, double{Balance::stiffest}) : 0;
        offset = x * (1 / Cell::n - 1);
      }
      double const damping = reciprocal(1 - kept * supply.response + slope);
      double const rise = (kept * volume - slope * (drop + offset)) * damping;
      volume += (supply.response - area) * rise;
      Cell::responses[cell] = (supply.response - area) * (slope * damping);
    }
    if (!(std::fabs(volume) <= most)) Atomics::lower(&unsolved->not_finite, cell);
    Cell::volumes[cell] = Cell::directions.data[cell] == flow::no_data ? not_a_number<double> : volume;
  }

  static constexpr double most = std::numeric_limits<double>::max();
};

/// Solves each cell's own law, with its donors' lines, and compares that with its own line.
template <class Real>
struct TryUp : TransportCell<Real> {
  using Cell = TransportCell<Real>;
  static constexpr double tolerance = 1e-12;

  double* drops;  ///< until a cell's turn, its receiver's rise
  Unsolved* unsolved;

  KOKKOS_FUNCTION void operator()(CellIndex cell, CellIndex receiver) const {
    double rise = 0;
    if (receiver != cell && !(Cell::responses[cell] > 0)) {
      Supply const supply = Cell::supply(cell, Cell::donors[cell]);
      auto const [row, column] = Cell::neighbours.place(cell);
      auto const [area, factor, drop, kept] =
          Cell::balance(cell, receiver, BoundedFactor<Real>{Cell::factors}(row, column));
      double const below = drops[cell];
      double const damping = 1 / (1 - kept * supply.response);
      double const deposit = kept * supply.onto_land() * damping;
      double const free = drop - below + deposit;
      double const x = drops[cell] = factor > 0 ? std::copysign(law(std::fabs(free), factor * damping), free) : free;
      rise = deposit - (free - x);

      double const per_volume = 1 / (area - supply.response);
      double const on_line = (supply.onto_land() - (Cell::volumes[cell] + Cell::responses[cell] * below)) * per_volume;
      double const size =
          drop + std::fabs(below) + (std::fabs(supply.volume) + std::fabs(Cell::volumes[cell])) * per_volume;
      if (!(std::fabs(rise - on_line) <= tolerance * size) && cell < Atomics::peek(&unsolved->not_settled))
        Atomics::lower(&unsolved->not_settled, cell);
    }
    Cell::each_donor(cell, Cell::donors[cell], [&](CellIndex donor, bool is_there) {
      if (is_there) drops[donor] = rise;
    });
  }

 private:
  KOKKOS_FUNCTION double law(double drop, double factor) const {
    return Cell::n == 2 ? QuadraticLaw{}(drop, factor) : PowerLaw<double>{Cell::n}(drop, factor);
  }
};

/// A cell learns from its receiver what it has passed on, keeps the rest, and tells its donors.
template <class Real>
struct SweepUp : TransportCell<Real> {
  using Cell = TransportCell<Real>;

  struct Terms {
    unsigned set;
    double passed, depth;
    Real height;
    Supply supply;
  };

  KOKKOS_FORCEINLINE_FUNCTION Terms fetch(CellIndex cell, CellIndex /*receiver*/) const {
    unsigned const set = Cell::donors[cell];
    return {set, Cell::volumes[cell], Cell::responses[cell], Cell::heights[cell], Cell::supply(cell, set)};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(CellIndex cell, CellIndex receiver, Terms const& terms) const {
    auto const [set, passed, depth, height, supply] = terms;
    double const area = Cell::area_of(cell);
    double rise = receiver != cell ? (supply.onto_land() - passed) * reciprocal(area - supply.response) : 0;
    double left_empty = supply.left_empty();
    if (depth > 0) {
      double const room = supply.room + depth * area;
      left_empty = lesser(greater((passed - (supply.volume - room)) / room, 0.0), 1.0);
      rise = (1 - left_empty) * depth;
    }
    double const base_rise = depth > 0 ? 0 : rise;
    Cell::each_donor(cell, set, [&](CellIndex donor, bool /*is_there*/) {  // the cell's own volume is set below
      double const response = Cell::responses[donor];
      double& volume = Cell::volumes[donor];
      volume += response > 0 ? left_empty * greater(-volume, 0.0) : response * base_rise;
    });
    Cell::heights[cell] = static_cast<Real>(height - (0 - rise));  // which keeps -0
    Cell::responses[cell] = (0 - rise) * Cell::per_time;
    Cell::volumes[cell] = passed * Cell::per_time;
  }
};

template <class Exec>
struct TransportScratch {
  double* drops;
  Unsolved* unsolved;
  UpstreamWalk<natural_mode<Exec>> walk;

  template <class Real>
  static TransportScratch take(Exec const& exec, Arena& arena, Transport<Real> const& job) {
    return {job.n == 1 ? nullptr : arena.take<double>(job.directions.cells()), arena.take<Unsolved>(1),
            UpstreamWalk<natural_mode<Exec>>::take(exec, arena, job.directions)};
  }
};

template <class Real, class Exec>
std::size_t transport_bytes(Exec const& exec, Transport<Real> const& job) {
  return measure_scratch([&](Arena& arena) { TransportScratch<Exec>::take(exec, arena, job); });
}

template <class Real, class Exec>
void transport(Exec const& exec, Transport<Real> const& job, Workspace<Exec>& workspace) {
  constexpr int most_trials = 200;
  using Down = SweepDown<Real, natural_mode<Exec>>;
  std::int64_t const cells = job.directions.cells();
  auto const [drops, unsolved, walk] =
      carve(exec, workspace, [&](Arena& arena) { return TransportScratch<Exec>::take(exec, arena, job); });
  walk.find_donors(exec);
  TransportCell<Real> const rule{job, walk.first_round.neighbours, walk.first_round.donors};
  auto const fail = [&](CellIndex cell, char const* cause) {
    auto const [row, column] = rule.neighbours.place(cell);
    throw std::runtime_error(
        concatenate(model_call, ": the step cannot be solved at row ", row, ", column ", column, cause));
  };

  // Between walks their list is free.
  Down down{rule, walk.first_round.deferred, drops, unsolved};
  for (;; ++down.trial) {
    map_cells(exec, "thalweg::landscape::factors",
              Grid<double>{job.volumes, job.directions.columns, 1, job.directions.rows, job.directions.columns},
              BoundedFactor<Real>{job.factors});
    assign(exec, unsolved, 1, {});
    assign(exec, down.arrivals, ceil_div(cells, 4), 0U);
    launch(exec, "thalweg::landscape::sweep_down", round_up(ceil_div(cells, Down::share), Down::lanes), down);
    if (drops != nullptr) walk.run(exec, "thalweg::landscape::try_up", TryUp<Real>{rule, drops, unsolved});
    auto const [not_finite, not_settled] = read_back(exec, unsolved);
    if (not_finite != Unsolved::none) fail(not_finite, ", where the sediment is not finite");
    if (not_settled == Unsolved::none) break;
    if (down.trial == most_trials)
      fail(not_settled, ", where erosion and deposition find no balance; take shorter steps");
  }
  walk.run(exec, "thalweg::landscape::sweep_up", SweepUp<Real>{rule});
}

}  // namespace thalweg::landscape::detail
