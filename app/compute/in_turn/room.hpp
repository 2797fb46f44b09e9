#pragma once

// The memory in which the kernels see one part at a time. Its addresses never change, so a part's steps may keep them.

#include <stdexcept>

#include "base/backend.hpp"
#include "compute/device.hpp"

namespace terrain {

enum class Way { to_kernels, to_raster };

/// Copies `count` values between the kernels' memory and a raster's, from its `first` on.
template <Way Toward, class AnyRaster, class T>
void copy_part(AnyRaster& raster, std::int64_t first, T* room, std::int64_t count) {
  constexpr std::int64_t piece = (std::int64_t{8} << 20) / sizeof(T);
  auto const copy = [&](std::int64_t start, T* values) {
    std::span const some(values, std::min(piece, count - start));
    if constexpr (Toward == Way::to_kernels) {
      raster.read(first + start, some);
    } else {
      raster.write(first + start, std::span<T const>(some));
    }
  };
  if constexpr (thalweg::detail::runs_on_host<Exec>) {
    in_parallel((count + piece - 1) / piece, [&](std::int64_t i) { copy(i * piece, room + i * piece); });
  } else {
    std::vector<T> passing(std::min(piece, count));
    for (std::int64_t start = 0; start < count; start += piece) {
      std::int64_t const size = std::min(piece, count - start);
      if (Toward == Way::to_raster) thalweg::detail::download(Exec(), passing.data(), room + start, size);
      copy(start, passing.data());
      if (Toward == Way::to_kernels) thalweg::detail::upload(Exec(), room + start, passing.data(), size);
    }
  }
}

/// Room for one part of a layer.
template <class T>
class Bay {
 public:
  Bay(std::int64_t most_rows, std::int64_t columns) : columns_(columns) {
    reserve(memory_, most_rows * columns * sizeof(T));
  }

  [[nodiscard]] GridView<T> view(Strip part) { return GridView<T>(data(), part.rows, columns_); }
  [[nodiscard]] thalweg::detail::Grid<T> grid(Strip part) { return thalweg::detail::grid_of(view(part)); }

  void load(Raster<T> const& raster, Strip part) {
    copy_part<Way::to_kernels>(raster, part.top * columns_, data(), part.rows * columns_);
  }
  void store(Raster<T>& raster, Strip part) {
    copy_part<Way::to_raster>(raster, part.top * columns_, data(), part.rows * columns_);
  }

 private:
  T* data() { return reinterpret_cast<T*>(thalweg::detail::WorkspaceAccess::block(memory_)); }

  std::int64_t columns_;
  thalweg::Workspace<Exec> memory_;
};

/// One workspace, whose contents for each part are put aside while the others use it.
class Shelf {
 public:
  explicit Shelf(int parts) : parts_(parts) {}

  /// The largest part must use it first.
  thalweg::Workspace<Exec> workspace;

  void put_aside(int part) {
    if (kept_.size() == 0) kept_ = Raster<unsigned char>::stored(parts_, bytes());
    if (kept_.columns() != bytes()) throw std::logic_error("the workspace of the parts has moved");
    copy_part<Way::to_raster>(kept_, part * bytes(), block(), bytes());
  }
  void take_up(int part) { copy_part<Way::to_kernels>(kept_, part * bytes(), block(), bytes()); }

 private:
  [[nodiscard]] std::int64_t bytes() const { return static_cast<std::int64_t>(workspace.bytes()); }
  unsigned char* block() { return thalweg::detail::WorkspaceAccess::block(workspace); }

  int parts_;
  Raster<unsigned char> kept_;
};

}  // namespace terrain
