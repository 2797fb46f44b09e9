#pragma once

#include <cstdint>

#include "../../flow/detail/receivers/find.hpp"
#include "border.hpp"
#include "part_route.hpp"

namespace thalweg::parts {

/// The steps of one part's routing. Each but the last leaves some Rims to be exchanged.
template <class Height, class Direction, Mode M>
class Routing {
 public:
  using Local = PartRoute<Height, M>;

  Rims<Height> heights;
  Rims<std::uint8_t> traits;
  Rims<typename Local::Distances> distances;

  /// Leaves the `heights`. Grids are in the caller's rows and columns.
  template <class Exec, class Space, class Scratch>
  void begin(char const* call, Exec const& exec, Border const& border, Grid<Height const> const& given,
             Grid<Direction> const& directions, flow::Options<Space> const& options, Workspace<Scratch>& workspace) {
    Rim const rim = border.rim();
    border_ = &border;
    directions_ = directions;
    outlets_ = outlets_of_part(options, border.frame());
    part_ = carve(exec, workspace,
                  [&](Arena& arena) { return Local::take(exec, arena, rim, options.row_cell_sizes.size()); });
    descent_ = flow::detail::make_descent(call, exec, given, options, part_.stages.row_spacings);
    heights = {values_on_rim(exec, rim, border.frame()(given), part_.own_heights), List<Height>(rim.halo_count())};
  }

  /// Leaves the `traits`.
  template <class Exec>
  void find_receivers(Exec const& exec) {
    Rim const rim = border_->rim();
    Frame const frame = border_->frame();
    for (std::int64_t i = 0; i < rim.halo_count(); ++i) {
      std::uint8_t const in_grid =
          descent_.nodata.marks(heights.halo[i]) ? outlets_.missing : flow::detail::trait::valid;
      traits.halo.push_back(border_->seat_of(i) == Partition::no_seat ? outlets_.off_grid : in_grid);
    }
    upload(exec, part_.halo_heights, heights.halo);
    upload(exec, part_.halo_traits, traits.halo);
    flow::detail::find_receivers<M>(exec, descent_, directions_);
    launch(exec, "thalweg::parts::route::receivers", rim.own_count(),
           RimReceivers<Height, Direction>{descent_,
                                           frame,
                                           frame(descent_.heights),
                                           frame(directions_),
                                           outlets_,
                                           {part_.halo_heights, rim},
                                           {part_.halo_traits, rim},
                                           part_.own_traits});
    traits.own = download(exec, part_.own_traits, rim.own_count());
    heights = {};
  }

  /// Leaves the `distances`.
  template <class Exec>
  void flood(Exec const& exec) {
    Rim const rim = border_->rim();
    Frame const frame = border_->frame();
    upload(exec, part_.halo_traits, traits.halo);
    distances.halo.resize(rim.halo_count());
    part_.set_halo(exec, distances.halo);
    part_.stages.flood_flats(exec, frame(descent_.heights), frame(directions_), frame, outlets_,
                             {part_.halo_heights, rim}, {part_.halo_traits, rim});
    distances.own = part_.own_distances(exec);
  }

  /// Whether the halo offers a shorter way across a flat. While it does to any part, those must `flood_on`.
  [[nodiscard]] bool is_behind() const {
    Rim const rim = border_->rim();
    bool behind = false;
    for (std::int64_t i = 0; i < rim.own_count() && !behind; ++i) {
      for (int which = 0; which < flow::detail::field::count; ++which) {
        std::int64_t const own = distances.own[i].of[which];
        if (own == flow::detail::FlatMap::not_flat) continue;
        border_->each_beside(rim.own_cell(i), [&](std::int64_t j) {
          std::int64_t const other = distances.halo[j].of[which];
          behind |= other != flow::detail::FlatMap::not_flat && other + 1 < own;
        });
      }
    }
    return behind;
  }

  /// Leaves the `distances` again. It needs only the workspace, and neither grid.
  template <class Exec>
  void flood_on(Exec const& exec) {
    part_.set_halo(exec, distances.halo);
    part_.flood_from_halo(exec);
    distances.own = part_.own_distances(exec);
  }

  /// Returns the part's own drainage. It needs no heights.
  template <class Exec>
  flow::Drainage direct_flats(Exec const& exec) const {
    part_.set_halo(exec, distances.halo);
    return part_.stages.direct_flats(exec, border_->frame()(directions_), border_->frame());
  }

 private:
  Border const* border_ = nullptr;
  Grid<Direction> directions_;
  flow::detail::OutletRule outlets_;
  flow::detail::Descent<Height> descent_{};
  Local part_{};
};

}  // namespace thalweg::parts
