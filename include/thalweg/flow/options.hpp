#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "../core/concepts.hpp"
#include "../raster/detail/shared_grid.hpp"
#include "directions.hpp"

namespace thalweg::flow {
namespace detail {
struct MaskAccess;
}

using thalweg::Wrap;

/// A cell's width (west to east) and height (north to south) on the ground.
struct CellSize {
  double dx = 1;
  double dy = 1;
};

/// Marks the cells at which a View is not 0. It shares the View, which may have any layout.
template <class MemorySpace>
class Mask {
 public:
  Mask() = default;

  template <ViewOfRank<2> View>
  Mask(View const& marks) : marks_(detail::SharedGrid<std::uint8_t>::of(marks)) {
    using Mark = typename View::value_type;
    static_assert(std::is_integral_v<Mark> && sizeof(Mark) == 1,
                  "thalweg: a mask's elements must be bool or one-byte integers");
    static_assert(Kokkos::SpaceAccessibility<MemorySpace, typename View::memory_space>::accessible,
                  "thalweg: the mask is in memory that these Options' space cannot reach");
  }

  /// Whether a View was given.
  explicit operator bool() const { return marks_.owner != nullptr; }

 private:
  friend struct detail::MaskAccess;
  detail::SharedGrid<std::uint8_t> marks_;
};

/// Options of every flow call. `Space` is the execution or memory space of the grids.
template <class Space = Kokkos::DefaultExecutionSpace>
struct Options {
  CellSize cell_size{};
  /// One size a row, as for longitude and latitude. Unless empty, it replaces `cell_size`.
  std::vector<CellSize> row_cell_sizes{};
  /// A height that marks missing cells, as NaN always does. It is rounded to floating heights' type, and
  /// marks nothing if integer heights cannot hold it.
  std::optional<long double> nodata{};
  /// Cells beside nodata are then no outlets.
  bool nodata_is_wall = false;
  /// If given, its valid cells are the only outlets.
  Mask<typename Space::memory_space> outlets{};
  /// Flow crosses these edges, and their cells are no outlets.
  Wrap wrap = Wrap::none;
  /// Its valid cells are outlets too. `end_in_sinks` makes all flow that reaches them end there.
  Mask<typename Space::memory_space> sinks{};
};

namespace detail {

struct MaskAccess {
  template <class MemorySpace>
  static Grid<std::uint8_t const> marks(Mask<MemorySpace> const& mask) {
    return mask.marks_.grid;
  }
};

}  // namespace detail
}  // namespace thalweg::flow
