#pragma once

// For the few files that call kernels: host rasters as Views of the execution space.

#include <thalweg/core/workspace.hpp>
#include <thalweg/flow/options.hpp>
#include <thalweg/raster/detail/host_copies.hpp>
#include <type_traits>

#include "base/ranks.hpp"
#include "compute/kernels.hpp"

namespace terrain {

using Exec = THALWEG_EXECUTION_SPACE;

template <class T>
using GridView = Kokkos::View<T**, Kokkos::LayoutRight, Exec::memory_space>;

/// Where kernels can write what `download` brings to `raster`. On a host backend that is the raster itself.
template <class T>
GridView<T> device_room(Raster<T>& raster) {
  if constexpr (thalweg::detail::runs_on_host<Exec>) {
    return GridView<T>(raster.data(), raster.rows(), raster.columns());
  } else {
    return thalweg::detail::allocate<GridView<T>>(Exec(), "thalweg::command::grid", raster.rows(), raster.columns());
  }
}

template <class T>
GridView<T> upload(Raster<T>& raster) {
  auto view = device_room(raster);
  thalweg::detail::upload(Exec(), view.data(), raster.data(), raster.size());
  return view;
}

template <class T>
GridView<T const> upload(Raster<T> const& raster) {
  return upload(const_cast<Raster<T>&>(raster));
}

template <class T>
void download(Raster<T>& raster, std::type_identity_t<GridView<T const>> const& view) {
  thalweg::detail::download(Exec(), raster.data(), view.data(), raster.size());
}

template <class T>
using List = Kokkos::View<T*, Exec::memory_space>;

template <class T>
List<T> upload_list(std::vector<T> const& items) {
  List<T> const list("thalweg::command::list", items.size());
  thalweg::detail::upload(Exec(), list.data(), items.data(), std::ssize(items));
  return list;
}

inline List<thalweg::flow::Cell> upload_cells(std::vector<Cell> const& cells) {
  std::vector<thalweg::flow::Cell> list(cells.size());
  std::ranges::transform(cells, list.begin(), [](Cell cell) { return thalweg::flow::Cell{cell.row, cell.column}; });
  return upload_list(list);
}

/// The raster that `make(view)` writes, with the shape of `model`.
template <class T, class Make>
Raster<T> made_like(Extent const& model, Make const& make) {
  Raster<T> raster(model.rows(), model.columns());
  auto const view = device_room(raster);
  make(view);
  download(raster, view);
  return raster;
}

/// For some rows of a grid.
inline thalweg::flow::Options<Exec> options_on(Ground const& ground, Strip rows) {
  thalweg::flow::Options<Exec> options{.wrap = ground.wrap};
  if (ground.sizes.size() == 1) {
    options.cell_size = {ground.sizes.front().dx, ground.sizes.front().dy};
  } else {
    for (Metres const size : std::span(ground.sizes).subspan(rows.top, rows.rows))
      options.row_cell_sizes.push_back({size.dx, size.dy});
  }
  return options;
}

/// For this process's strip.
inline thalweg::flow::Options<Exec> options_on(Ground const& ground) {
  return options_on(ground, strip_of(std::ssize(ground.sizes)));
}

/// They must outlive the options.
inline void use_outlets(thalweg::flow::Options<Exec>& options, Outlets const& outlets) {
  options.nodata_is_wall = outlets.nodata_is_wall;
  if (outlets.mask.size() > 0) options.outlets = upload(outlets.mask);
  if (outlets.sinks.size() > 0) options.sinks = upload(outlets.sinks);
}

inline thalweg::flow::Options<Exec> options_on(Ground const& ground, Outlets const& outlets) {
  auto options = options_on(ground);
  use_outlets(options, outlets);
  return options;
}

template <class Height>
inline constexpr std::optional<long double> nodata_of =
    std::is_integral_v<Height> ? std::optional<long double>(missing<Height>) : std::nullopt;

/// For a call that needs no distances.
inline thalweg::flow::Options<Exec> options_along(Directions const& directions) { return {.wrap = directions.wrap}; }

/// Fails with the place of a fault in the directions that `work` follows.
template <class Work>
void naming_faults(Grid const& grid, Work const& work) {
  try {
    work();
  } catch (thalweg::flow::LoopError const& loop) {
    fail("the directions form a loop through ", grid.place_of({loop.cell.row, loop.cell.column}));
  } catch (thalweg::flow::DirectionError const& misfit) {
    fail("only one of the DEM and the directions has data at ", grid.place_of({misfit.cell.row, misfit.cell.column}));
  }
}

/// Throws std::bad_alloc if the host lacks the memory, and fails if a GPU does.
inline void reserve(thalweg::Workspace<Exec>& workspace, std::size_t bytes) {
  try {
    workspace.reserve(Exec(), bytes);
  } catch (std::exception const&) {  // each version of Kokkos throws another type
    if constexpr (thalweg::detail::runs_on_host<Exec>) throw std::bad_alloc();
    fail("the GPU has no room for ", rounded(static_cast<double>(bytes)), " bytes of scratch memory");
  }
}

}  // namespace terrain
