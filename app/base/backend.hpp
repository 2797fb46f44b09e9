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

/// Calls `work(i)` for each i below `count`, on all host threads. If any throws, so does this, with the error of the
/// lowest i.
void in_parallel(std::int64_t count, std::function<void(std::int64_t)> const& work);

/// The same for each cell of a raster.
template <class T, class Work>
void each_cell(Raster<T> const& raster, Work const& work) {
  in_parallel(raster.rows(), [&](std::int64_t row) {
    for (Cell cell{row, 0}; cell.column < raster.columns(); ++cell.column) work(cell);
  });
}

/// Sets each row of a raster by `make(row, values)`, on all host threads.
template <class T, class Make>
void write_rows(Raster<T>& raster, Make const& make) {
  in_parallel(raster.rows(),
              [&](std::int64_t row) { raster.write(Strip{row, 1}, [&](std::span<T> values) { make(row, values); }); });
}

/// Sets each value to `change(value)`.
template <class T, class Change>
void change_each(Raster<T>& raster, Change const& change) {
  write_rows(raster, [&](std::int64_t row, std::span<T> values) {
    std::ranges::transform(raster.line(row), values.begin(), change);
  });
}

/// A stored raster with the shape of `model`.
template <class T, class ValueOf>
Raster<T> tabulated(Extent const& model, ValueOf const& value_of) {
  auto raster = Raster<T>::stored(model.rows(), model.columns());
  raster.wrap = model.wrap;
  write_rows(raster, [&](std::int64_t row, std::span<T> values) {
    for (Cell cell{row, 0}; cell.column < std::ssize(values); ++cell.column)
      values[cell.column] = static_cast<T>(value_of(cell));
  });
  return raster;
}

}  // namespace terrain
