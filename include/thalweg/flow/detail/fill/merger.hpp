#pragma once

#include <cstdint>
#include <type_traits>

#include "../../../raster/detail/grid.hpp"
#include "../../../raster/detail/hardware.hpp"
#include "../../directions.hpp"
#include "levels.hpp"

namespace thalweg::flow::detail {

/// Water at `level` or above passes between two basins.
template <class Id, class Level>
struct Pass {
  Id a;
  Id b;
  Level level;
};

/// The basin that holds all outlets.
inline constexpr int ocean = 0;

/// The steps of a Boruvka round: each group of basins joins the group across its lowest pass. Water in a basin
/// must rise to every pass that its groups have taken, so the highest of them is its spill level once it has
/// joined the ocean. Steps are separated by barriers.
template <class Id, class Height>
struct Merger {
  using Level = typename Levels<Height>::Level;
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};

  Id* root;
  Level* spill;           ///< the highest pass taken so far
  Level* lowest;          ///< a root's lowest pass in this round
  std::uint32_t* target;  ///< and the group across it

  KOKKOS_FORCEINLINE_FUNCTION void start(Id basin) const {
    root[basin] = basin;
    spill[basin] = Levels<Height>::bottom;
    forget_offers(basin);
  }

  KOKKOS_FORCEINLINE_FUNCTION void forget_offers(Id basin) const {
    lowest[basin] = Levels<Height>::top;
    target[basin] = nowhere;
  }

  /// Step 1, on one thread's passes. Keeps those between different groups and returns their number.
  /// Only the groups for which `moves(root)` holds choose a pass.
  template <class Updates, class Moves>
  KOKKOS_FORCEINLINE_FUNCTION int offer_levels(Pass<Id, Level>* passes, int count, Moves const& moves) const {
    auto const offer = [&](Pass<Id, Level> const& pass) {
      if (moves(pass.a)) Updates::lower(lowest + pass.a, pass.level);
      if (moves(pass.b)) Updates::lower(lowest + pass.b, pass.level);
    };
    // In global memory, a load would wait for the atomics before it.
    constexpr bool loads_first = std::is_same_v<Updates, Atomics>;
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      Pass<Id, Level> const pass{root[passes[i].a], root[passes[i].b], passes[i].level};
      if constexpr (loads_first) {
        passes[kept] = pass;
        kept += pass.a != pass.b;
      } else if (pass.a != pass.b) {
        offer(passes[kept++] = pass);
      }
    }
    for (int i = 0; loads_first && i < kept; ++i) offer(Pass<Id, Level>(passes[i]));
    return kept;
  }

  /// Step 2. Ties go to the lowest-numbered group, so the only cycles are pairs that choose each other.
  template <class Updates, class Moves>
  KOKKOS_FORCEINLINE_FUNCTION void offer_targets(Pass<Id, Level> const* passes, int count, Moves const& moves) const {
    for (int i = 0; i < count; ++i) {
      Pass<Id, Level> const pass = passes[i];
      if (pass.level == lowest[pass.a] && moves(pass.a)) Updates::lower(target + pass.a, std::uint32_t{pass.b});
      if (pass.level == lowest[pass.b] && moves(pass.b)) Updates::lower(target + pass.b, std::uint32_t{pass.a});
    }
  }

  /// Step 3, on each basin. True if it was a root and has joined another group.
  KOKKOS_FORCEINLINE_FUNCTION bool join(Id basin) const {
    Id const group = root[basin];
    std::uint32_t const other = target[group];
    if (other == nowhere) return false;
    if (spill[basin] < lowest[group]) spill[basin] = lowest[group];
    if (target[other] == group && group < other) return false;
    root[basin] = static_cast<Id>(other);
    return group == basin;
  }

  /// Step 4, on each basin at once: moves it up to so many steps toward its root. True if it is there.
  KOKKOS_FORCEINLINE_FUNCTION bool find_root(Id basin, int steps) const {
    forget_offers(basin);
    Id ancestor = Atomics::peek(root + basin);
    for (; steps > 0; --steps) {
      Id const next = Atomics::peek(root + ancestor);
      if (next == ancestor) return true;
      Atomics::post(root + basin, ancestor = next);
    }
    return false;
  }
};

}  // namespace thalweg::flow::detail
