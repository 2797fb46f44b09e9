#pragma once

// A crew is the threads that work on one tile: a single CPU thread, or a GPU team. Tile algorithms are
// written once against the interface that Solo and Team share.

#include <cstdint>

#include "../../core/detail/teams.hpp"
#include "grid.hpp"
#include "hardware.hpp"

namespace thalweg::detail {

/// How tiles are worked on. GPUs use teams; a host can too, which is how tests reach the GPU's algorithms.
enum class Mode { solo, team };

template <class Exec>
inline constexpr Mode natural_mode = runs_on_host<Exec> ? Mode::solo : Mode::team;

struct Solo {
  static constexpr bool alone = true;

  /// The most items that `each(items, ...)` gives one thread.
  KOKKOS_FUNCTION static constexpr int share(int items) { return items; }
  KOKKOS_FUNCTION int rank() const { return 0; }
  KOKKOS_FUNCTION int size() const { return 1; }
  KOKKOS_FUNCTION void sync() const {}
  /// Like sync, and true if any thread votes true.
  KOKKOS_FUNCTION bool any(bool vote) const { return vote; }

  /// Shares out i = 0 to count - 1.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, Body const& body) const {
    THALWEG_DETAIL_ROLLED
    for (int i = 0; i < count; ++i) body(i);
  }

  /// The same for a tile's edge, which is too short to be worth vectorising.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_on_edge(int count, Body const& body) const {
    each(count, [&](int i) {
      body(i);
      THALWEG_DETAIL_SCALAR;
    });
  }

  /// Shares out body(row, column) over rows x Columns. The calls must touch no common memory.
  template <int Columns, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_cell(int rows, Body const& body) const {
    for (int row = 0; row < rows; ++row) {
      THALWEG_DETAIL_INDEPENDENT
      for (int column = 0; column < Columns; ++column) body(row, column);
    }
  }

  // Updates of the crew's own memory; each returns the old value.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T add(T* sum, T term) {
    T const old = *sum;
    *sum = old + term;
    return old;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T lower(T* least, T candidate) {
    T const old = *least;
    *least = lesser(old, candidate);
    return old;
  }
};

template <class Member, int Threads>
struct Team : Atomics {
  static constexpr bool alone = false;
  Member const& member;

  KOKKOS_FUNCTION static constexpr int share(int items) { return ceil_div(items, Threads); }
  KOKKOS_FUNCTION int rank() const {
    int const own = member.team_rank();
    if (own < 0 || own >= Threads) __builtin_unreachable();  // which fixes the number of a loop's trips
    return own;
  }
  KOKKOS_FUNCTION int size() const { return Threads; }
  KOKKOS_FUNCTION void sync() const { barrier(member); }
  KOKKOS_FUNCTION bool any(bool vote) const { return barrier_any(member, vote); }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, Body const& body) const {
    for (int i = rank(); i < count; i += size()) body(i);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_on_edge(int count, Body const& body) const {
    each(count, body);
  }

  template <int Columns, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each_cell(int rows, Body const& body) const {
    each(rows * Columns, [&](int i) {
      auto const row = static_cast<int>(static_cast<unsigned>(i) / Columns);
      body(row, i - row * Columns);
    });
  }
};

/// Pointer jumping: points each of parent[0] to parent[count - 1] at its root, in a logarithmic number of sweeps.
/// A root is its own parent; count <= MaxCount.
template <int MaxCount, class Crew, class Id, class IsRoot>
KOKKOS_FORCEINLINE_FUNCTION void point_at_roots(Crew const& crew, Id* parent, int count, IsRoot const& is_root) {
  if constexpr (Crew::alone) {
    // One sweep settles every path that runs against its direction. The few cells left after two are listed.
    Id unsettled[MaxCount + 1];
    int left = 0;
    auto const jump = [&](int i) {
      Id const ancestor = parent[parent[i]];
      parent[i] = ancestor;
      unsettled[left] = static_cast<Id>(i);
      left += !is_root(ancestor);
    };
    for (int i = 0; i < count; ++i) parent[i] = parent[parent[i]];
    for (int i = count - 1; i >= 0; --i) jump(i);
    while (left > 0) {
      int const listed = left;
      left = 0;
      for (int i = 0; i < listed; ++i) jump(unsettled[i]);
    }
  } else {
    // Any ancestor will do as a parent, so no thread waits for another.
    constexpr int jumps_a_sweep = 4;
    for (bool pending = true; pending; pending = crew.any(pending)) {
      pending = false;
      crew.each(count, [&](int i) {
        Id ancestor = parent[i];
        if (is_root(ancestor)) return;
        THALWEG_UNROLL_FULL
        for (int jump = 0; jump < jumps_a_sweep; ++jump) ancestor = Atomics::peek(parent + ancestor);
        Atomics::post(parent + i, ancestor);
        pending |= !is_root(ancestor);
      });
    }
  }
}

}  // namespace thalweg::detail
