#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "border.hpp"
#include "merge_sort.hpp"
#include "rim_spills.hpp"

namespace thalweg::mpi::detail {

/// The basins along one rank's rim, as nodes of the graph that spans the ranks.
template <class Height>
struct RimBasins {
  using Level = typename Levels<Height>::Level;
  using Record = typename RimSpills<Height>::Record;

  struct Shore {
    Level level{};
    Node basin{};
    bool valid = false;
  };

  std::vector<std::uint32_t> anchors;  ///< their numbers in the rank's own graph, in order, from the ocean's
  std::vector<Node> nodes;             ///< for each anchor
  std::vector<Shore> own;
  std::vector<Shore> halo;

  RimBasins() = default;

  /// From the basin and level of each rim cell. Nodata cells have `no_basin`.
  [[gnu::cold]] RimBasins(Border const& border, int seat, std::vector<std::uint32_t> const& basins,
                          std::vector<Level> const& levels, std::uint32_t no_basin)
      : anchors{ocean}, own(basins.size()), halo(border.rim().halo_count()) {
    for (std::uint32_t const basin : basins) {
      if (basin != no_basin && basin != anchors.back()) anchors.push_back(basin);
    }
    merge_sort(anchors, std::less());
    anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());

    std::vector<std::size_t> anchor_at(basins.size());
    std::vector<int> reaches(anchors.size());
    border.each_own([&](std::int64_t i, LocalCell cell) {
      if (basins[i] == no_basin) return;
      anchor_at[i] = std::lower_bound(anchors.begin(), anchors.end(), basins[i]) - anchors.begin();
      reaches[anchor_at[i]] = std::max(reaches[anchor_at[i]], border.reach(cell));
    });
    nodes = std::vector<Node>(anchors.size());
    for (std::size_t i = 1; i < anchors.size(); ++i) nodes[i] = Node(seat, anchors[i], reaches[i]);
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = {levels[i], nodes[anchor_at[i]], basins[i] != no_basin};
  }

  /// Once the halo is known: the passes to the ranks in later seats, and to the ocean where the halo makes an outlet.
  void add_passes(Border const& border, int seat, OutletRule const& outlets, std::vector<Record>& passes) const {
    auto const add = [&](Record const& pass) {
      if (pass.from == pass.to) return;
      if (!passes.empty() && passes.back().from == pass.from && passes.back().to == pass.to) {
        passes.back().level = lesser(passes.back().level, pass.level);
      } else {
        passes.push_back(pass);
      }
    };
    border.each_own([&](std::int64_t i, LocalCell cell) {
      if (!own[i].valid) return;
      border.each_beside(cell, [&](std::int64_t j) {
        if (halo[j].valid) {
          if (border.seat_of(j) > seat) add({own[i].basin, halo[j].basin, greater(own[i].level, halo[j].level)});
        } else if ((border.seat_of(j) == Partition::no_seat ? outlets.off_grid : outlets.missing) == trait::opening) {
          add({own[i].basin, Node(), own[i].level});
        }
      });
    });
  }
};

}  // namespace thalweg::mpi::detail
