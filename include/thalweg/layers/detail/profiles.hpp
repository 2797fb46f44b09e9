#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include "steps.hpp"

namespace thalweg::flow::detail {

inline void require_concavity(char const* call, double theta) {
  if (!(theta >= 0 && std::isfinite(theta))) refuse(call, "theta is ", theta, "; it must be finite and at least 0");
}

template <class Exec, class Directions, class Heights, class Areas, class Steepness, class Space>
void require_valid_steepness(char const* call, Directions const& directions, Heights const& heights, Areas const& areas,
                             double theta, Steepness const& steepness, Options<Space> const& options) {
  require_valid_apart<Exec>(call, "directions", directions, "steepness", steepness, options);
  require_valid_apart<Exec>(call, "heights", heights, "steepness", steepness, options);
  require_valid_apart<Exec>(call, "areas", areas, "steepness", steepness, options);
  require_concavity(call, theta);
}

template <class Area>
struct ChiStep {
  Grid<double const> steps;
  Grid<Area const> areas;
  double theta;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    if (steps(row, column) == 0) return 0;
    auto const area = static_cast<double>(areas(row, column));
    return area > 0 ? steps(row, column) * pow(area, -theta) : not_a_number<double>;
  }
};

/// Heights along the flow.
template <class Direction, class Height>
struct Bed {
  Grid<Direction const> directions;
  Surface<Height, double> surface;
  Halo<double> halo{};  ///< the heights around a part of a grid

  /// NaN also where the directions have no data.
  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    return directions(row, column) != no_data ? surface(row, column) : not_a_number<double>;
  }

  /// To the receiver; NaN if there is none, or if either height is missing.
  KOKKOS_FORCEINLINE_FUNCTION double drop(int row, int column) const {
    Direction const direction = directions(row, column);
    if (direction < 0 || direction > 7 || is_nan(surface(row, column))) return not_a_number<double>;
    int next_row = row + row_step(static_cast<int>(direction));
    int next_column = column + column_step(static_cast<int>(direction));
    bool const is_inside = directions.wrap_onto(next_row, next_column);
    return surface(row, column) -
           (is_inside ? (*this)(next_row, next_column) : halo.at(next_row, next_column, not_a_number<double>));
  }
};

template <class Direction, class Height, class Area>
struct NormalisedSlope {
  Bed<Direction, Height> bed;
  Grid<Area const> areas;
  double theta;
  RowSizes sizes;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    double const drop = bed.drop(row, column);
    auto const area = static_cast<double>(areas(row, column));
    if (is_nan(drop) || !(area > 0)) return not_a_number<double>;
    Direction const direction = bed.directions(row, column);
    auto const size = sizes(row);
    return drop / (direction % 2 == 1 ? size.diagonal : direction % 4 == 0 ? size.dx : size.dy) * pow(area, theta);
  }
};

/// The directions within level stretches of the streams. Each ends at its foot, the last cell before a drop.
template <class AnyBed>
struct LevelDirection {
  AnyBed bed;
  Grid<std::uint8_t const> streams;

  KOKKOS_FORCEINLINE_FUNCTION int operator()(int row, int column) const {
    auto const direction = bed.directions(row, column);
    if (streams(row, column) == 0 || direction == no_data) return no_data;
    if (direction < no_data || direction > 7) return 8;  // for the sweep to report
    return bed.drop(row, column) == 0 ? static_cast<int>(direction) : no_flow;
  }
};

/// Turns a cell's length down to the next lower cell into a share of the greatest such length upstream of it.
struct StoreShare {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(double& length, double farthest) const {
    length = farthest > 0 ? length / farthest : 1;
  }
};

template <class AnyBed>
struct DropAtFoot {
  AnyBed bed;
  Grid<std::int8_t const> level;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    double const drop = level(row, column) == no_flow ? bed.drop(row, column) : 0;
    return !is_nan(drop) && drop > 0 ? drop : 0;
  }
};

template <class Height>
struct TiltedHeight {
  Surface<Height, double> surface;
  Grid<std::int8_t const> level;
  Grid<double const> shares;
  Grid<float const> drops;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row, int column) const {
    if (level(row, column) == no_data) return not_a_number<double>;
    return surface(row, column) - drops(row, column) * (1 - shares(row, column));
  }
};

/// `drops` and `for_drops` reuse the memory of `for_shares`, which is free once the shares are known.
struct TiltScratch {
  Grid<std::int8_t> level;
  Arena for_shares;
  Grid<float> drops;
  Arena for_drops;

  template <class Exec, class Model>
  static TiltScratch take(Exec const& exec, Arena& arena, Grid<Model> const& model) {
    auto const level = take_grid<std::int8_t>(arena, model);
    auto const take_drops = [&](Arena& from) {
      return std::pair{take_grid<float>(from, model), from.take_arena(upstream_bytes<float>(exec, model))};
    };
    std::size_t const sweeps = greater(upstream_bytes<double>(exec, model), downstream_bytes<double>(exec, model));
    Arena const shared = arena.take_arena(greater(sweeps, measure_scratch(take_drops)));
    auto const [drops, for_drops] = carve(exec, shared, take_drops);
    return {level, shared, drops, for_drops};
  }
};

/// Lowers each cell of a level stretch by part of the drop at its foot: by none at its upper end, and by nearly all at
/// the foot. On entry, `results` holds the length of each cell's step.
template <class Exec, class Direction, class Height, class Scratch>
void tilt_stretches(char const* call, Exec const& exec, Bed<Direction, Height> const& bed,
                    Grid<std::uint8_t const> const& streams, Grid<double> const& results, Scratch& workspace) {
  using AnyBed = Bed<Direction, Height>;
  auto const scratch = carve(exec, workspace, [&](Arena& arena) { return TiltScratch::take(exec, arena, results); });
  auto const level = scratch.level.read_only();
  map_cells(exec, "thalweg::flow::profiles::level", scratch.level, LevelDirection<AnyBed>{bed, streams});

  auto const stretches = flow_along(call, exec, level, scratch.for_shares);
  stretches.upstream(results.read_only(), Plus{}, results, 0.0);
  stretches.template downstream<StoreShare>(results.read_only(), Larger{}, results, 0.0);

  map_cells(exec, "thalweg::flow::profiles::drops", scratch.drops, DropAtFoot<AnyBed>{bed, level});
  flow_along(call, exec, level, scratch.for_drops).upstream(scratch.drops.read_only(), Plus{}, scratch.drops, 0.F);
  map_cells(exec, "thalweg::flow::profiles::tilt", results,
            TiltedHeight<Height>{bed.surface, level, results.read_only(), scratch.drops.read_only()});
}

}  // namespace thalweg::flow::detail
