#pragma once

#include <cmath>

#include "../../raster/detail/launch.hpp"
#include "../options.hpp"

namespace thalweg::flow::detail {

/// The same bits for (x, y) and (y, x), whether or not a compiler would fuse the plain expression.
KOKKOS_FORCEINLINE_FUNCTION double sum_of_squares(double x, double y) {
  return greater(x * x, y * y) + lesser(x * x, y * y);
}

/// The options' cell sizes, where kernels can read them.
struct RowSizes {
  struct Size {
    double dx, dy, diagonal;

    static Size of(CellSize size) { return {size.dx, size.dy, std::hypot(size.dx, size.dy)}; }
  };

  Size common;
  Size const* of_row = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION Size operator()(int row) const { return of_row == nullptr ? common : of_row[row]; }

  /// Valid until the workspace is next used.
  template <class Exec, class Space, class Scratch>
  static RowSizes from(Exec const& exec, Options<Space> const& options, Workspace<Scratch>& workspace) {
    std::size_t const rows = options.row_cell_sizes.size();
    return at(exec, options,
              rows == 0 ? nullptr : carve(exec, workspace, [&](Arena& arena) { return arena.take<Size>(rows); }));
  }

  /// `room` is for the options' row cell sizes.
  template <class Exec, class Space>
  static RowSizes at(Exec const& exec, Options<Space> const& options, Size* room) {
    auto const& sizes = options.row_cell_sizes;
    if (sizes.empty()) return {Size::of(options.cell_size)};
    upload_table(exec, room, sizes.size(), [&](std::size_t row) { return Size::of(sizes[row]); });
    return {{}, room};
  }
};

}  // namespace thalweg::flow::detail
