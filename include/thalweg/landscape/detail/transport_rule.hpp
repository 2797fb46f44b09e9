#pragma once

// One cell's part in an implicit step with deposition. The cell rises by
//
//     rise = kept V - F |x|^n sign(x),   x = drop + rise - receiver's rise,
//
// where V is the volume that arrives in the step, and passes on V - area rise. For n = 1, what a cell passes on is
// linear in its receiver's rise (Hergarten 2020). A sweep down the rivers finds those lines, and one up them evaluates
// them. A lake keeps its level, so it only has a surplus of sediment, or room to spare.

#include <cmath>
#include <cstdint>
#include <limits>

#include "../../raster/detail/branchless.hpp"
#include "factor_rule.hpp"
#include "slope_laws.hpp"

namespace thalweg::landscape::detail {

template <class Real>
struct Transport {
  Grid<std::int8_t const> directions;
  FactorRule<Real> factors;
  CellValues<Real> deposition;
  double const* cell_areas;  ///< of each row
  double n;
  double per_time;  ///< 1 / dt, or 0
  Real* heights;
  /// Until its turn, a cell's F. Between the sweeps: what a cell passes on if its receiver stays put. Afterwards: the
  /// sediment flux.
  double* volumes;
  /// Before: the depth of the water. Between: that, if it is above 0, or else the change of the cell's volume for each
  /// unit that its receiver rises. Afterwards: the erosion rate.
  double* responses;
};

/// What a cell's donors bring.
struct Supply {
  double volume = 0;    ///< from dry cells, and the surplus of lakes
  double response = 0;  ///< to this cell's rise; never above 0
  double surplus = 0;   ///< of lakes
  double room = 0;      ///< that lakes have to spare

  /// Lakes that meet in a cell share one level, so one's surplus fills the other's room.
  KOKKOS_FUNCTION double onto_land() const { return volume - lesser(surplus, room); }
  KOKKOS_FUNCTION double left_empty() const { return room > surplus ? (room - surplus) / room : 0; }
};

/// The terms of a dry cell that has a receiver.
struct Balance {
  static constexpr double stiffest = 1e100;  // as good as infinite, and products of it are finite

  double area;
  double factor;
  double drop;
  double kept;  ///< the rise for each unit of volume that arrives
};

template <class Real>
struct TransportCell : Transport<Real> {
  using Transport<Real>::responses;
  using Transport<Real>::volumes;

  Neighbours neighbours;
  std::uint8_t const* donors;

  /// Calls `body(donor, is_there)`. The first few calls are made in any case, with the cell itself for a donor that is
  /// not there: so no branch depends on their number, and their loads start together.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_donor(CellIndex cell, unsigned set, Body const& body) const {
    unroll<3>([&](int) {
      CellIndex const donor = neighbours.of(cell, bits::trailz(set | 0x80U));
      body(set != 0 ? donor : cell, set != 0);
      set &= set - 1;
    });
    for (; set != 0; set &= set - 1) body(neighbours.of(cell, bits::trailz(set)), true);
  }

  KOKKOS_FORCEINLINE_FUNCTION Supply supply(CellIndex cell, unsigned set) const {
    Supply sum;
    each_donor(cell, set, [&](CellIndex donor, bool is_there) {
      double const volume = pick(is_there, volumes[donor], 0.0);
      double const response = pick(is_there, responses[donor], 0.0);
      if (response > 0) {
        sum.volume += greater(volume, 0.0);
        sum.surplus += greater(volume, 0.0);
        sum.room += greater(-volume, 0.0);
      } else {
        sum.volume += volume;
        sum.response += response;
      }
    });
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION double area_of(CellIndex cell) const {
    return this->cell_areas[this->factors.weights_a_row == 0 ? 0 : neighbours.place(cell).row];
  }

  /// A cell that the uplift has left below its receiver is not eroded.
  KOKKOS_FORCEINLINE_FUNCTION Balance balance(CellIndex cell, CellIndex receiver, double factor) const {
    double const area = area_of(cell);
    double const height = this->heights[cell];
    double const drop = height - (this->heights[receiver] + greater(responses[receiver], 0.0));
    auto const [row, column] = this->deposition.varies ? neighbours.place(cell) : LocalCell{};
    double const coefficient = this->deposition(row, column);
    double const kept = coefficient > 0 ? coefficient / greater(this->factors.area(cell), coefficient * area) : 0;
    return {area, drop < -rounding * std::fabs(height) ? 0 : factor, greater(drop, 0.0), kept};
  }

  KOKKOS_FORCEINLINE_FUNCTION void expect(CellIndex cell) const {
    prefetch(this->heights + cell);
#ifdef THALWEG_DETAIL_ON_DEVICE
    prefetch(volumes + cell);
    prefetch(responses + cell);
#else  // where that is the very next cell, whose own line has been read with its receiver's donors
    for (CellIndex const donor : {cell + neighbours.offsets[2], cell + neighbours.offsets[6]}) {
      prefetch(volumes + donor);
      prefetch(responses + donor);
    }
#endif
  }

  /// What the sediment of a filled lake may differ from its level by, as a share of it.
  static constexpr double rounding = 8 * std::numeric_limits<Real>::epsilon();
};

template <class Real>
struct BoundedFactor {
  FactorRule<Real> factors;

  KOKKOS_FUNCTION double operator()(int row, int column) const {
    return lesser(factors.of(row, column), double{Balance::stiffest});
  }
};

/// The depth of the water, which is 0 on dry land and nodata.
template <class Real>
struct WaterDepth {
  Grid<Real const> heights;
  Grid<Real const> surface;

  KOKKOS_FUNCTION double operator()(int row, int column) const {
    double const level = surface(row, column);
    double const depth = level - heights(row, column);
    return depth > TransportCell<Real>::rounding * std::fabs(level) ? depth : 0;
  }
};

}  // namespace thalweg::landscape::detail
