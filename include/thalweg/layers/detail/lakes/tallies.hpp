#pragma once

// Areas and volumes are added up as integers, whose sums have the same bits in any order.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "../../../flow/options.hpp"
#include "../../../raster/detail/runs.hpp"

namespace thalweg::flow::detail {

/// The area of a cell in each row, in a unit so small that the whole grid's just fits in 62 bits.
struct AreaUnits {
  double* of_rows;
  std::int64_t step;  ///< 0 if all are alike
  double unit = 0;

  static AreaUnits take(Arena& arena, std::size_t row_cell_sizes) {
    return {arena.take<double>(greater<std::size_t>(row_cell_sizes, 1)), row_cell_sizes > 0};
  }

  template <class Exec, class Space>
  void set(Exec const& exec, std::int64_t cells, Options<Space> const& options) {
    auto const& sizes = options.row_cell_sizes;
    auto const area_of = [&](std::size_t row) {
      return sizes.empty() ? options.cell_size.dx * options.cell_size.dy : sizes[row].dx * sizes[row].dy;
    };
    std::size_t const rows = greater<std::size_t>(sizes.size(), 1);
    for (std::size_t row = 0; row < rows; ++row) unit = greater(unit, area_of(row));
    unit = std::ldexp(unit, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(cells))) - 62);
    upload_table(exec, of_rows, rows, [&](std::size_t row) { return std::rint(area_of(row) / unit); });
  }

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int row) const { return of_rows[row * step]; }
};

/// Integer sums over the cells below a level: of their area in AreaUnits, and of that times depth times `scale`. The
/// scale brings every depth to at most 1, so the volume cannot overflow.
struct Pool {
  double level = -HUGE_VAL;
  double scale = 0;
  std::int64_t area = 0;
  std::int64_t volume = 0;

  /// For cells no lower than `floor`. The scale is a power of two, which rounds nothing.
  static Pool between(double floor, double level) {
    constexpr std::uint64_t exponent = std::uint64_t{0x7FF} << 52U;
    double const span = std::bit_cast<double>(std::bit_cast<std::uint64_t>(level - floor) & exponent);
    return {level, 0.5 / greater(span, 1e-300)};
  }

  [[nodiscard]] double volume_in(double unit) const {
    return scale > 0 ? static_cast<double>(volume) * unit / scale : HUGE_VAL;
  }
};

/// Adds cells to pools, with two atomics for all those in a row that go to the same one.
class PoolAdder {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(Pool* pool, double units) {
    if (pool != pool_) {
      flush();
      pool_ = pool;
    }
    area_ += static_cast<std::int64_t>(units);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Pool* pool, double units, double depth) {
    add(pool, units);
    double const share = depth * pool->scale;
    volume_ += share <= 1 ? static_cast<std::int64_t>(rint(units * share)) : 0;  // NaN at an infinite level
  }

  KOKKOS_FORCEINLINE_FUNCTION void flush() {
    if (area_ != 0) Atomics::add(&pool_->area, area_);
    if (volume_ != 0) Atomics::add(&pool_->volume, volume_);
    area_ = volume_ = 0;
  }

 private:
  Pool* pool_ = nullptr;
  std::int64_t area_ = 0;
  std::int64_t volume_ = 0;
};

}  // namespace thalweg::flow::detail
