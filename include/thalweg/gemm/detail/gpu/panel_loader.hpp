#pragma once

#include <cstdint>
#include <type_traits>

#include "../../../unroll.hpp"
#include "../product.hpp"
#include "ptx.hpp"
#include "tiles.hpp"

namespace thalweg::detail::matmul::gpu {

/// Whether elements go from global to shared memory by themselves. Otherwise they wait in registers.
template <class T>
inline constexpr bool copies_directly = ptx::available && std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// One thread's share in bringing panels of `Width` rows by `Tile::depth` terms of a factor to shared memory, where
/// element (row, k) lies at k * pitch + row.
///
/// A thread keeps to one k and takes evenly spaced rows. The factor's layout decides only where it starts, such that
/// neighbouring threads read neighbouring addresses. Hence one loop, free of branches, serves every layout.
template <class T, class Source, class Semiring, class Tile, int Width>
class PanelLoader {
  using Stored = typename Source::Stored;
  // To convert an element is to wait for it, so that is put off where it can be.
  using Held = std::conditional_t<Complex<Stored> || !std::is_same_v<Semiring, PlusTimes>, T, Stored>;
  static constexpr bool is_direct = copies_directly<T> && !Source::converts;
  static constexpr int pitch = pitch_of<T, Width>;
  static constexpr int spacing = Tile::threads / Tile::depth;
  static constexpr int count = Width / spacing;
  static constexpr int run = run_length<T>;
  static constexpr bool can_copy_runs = is_direct && count % run == 0;
  static_assert(Tile::threads % Tile::depth == 0 && Width % spacing == 0);

 public:
  /// `factor` starts at the first panel, and has `rows` rows from there on.
  KOKKOS_FORCEINLINE_FUNCTION void aim(Source const& factor, Index rows, int thread) {
    bool const along_k = factor.col_stride < factor.row_stride;
    in_runs_ = can_copy_runs && rows >= Width && factor.row_stride == 1 && !along_k && factor.col_stride % run == 0 &&
               reinterpret_cast<std::uintptr_t>(factor.data) % sizeof(Run<T>) == 0;
    int const row = (along_k ? thread / Tile::depth : thread % spacing) * (in_runs_ ? run : 1);
    k_ = along_k ? thread % Tile::depth : thread / spacing;
    rows_ = static_cast<int>(lesser<Index>(rows, Width)) - row;
    from_ = factor.at(0, row, k_);
    place_ = k_ * pitch + row;
  }

  /// Starts to bring the next panel to `panel`. Unless `Masked`, all of it must lie inside the factor. If `Masked`,
  /// rows past the edge and terms from `terms` on become zero.
  template <bool Masked>
  KOKKOS_FORCEINLINE_FUNCTION void fetch(Source const& factor, T* panel, int terms) {
    int const rows = k_ < terms ? rows_ : 0;
    Index const step = spacing * factor.row_stride;
    T* const to = panel + place_;
    if constexpr (is_direct) {
      if constexpr (can_copy_runs) {
        if (in_runs_) copy<run, Masked>(to, spacing * run, rows);
      }
      if (!in_runs_) copy<1, Masked>(to, step, rows);
    } else {
      unroll<count>([&](auto i) {
        bool const inside = !Masked || i.value * spacing < rows;
        if constexpr (std::is_same_v<Held, T>) {
          held_[i.value] = inside ? factor.read(from_ + i.value * step) : zero_of<Semiring, T>();
        } else {
          held_[i.value] = inside ? from_[i.value * step] : static_cast<Held>(0.0F);
        }
      });
      held_for_ = to;
    }
    from_ += Tile::depth * factor.col_stride;
  }

  /// Puts the panel in its place, if it waits in registers.
  KOKKOS_FORCEINLINE_FUNCTION void land() {
    if constexpr (!is_direct)
      unroll<count>([&](auto i) { held_for_[i.value * spacing] = read_as<T>(&held_[i.value]); });
  }

 private:
  template <int Length, bool Masked>
  KOKKOS_FORCEINLINE_FUNCTION void copy(T* to, Index step, int rows) const {
    T const* from = from_;
    unroll<count / Length>([&](auto i) {
      constexpr int row = decltype(i)::value * spacing * Length;
      bool const inside = !Masked || row < rows;
      if constexpr (Masked && std::is_same_v<Semiring, PlusTimes>) {
        ptx::start_copy_or_clear<Length * sizeof(T)>(to + row, from, inside);
      } else if (inside) {
        ptx::start_copy<Length * sizeof(T)>(to + row, from);
      } else {
        unroll<Length>([&](auto e) { to[row + e.value] = zero_of<Semiring, T>(); });
      }
      from += step;
    });
  }

  Stored const* from_;
  int place_, k_, rows_;
  bool in_runs_;
  Held held_[count];
  T* held_for_;
};

}  // namespace thalweg::detail::matmul::gpu
