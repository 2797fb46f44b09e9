#pragma once

#include "../../../core/detail/teams.hpp"
#include "../../../unroll.hpp"
#include "../partial_sums.hpp"
#include "panel_loader.hpp"
#include "places.hpp"
#include "thread_tile.hpp"

namespace thalweg::detail::matmul::gpu {

/// A team computes one tile of C over one slice of k. Panels of A and B pass through a ring of stages in shared memory:
/// while one is multiplied, the next ones are on their way. There is one barrier for each pair of panels.
template <class Tile, class Work>
struct TeamKernel {
  using T = typename Work::Value;
  using Semiring = typename Work::Semiring;
  using Sums = ThreadTile<T, Semiring, Tile>;

  static constexpr int a_pitch = pitch_of<T, Tile::rows>;
  static constexpr int a_size = Tile::depth * a_pitch;
  static constexpr int stage_size = a_size + Tile::depth * pitch_of<T, Tile::cols>;
  // Sums leave through shared memory, so that stores are coalesced whatever C's alignment. In each turn every thread
  // gives up this many of its columns.
  static constexpr int turn_cols = (sizeof(T) > 8 ? 8 : 16) / Tile::thread_rows;
  static constexpr int turn_size = Tile::cols / Tile::thread_cols * turn_cols * a_pitch;
  static constexpr int shared_bytes =
      static_cast<int>(sizeof(T)) * (turn_size > Tile::stages * stage_size ? turn_size : Tile::stages * stage_size);
  static_assert(Tile::threads % Tile::rows == 0 && Tile::thread_cols % turn_cols == 0);

  Work product;
  PartialSums<T> partial_sums;
  Index slice_depth;
  TileOrder order;

  struct Thread {
    PanelLoader<T, typename Work::FactorA, Semiring, Tile, Tile::rows> a;
    PanelLoader<T, typename Work::FactorB, Semiring, Tile, Tile::cols> b;
    Sums sums;
  };

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Member const& member) const {
    multiply(member, static_cast<int>(static_cast<unsigned>(member.team_rank()) % Tile::threads),
             static_cast<T*>(team_memory(member, shared_bytes)),
             order.template place_of<Tile::rows, Tile::cols>(static_cast<unsigned>(member.league_rank())));
  }

  /// One thread's part in the tile at `place`.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(Member const& member, int thread, T* shared, Place const& place) const {
    Thread self;
    accumulate(member, thread, self, shared, place);
    store(member, thread, self, shared, place);
  }

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void accumulate(Member const& member, int thread, Thread& self, T* shared,
                                              Place const& place) const {
    Index const first_k = place.slice * slice_depth;
    auto const depth = static_cast<int>(lesser(slice_depth, product.depth - first_k));
    self.a.aim(product.a.from(place.batch, place.row, first_k), product.rows - place.row, thread);
    self.b.aim(product.b.from(place.batch, place.col, first_k), product.cols - place.col, thread);
    self.sums.reset(thread);
    for (int stage = 0; stage < Tile::stages; ++stage) {
      if (stage > 0) land_from_registers(self);
      fetch<true>(self, shared + stage * stage_size, depth - stage * Tile::depth);
    }
    land<Tile::stages - 1>(self);
    barrier(member);
    self.sums.template load<0>(shared, shared + a_size);

    constexpr int ahead = Tile::stages * Tile::depth;
    bool const interior = place.row + Tile::rows <= product.rows && place.col + Tile::cols <= product.cols;
    int stage = 0;
    int left = depth;
    if (interior) {
      for (; left - ahead >= Tile::depth; left -= Tile::depth)
        use_stage<false>(member, self, shared, stage, Tile::depth);
    }
    for (; left > 0; left -= Tile::depth) use_stage<true>(member, self, shared, stage, left - ahead);
    land<0>(self);  // nothing may still be on its way when the sums move in
  }

  /// Multiplies the panels at offset `stage`, starts to replace them by ones of `terms` terms, and moves on.
  template <bool Masked, class Member>
  KOKKOS_FORCEINLINE_FUNCTION void use_stage(Member const& member, Thread& self, T* shared, int& stage,
                                             int terms) const {
    T* const panels = shared + stage;
    stage = stage == (Tile::stages - 1) * stage_size ? 0 : stage + stage_size;
    unroll<Sums::steps - 1>([&](auto step) {
      self.sums.template load<decltype(step)::value + 1>(panels, panels + a_size);
      self.sums.template multiply<decltype(step)::value>();
    });
    land<Tile::stages - 2>(self);
    // The last step's operands are in registers by now, and its arithmetic hides the loads that follow the barrier.
    barrier(member);
    self.sums.template load<0>(shared + stage, shared + stage + a_size);
    fetch<Masked>(self, panels, terms);
    self.sums.template multiply<Sums::steps - 1>();
  }

  template <bool Masked>
  KOKKOS_FORCEINLINE_FUNCTION void fetch(Thread& self, T* panels, int terms) const {
    self.a.template fetch<Masked>(product.a, panels, terms);
    self.b.template fetch<Masked>(product.b, panels + a_size, terms);
    if constexpr (copies_directly<T>) ptx::close_group();
  }

  /// Completes this thread's fetches, but for at most the newest `Pending`.
  template <int Pending>
  KOKKOS_FORCEINLINE_FUNCTION static void land(Thread& self) {
    if constexpr (copies_directly<T>) ptx::await_groups<Pending>();
    land_from_registers(self);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void land_from_registers(Thread& self) {
    self.a.land();
    self.b.land();
  }

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void store(Member const& member, int thread, Thread& self, T* shared,
                                         Place const& place) const {
    constexpr int turns = Tile::thread_cols / turn_cols;
    THALWEG_UNROLL(1)
    for (int turn = 0; turn < turns; ++turn) {
      barrier(member);
      unroll<turns>([&](auto known) {  // registers need constant indices
        if (known.value == turn) self.sums.template spill<decltype(known)::value * turn_cols, turn_cols>(shared);
      });
      barrier(member);
      store_turn(shared, place, turn, thread);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_turn(T const* shared, Place const& place, int turn, int thread) const {
    constexpr int count = Tile::thread_rows * turn_cols;
    int const first_line = thread / Tile::rows * count;
    T values[count];
    unroll<count>([&](auto i) { values[i.value] = shared[(first_line + i.value) * a_pitch + thread % Tile::rows]; });
    store_along_row(product, partial_sums, values,
                    {place.slice, place.batch, place.row + thread % Tile::rows,
                     place.col + Sums::col_of(first_line / turn_cols, turn * turn_cols)},
                    [](int i) { return Sums::col_of(i / turn_cols, i % turn_cols); });
  }
};

/// Slices must be shorter than 2^31 terms.
template <class Tile, class Exec, class Work, class T>
void launch_tiles(Exec const& exec, Work const& product, PartialSums<T> const& partial_sums, Index slice_depth) {
  using Kernel = TeamKernel<Tile, Work>;
  TileOrder const order(product, Tile::rows, Tile::cols);
  launch_teams<Tile::threads, Tile::teams, Kernel::shared_bytes>(exec, "thalweg::gemm::tiles",
                                                                 static_cast<int>(partial_sums.slices * order.count()),
                                                                 Kernel{product, partial_sums, slice_depth, order});
}

}  // namespace thalweg::detail::matmul::gpu
