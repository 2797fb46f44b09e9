#pragma once

// What files that do not include Kokkos need of it.

#include <cstdint>
#include <functional>
#include <string>

#include "base/raster.hpp"

namespace terrain {

/// Kokkos runs while one of these lives.
class Backend {
 public:
  Backend();
  Backend(Backend const&) = delete;
  Backend& operator=(Backend const&) = delete;
  ~Backend();
};

/// The name of the execution space that runs the kernels.
std::string backend_name();

int host_threads();

/// Calls `work(i)` for each i below `count`, on all host threads. `work` must not throw.
void in_parallel(std::int64_t count, std::function<void(std::int64_t)> const& work);

/// The same for each cell of a raster.
template <class T, class Work>
void each_cell(Raster<T> const& raster, Work const& work) {
  in_parallel(raster.rows(), [&](std::int64_t row) {
    for (Cell cell{row, 0}; cell.column < raster.columns(); ++cell.column) work(cell);
  });
}

/// A raster with the shape of `model`.
template <class T, class Model, class ValueOf>
Raster<T> tabulated(Raster<Model> const& model, ValueOf const& value_of) {
  Raster<T> raster(model.rows(), model.columns());
  raster.wrap = model.wrap;
  each_cell(raster, [&](Cell cell) { raster[cell] = static_cast<T>(value_of(cell)); });
  return raster;
}

}  // namespace terrain
