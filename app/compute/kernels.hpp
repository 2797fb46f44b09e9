#pragma once

#include <memory>

#include "base/raster.hpp"
#include "place/ground.hpp"

namespace terrain {

/// Where flow may end.
struct Outlets {
  bool nodata_is_wall = false;
  Raster<std::uint8_t> mask{};   ///< empty for the edge of the data
  Raster<std::uint8_t> sinks{};  ///< more of them, or empty
};

struct Filled {
  Values values;
  std::int64_t undrained_cells = 0;  ///< those that can reach no outlet
  Cell first_undrained{};
};

/// Accumulation, as exact counts where they fit and otherwise as sums.
using Totals = std::variant<Raster<std::uint32_t>, Raster<double>>;

/// The strips in which one process solves a grid, one after the other.
struct Parts {
  int count = 1;
  Progress* progress = nullptr;  ///< which each turn advances
};

/// The flow kernels on host rasters of one grid, with the scratch memory that they share.
class Kernels {
 public:
  /// Throws std::bad_alloc if the host lacks the scratch memory, and fails if a GPU does. It takes more `parts`
  /// than those asked for if a GPU needs that.
  explicit Kernels(Grid const& grid, int height_bytes = 4, Ground const& ground = {}, Parts parts = {});
  Kernels(Kernels const&) = delete;
  Kernels& operator=(Kernels const&) = delete;
  ~Kernels();

  [[nodiscard]] int parts() const;

  /// How much host memory one takes that is not asked for parts.
  static double host_bytes(Grid const& grid, int height_bytes = 4);

  /// `route` takes the same outlets, so they must live until then.
  [[nodiscard]] Filled fill(Values const& heights, Outlets const& outlets);
  [[nodiscard]] Directions route(Values const& filled);

  // These fail on a loop, and name its place.
  [[nodiscard]] Totals count_cells(Directions const& directions);
  [[nodiscard]] Totals sum_weights(Directions const& directions, Raster<double> weights);
  [[nodiscard]] Totals sum_areas(Directions const& directions);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// In square metres, for the strip that `directions` cover.
Raster<double> cell_areas(Directions const& directions, Grid const& grid, Ground const& ground);

}  // namespace terrain
