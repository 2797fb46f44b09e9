#pragma once

#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "../core/workspace.hpp"
#include "../flow/detail/checks.hpp"
#include "detail/part_fill.hpp"
#include "detail/rim_basins.hpp"
#include "detail/tree.hpp"
#include "domain.hpp"

namespace thalweg::mpi {
namespace detail {

template <Mode M, class Exec, class Height, class Space, class Scratch>
flow::Drainage fill_parts(Call& call, Exec const& exec, Grid<Height const> const& given, Grid<Height> const& filled,
                          flow::Options<Space> const& options, Workspace<Scratch>& workspace) {
  using Local = PartFill<Height, M>;
  Frame const frame = Frame::suiting(given);
  auto const heights = frame(given);
  flow::detail::OutletRule const outlets = flow::detail::OutletRule::from(options, frame);
  int const seat = call.partition().seat;

  Border border;
  Local part{};
  RimBasins<Height> basins;
  List<typename RimSpills<Height>::Record> passes;
  call.locally([&] {
    border = Border(call.partition(), frame);
    part =
        carve(exec, workspace, [&](Arena& arena) { return Local::take(exec, arena, heights.rows, heights.columns); });
    flow::detail::OutletRule closed = outlets;
    closed.off_grid = 0;  // the halo tells later where water leaves by the rim
    auto const size = part.stages.map_basins(exec, heights, flow::detail::Nodata<Height>::from(options.nodata), closed);
    auto const& map = part.stages.map;
    auto const on_rim = [&](auto* slots) {
      return download(exec, slots + map.tiling.inner_slots(), border.rim().own_count());
    };
    basins = {border, seat, on_rim(map.slot_nodes), on_rim(map.slot_levels), Local::Map::no_node};
    for (auto const& link : part.merge_into(exec, basins.anchors, size)) {
      if (link.a != link.b) passes.push_back({basins.nodes[link.a], basins.nodes[link.b], link.level});
    }
  });
  call.settle();

  border.exchange(call, basins.own, basins.halo);
  call.locally([&] { basins.add_passes(border, seat, outlets, passes); });
  auto const answers = solve_over_ranks(call, RimSpills<Height>{}, std::move(passes));
  call.locally([&] {
    List<typename Local::Link> spills;
    for (auto const& answer : answers) {
      spills.push_back({static_cast<std::uint32_t>(answer.from.number()), flow::detail::ocean, answer.level});
    }
    part.open(exec, spills);
  });
  call.settle();

  flow::Drainage drainage;
  call.locally([&] { drainage = part.stages.raise(exec, heights, frame(filled), frame); });
  return call.finish(drainage);
}

}  // namespace detail

/// `flow::fill` of the whole grid, with the same bits, given this rank's rectangle of each View and of the options.
/// `filled` may be `heights` itself. Every rank gets the drainage of the whole grid.
template <ExecutionSpace Exec, flow::Raster Heights, flow::Raster Filled, class Space = Exec,
          AnyWorkspace Scratch = Workspace<Exec>>
flow::Drainage fill(Exec const& exec, Domain const& domain, Heights const& heights, Filled const& filled,
                    flow::Options<Space> const& options = {}, Scratch&& workspace = {}) {
  using namespace detail;
  static_assert(std::is_same_v<ValueOf<Heights>, ValueOf<Filled>>,
                "thalweg: mpi::fill needs heights and filled to have one element type");
  ProfilingRegion const region("thalweg::mpi::fill");
  Call call("mpi::fill", domain);
  call.agree_on(
      [&] { return concatenate(type_in_words<ValueOf<Heights>>(), " heights, ", outlets_in_words(options)); });
  call.attempt([&] { call.require_own_shape("heights", heights); });
  call.locally([&] {
    call.require_supported(options);
    flow::detail::require_valid_call<Exec>(call.name(), "heights", heights, "filled", filled, options);
    flow::detail::require_distinct_or_identical(call.name(), "heights", heights, "filled", filled);
  });
  return fill_parts<natural_mode<Exec>>(call, exec, input_grid_of(heights), grid_of(filled), options, workspace);
}

}  // namespace thalweg::mpi
