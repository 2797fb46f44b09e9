#pragma once

#include <concepts>
#include <type_traits>

#include "../core/detail/profiling.hpp"
#include "detail/checks.hpp"
#include "detail/network/kept.hpp"

namespace thalweg::flow {

/// A View of shares that `Network::check` has passed. It shares the View, so the caller may change its values, and then
/// answers for their range.
template <AnyView View>
struct CheckedShares {
  View view;
};

/// A river network that is kept for repeated accumulations. Its nodes are the cells of a grid (`Rank` 2) or a list
/// (`Rank` 1). It serves one execution space instance at a time.
///
/// A View of values has the nodes' shape, or before that one more axis, of tracers.
template <ExecutionSpace Exec, int Rank = 2>
class Network {
  static constexpr char const* call = detail::KeptNetwork<Exec>::call;

 public:
  /// Follows directions, as `accumulate` does. Throws a LoopError for a loop, and a DirectionError for an unknown code.
  template <DirectionRaster Directions, class Space = Exec>
    requires(Rank == 2)
  Network(std::type_identity_t<Exec> const& exec, Directions const& directions, Options<Space> const& options = {})
      : kept_(exec, checked(directions, options), false, [&](auto const& nodes) {
          return detail::NextOfCell<ValueOf<Directions>>{detail::input_grid_of(directions, options.wrap), nodes};
        }) {}

  /// Node i drains to `downstream(i)`. Its path ends if that is negative, or i itself. An error's `cell.row` is a node.
  template <ViewOfRank<1> Indices>
    requires(Rank == 1 && std::integral<ValueOf<Indices>>)
  Network(std::type_identity_t<Exec> const& exec, Indices const& downstream)
      : kept_(exec, checked(downstream), true,
              [&](auto const&) { return detail::NextOfNode<ValueOf<Indices>>{checked(downstream)}; }) {}

  /// Sets each total to the node's source plus its donors' totals, summed in double. A NaN source is 0, and nodata
  /// cells get 0. `totals` may be `sources` itself. It neither fences nor reads back, and allocates only the first time
  /// that it meets more tracers, or Views of another type or layout.
  template <AnyView Sources, AnyView Totals>
  void accumulate(Exec const& exec, Sources const& sources, Totals const& totals) {
    detail::ProfilingRegion const region("thalweg::flow::network::accumulate");
    require_valid(sources, totals);
    kept_.template accumulate<false>(exec, input_of(sources), detail::Stack<double const>{},
                                     detail::stack_of<Rank>(totals));
  }

  /// The same with losses: a donor passes on its total times its share in `kept`. Tracers have shares of their own if
  /// that has their axis.
  template <AnyView Sources, AnyView Kept, AnyView Totals>
  void accumulate(Exec const& exec, Sources const& sources, CheckedShares<Kept> const& kept, Totals const& totals) {
    detail::ProfilingRegion const region("thalweg::flow::network::accumulate");
    require_valid(sources, totals);
    require_fit("kept", kept.view);
    static_assert(detail::rank_of<Kept> <= detail::rank_of<Totals>,
                  "thalweg: the shares have tracers, and the totals none");
    if constexpr (Rank < detail::rank_of<Kept>) detail::require_same_shape(call, "kept", kept.view, "totals", totals);
    detail::require_distinct(call, "kept", kept.view, "totals", totals);
    kept_.template accumulate<true>(exec, input_of(sources), input_of(kept.view), detail::stack_of<Rank>(totals));
  }

  /// The same after `check`, which waits for the instance.
  template <AnyView Sources, AnyView Kept, AnyView Totals>
  void accumulate(Exec const& exec, Sources const& sources, Kept const& kept, Totals const& totals) {
    accumulate(exec, sources, check(exec, kept), totals);
  }

  /// Throws std::invalid_argument unless each node with data has a share from 0 to 1.
  template <AnyView Kept>
  [[nodiscard]] CheckedShares<Kept> check(Exec const& exec, Kept const& kept) const {
    require_fit("kept", kept);
    kept_.require_shares(exec, input_of(kept));
    return {kept};
  }

 private:
  template <class View>
  static auto input_of(View const& view) {
    return detail::stack_of<Rank>(view).read_only();
  }

  template <class View, class... AnyOptions>
  static auto checked(View const& paths, AnyOptions const&... options) {
    detail::require_reachable<Exec, View>();
    detail::require_within_limits(call, 1, paths.extent(0));
    (detail::require_valid_options<Exec>(call, "directions", paths, options), ...);
    return input_of(paths).first;
  }

  template <class View>
  void require_fit(char const* name, View const& view) const {
    constexpr int rank = detail::rank_of<View>;
    static_assert(rank == Rank || rank == Rank + 1,
                  "thalweg: a View of a network has its nodes' rank, or one more for tracers");
    static_assert(std::is_arithmetic_v<ValueOf<View>>, "thalweg: a network adds up numbers");
    detail::require_reachable<Exec, View>();
    auto const [rows, columns] = kept_.extents();
    if (detail::wide(view.extent(rank - 1)) != columns ||
        (Rank == 2 && detail::wide(view.extent(rank - Rank)) != rows)) {
      detail::refuse(call, name, " is ", detail::shape_of(view), ", the network is ",
                     Rank == 2 ? detail::concatenate(rows, " x ") : "", columns,
                     rank > Rank ? "; tracers come first" : "");
    }
  }

  template <class Sources, class Totals>
  void require_valid(Sources const& sources, Totals const& totals) const {
    static_assert(std::is_floating_point_v<ValueOf<Totals>>,
                  "thalweg: a network sums in double, so the totals must have a floating type");
    detail::require_ieee_arithmetic<Exec>();
    detail::require_writable<Totals>();
    require_fit("sources", sources);
    require_fit("totals", totals);
    detail::require_same_shape(call, "totals", totals, "sources", sources);
    detail::require_own_elements(call, "totals", totals);
    detail::require_distinct_or_identical(call, "sources", sources, "totals", totals);
  }

  detail::KeptNetwork<Exec> kept_;
};

template <ExecutionSpace Exec, AnyView Paths>
Network(Exec const&, Paths const&) -> Network<Exec, detail::rank_of<Paths>>;
template <ExecutionSpace Exec, AnyView Paths, class Space = Exec>
Network(Exec const&, Paths const&, Options<Space> const&) -> Network<Exec, 2>;

}  // namespace thalweg::flow
