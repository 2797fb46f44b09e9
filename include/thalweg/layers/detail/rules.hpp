#pragma once

// The rules and operators of the layers that need only a few lines of their own.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../../flow/detail/points.hpp"
#include "layer.hpp"

namespace thalweg::flow::detail {

struct CellArea {
  RowSizes sizes;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int /*column*/) const { return sizes(row).dx * sizes(row).dy; }
};

template <class Area, class Slope>
struct Wetness {
  Grid<Area const> areas;
  Grid<Slope const> slopes;
  double least_slope;
  RowSizes sizes;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    auto const area = static_cast<double>(areas(row, column));
    double const slope = greater(static_cast<double>(slopes(row, column)), least_slope);  // keeps a NaN
    return area > 0 ? log(area / (sqrt(CellArea{sizes}(row, column)) * slope)) : not_a_number<double>;
  }
};

struct FirstNumber {
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real own, Real below) const {
    return is_nan(own) ? below : own;
  }
};

template <class Height, class Real>
struct StreamHeight {
  Surface<Height, Real> surface;
  Grid<std::uint8_t const> streams;

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int row, int column) const {
    return streams(row, column) != 0 ? surface(row, column) : not_a_number<Real>;
  }
};

template <class Exec, class Directions, class Streams, class Heights, class Above, class Space>
void require_valid_hand(char const* call, Directions const& directions, Streams const& streams, Heights const& heights,
                        Above const& above, Options<Space> const& options) {
  using Real = ValueOf<Above>;
  static_assert(sizeof(Real) >= sizeof(double) ||
                    std::numeric_limits<ValueOf<Heights>>::digits <= std::numeric_limits<Real>::digits,
                "thalweg: float cannot hold these heights, so the heights above the stream must be double");
  require_valid_apart<Exec>(call, "directions", directions, "above", above, options);
  require_valid_apart<Exec>(call, "streams", streams, "above", above, options);
  require_valid_apart<Exec>(call, "heights", heights, "above", above, options);
}

template <class Height, class Real>
struct HeightAbove {
  Surface<Height, Real> surface;
  Grid<Real const> levels;

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int row, int column) const {
    return surface(row, column) - levels(row, column);
  }
};

template <class Total>
struct AtLeast {
  Grid<Total const> totals;
  double least;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int row, int column) const {
    return static_cast<double>(totals(row, column)) >= least;
  }
};

template <class Exec, class Directions, class Values, class Operation, class Results, class Space>
void require_valid_operation(char const* call, Directions const& directions, Values const& values,
                             Operation const& /*operation*/, Results const& results, Options<Space> const& options) {
  using Value = ValueOf<Results>;
  static_assert(std::same_as<ValueOf<Values>, Value>, "thalweg: values and results must have one element type");
  static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) <= 48 && alignof(Value) <= 16,
                "thalweg: a value must be trivially copyable, of at most 48 bytes, and aligned to at most 16");
  static_assert(std::is_default_constructible_v<Value>, "thalweg: a value needs a default, which nodata cells get");
  require_valid_apart<Exec>(call, "directions", directions, "results", results, options);
  require_valid_call<Exec>(call, "values", values, "results", results, options);
  require_distinct_or_identical(call, "values", values, "results", results);
}

/// Lets an operator return a wider type, as arithmetic on small integers does.
template <class Value, class Operation>
struct Closed {
  Operation operation;

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(Value const& a, Value const& b) const {
    return static_cast<Value>(operation(a, b));
  }
};

struct Unlabelled {
  KOKKOS_FORCEINLINE_FUNCTION int operator()(int /*row*/, int /*column*/) const { return 0; }
};

/// Where points share a cell, the first of them labels it.
template <class Label>
struct LabelPoints {
  struct Open {};
  struct Claim {};

  Points<Cell const> points;
  Grid<Label> labels;

  KOKKOS_FUNCTION void operator()(Open /*step*/, std::int64_t i) const {
    if (is_own(i)) Atomics::post(label_at(i), static_cast<Label>(points.count));
  }
  KOKKOS_FUNCTION void operator()(Claim /*step*/, std::int64_t i) const {
    if (is_own(i)) Kokkos::atomic_fetch_min(label_at(i), static_cast<Label>(i + 1));
  }
  KOKKOS_FUNCTION bool is_own(std::int64_t i) const {
    return labels.contains(points.site(i).row, points.site(i).column);
  }
  KOKKOS_FUNCTION Label* label_at(std::int64_t i) const { return &labels(points.site(i).row, points.site(i).column); }

  /// Leaves 0 in every other cell.
  template <class Exec>
  void write(Exec const& exec) const {
    map_cells(exec, "thalweg::flow::watersheds::clear", labels, Unlabelled{});
    launch<Open>(exec, "thalweg::flow::watersheds::open", points.count, *this);
    launch<Claim>(exec, "thalweg::flow::watersheds::claim", points.count, *this);
  }
};

}  // namespace thalweg::flow::detail
