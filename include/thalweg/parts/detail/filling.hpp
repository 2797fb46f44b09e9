#pragma once

#include <algorithm>
#include <cstdint>

#include "border.hpp"
#include "part_fill.hpp"
#include "rim_spills.hpp"

namespace thalweg::parts {

/// The steps of one part's fill. The basins along its rim are its nodes of the RimSpills.
template <class Height, Mode M>
class Filling {
 public:
  using Level = typename flow::detail::Levels<Height>::Level;

  struct Shore {
    Node basin{};
    Level level{};
    bool valid = false;
  };

  Rims<Shore> shores;

  /// Then the `shores` are exchanged. Grids are in the caller's rows and columns.
  template <class Exec, class Space, class Scratch>
  void map_basins(Exec const& exec, Border const& border, Grid<Height const> const& heights,
                  flow::Options<Space> const& options, Workspace<Scratch>& workspace) {
    border_ = &border;
    heights_ = border.frame()(heights);
    outlets_ = outlets_of_part(options, border.frame());
    part_ =
        carve(exec, workspace, [&](Arena& arena) { return Local::take(exec, arena, heights_.rows, heights_.columns); });
    flow::detail::OutletRule closed = outlets_;
    closed.off_grid = 0;  // the halo tells later where water leaves by the rim
    auto const size =
        part_.stages.map_basins(exec, heights_, flow::detail::Nodata<Height>::from(options.nodata), closed);
    auto const& map = part_.stages.map;
    auto const on_rim = [&](auto* slots) {
      return download(exec, slots + map.tiling.inner_slots(), border.rim().own_count());
    };
    auto const [anchors, nodes] = number_shores(on_rim(map.slot_nodes), on_rim(map.slot_levels));
    for (auto const& link : part_.merge_into(exec, anchors, size)) {
      if (link.a != link.b) passes_.push_back({nodes[link.a], nodes[link.b], link.level});
    }
  }

  /// Its records: the passes within it, those to itself and later seats, and those to the ocean where the halo makes an
  /// outlet.
  [[gnu::cold]] List<RimPass<Height>> list_records() {
    List<RimPass<Height>> passes = std::move(passes_);
    auto const add = [&](RimPass<Height> const& pass) {
      if (pass.from == pass.to) return;
      if (!passes.empty() && passes.back().from == pass.from && passes.back().to == pass.to) {
        passes.back().level = lesser(passes.back().level, pass.level);
      } else {
        passes.push_back(pass);
      }
    };
    Rims<Shore> const all = std::move(shores);
    border_->each_own([&](std::int64_t i, LocalCell cell) {
      Shore const& own = all.own[i];
      if (!own.valid) return;
      border_->each_beside(cell, [&](std::int64_t j) {
        int const seat = border_->seat_of(j);
        if (Shore const& other = all.halo[j]; other.valid) {
          if (seat >= border_->seat()) add({own.basin, other.basin, greater(own.level, other.level)});
        } else if ((seat == Partition::no_seat ? outlets_.off_grid : outlets_.missing) ==
                   flow::detail::trait::opening) {
          add({own.basin, Node(), own.level});
        }
      });
    });
    return passes;
  }

  template <class Exec>
  void admit(Exec const& exec, List<RimPass<Height>> const& answers) const {
    List<typename Local::Link> spills;
    for (auto const& answer : answers) {
      spills.push_back({static_cast<std::uint32_t>(answer.from.number()), flow::detail::ocean, answer.level});
    }
    part_.open(exec, spills);
  }

  /// Returns the part's own drainage.
  template <class Exec>
  flow::Drainage write(Exec const& exec, Grid<Height> const& filled) const {
    return part_.stages.raise(exec, heights_, border_->frame()(filled), border_->frame());
  }

 private:
  using Local = PartFill<Height, M>;

  /// From the basin and level of each rim cell. Returns the anchors, in order from the ocean, and the node of each.
  [[gnu::cold]] auto number_shores(List<std::uint32_t> const& basins, List<Level> const& levels) {
    constexpr std::uint32_t no_basin = Local::Map::no_node;
    List<std::uint32_t> anchors(1, flow::detail::ocean);
    for (std::uint32_t const basin : basins) {
      if (basin != no_basin && basin != anchors.back()) anchors.push_back(basin);
    }
    std::sort(anchors.begin(), anchors.end());
    anchors.erase(std::unique(anchors.begin(), anchors.end()), anchors.end());

    List<std::int64_t> anchor_at(basins.size());
    List<int> reaches(anchors.size());
    border_->each_own([&](std::int64_t i, LocalCell cell) {
      if (basins[i] == no_basin) return;
      anchor_at[i] = std::lower_bound(anchors.begin(), anchors.end(), basins[i]) - anchors.begin();
      reaches[anchor_at[i]] = std::max(reaches[anchor_at[i]], border_->reach(cell));
    });
    List<Node> nodes(anchors.size());
    for (std::size_t i = 1; i < anchors.size(); ++i) nodes[i] = Node(border_->seat(), anchors[i], reaches[i]);
    shores = {List<Shore>(basins.size()), List<Shore>(border_->rim().halo_count())};
    for (std::size_t i = 0; i < basins.size(); ++i)
      shores.own[i] = {nodes[anchor_at[i]], levels[i], basins[i] != no_basin};
    return std::pair(std::move(anchors), std::move(nodes));
  }

  Border const* border_ = nullptr;
  Grid<Height const> heights_;
  flow::detail::OutletRule outlets_;
  Local part_{};
  List<RimPass<Height>> passes_;
};

}  // namespace thalweg::parts
