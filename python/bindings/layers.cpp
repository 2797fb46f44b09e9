#include <thalweg/flow.hpp>

#include "call.hpp"

namespace thalweg::python {
namespace {

template <class Exec>
auto directions_of(Input<Exec> const& directions) {
  return view_of<Exec, std::int8_t const>(directions);
}

template <class Exec>
auto mask_of(Input<Exec> const& marks) {
  return view_of<Exec, std::uint8_t const>(marks);
}

}  // namespace

/// One compiled operator serves for all four. As in NumPy, a NaN spreads and integers wrap round.
struct Operation {
  enum class Kind : std::uint8_t { add, multiply, minimum, maximum };
  Kind kind;

  template <class T>
  KOKKOS_FUNCTION T operator()(T a, T b) const {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    if (kind == Kind::add) return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
    if (kind == Kind::multiply) return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
    return (kind == Kind::minimum ? a < b : a > b) || detail::is_nan(static_cast<double>(a)) ? a : b;
  }
};

template <class Exec>
void bind_layers(nb::module_& space) {
  using Context = Call<Exec> const&;
  using In = Input<Exec> const&;
  using Out = Output<Exec> const&;
  using flow::Cell;

  define(space, "basins", [](Context call, In directions, Out labels) {
    with_view<Exec>(Counts{}, labels, [&](auto const& results) {
      flow::basins(call.exec, directions_of<Exec>(directions), results, call.options, call.workspace);
    });
  });
  define(space, "watersheds", [](Context call, In directions, In points, Out labels) {
    flow::watersheds(call.exec, directions_of<Exec>(directions), list_of<Exec, Cell const>(points),
                     view_of<Exec, std::int32_t>(labels), call.options, call.workspace);
  });
  define(space, "snap_to_largest", [](Context call, In totals, Out points, int radius) {
    auto const cells = list_of<Exec, Cell>(points);
    with_view<Exec>(Numbers{}, totals, [&](auto const& given) {
      flow::snap_to_largest(call.exec, given, cells, radius, cells, call.options, call.workspace);
    });
  });
  define(space, "snap_to_stream", [](Context call, In streams, Out points, int radius) {
    auto const cells = list_of<Exec, Cell>(points);
    flow::snap_to_stream(call.exec, mask_of<Exec>(streams), cells, radius, cells, call.options, call.workspace);
  });

  define(space, "snap_gauges",
         [](Context call, In areas, In gauges, int cells, double distance, double least, Out snapped) {
           with_view<Exec>(Numbers{}, areas, [&](auto const& given) {
             flow::snap_gauges(call.exec, given, list_of<Exec, flow::Gauge const>(gauges), {cells, distance, least},
                               list_of<Exec, Cell>(snapped), call.options, call.workspace);
           });
         });

  define(space, "streams", [](Context call, In totals, double least, Out streams) {
    with_view<Exec>(Numbers{}, totals, [&](auto const& given) {
      flow::streams(call.exec, given, least, view_of<Exec, std::uint8_t>(streams), call.options);
    });
  });
  define(space, "links", [](Context call, In directions, In streams, Out labels) {
    with_view<Exec>(Counts{}, labels, [&](auto const& results) {
      flow::links(call.exec, directions_of<Exec>(directions), mask_of<Exec>(streams), results, call.options,
                  call.workspace);
    });
  });
  define(space, "strahler_order", [](Context call, In directions, In streams, Out orders) {
    flow::strahler_order(call.exec, directions_of<Exec>(directions), mask_of<Exec>(streams),
                         view_of<Exec, std::int8_t>(orders), call.options, call.workspace);
  });
  define(space, "shreve_order", [](Context call, In directions, In streams, Out orders) {
    with_view<Exec>(Counts{}, orders, [&](auto const& results) {
      flow::shreve_order(call.exec, directions_of<Exec>(directions), mask_of<Exec>(streams), results, call.options,
                         call.workspace);
    });
  });

  define(space, "length_to_outlet", [](Context call, In directions, Out lengths) {
    flow::length_to_outlet(call.exec, directions_of<Exec>(directions), view_of<Exec, double>(lengths), call.options,
                           call.workspace);
  });
  define(space, "longest_path", [](Context call, In directions, Out lengths) {
    flow::longest_path(call.exec, directions_of<Exec>(directions), view_of<Exec, double>(lengths), call.options,
                       call.workspace);
  });
  define(space, "drainage_area", [](Context call, In directions, Out areas) {
    flow::drainage_area(call.exec, directions_of<Exec>(directions), view_of<Exec, double>(areas), call.options,
                        call.workspace);
  });
  define(space, "height_above_stream", [](Context call, In directions, In streams, In heights, Out above) {
    with_view<Exec>(Numbers{}, heights, [&]<class View>(View const& given) {
      flow::height_above_stream(call.exec, directions_of<Exec>(directions), mask_of<Exec>(streams), given,
                                view_of<Exec, flow::SlopeOf<ValueOf<View>>>(above), call.options, call.workspace);
    });
  });
  define(space, "slope", [](Context call, In heights, Out slopes) {
    with_view<Exec>(Numbers{}, heights, [&]<class View>(View const& given) {
      flow::slope(call.exec, given, view_of<Exec, flow::SlopeOf<ValueOf<View>>>(slopes), call.options, call.workspace);
    });
  });
  define(space, "wetness_index", [](Context call, In areas, In slopes, double least_slope, Out indices) {
    with_view<Exec>(Reals{}, areas, [&](auto const& given_areas) {
      with_view<Exec>(Reals{}, slopes, [&](auto const& given_slopes) {
        flow::wetness_index(call.exec, given_areas, given_slopes, least_slope, view_of<Exec, double>(indices),
                            call.options, call.workspace);
      });
    });
  });

  define(space, "chi", [](Context call, In directions, In areas, double theta, Out chis) {
    with_view<Exec>(Reals{}, areas, [&](auto const& given) {
      flow::chi(call.exec, directions_of<Exec>(directions), given, theta, view_of<Exec, double>(chis), call.options,
                call.workspace);
    });
  });
  define(space, "smooth_profiles", [](Context call, In directions, In streams, In heights, Out profiles) {
    with_view<Exec>(Reals{}, heights, [&](auto const& given) {
      flow::smooth_profiles(call.exec, directions_of<Exec>(directions), mask_of<Exec>(streams), given,
                            view_of<Exec, double>(profiles), call.options, call.workspace);
    });
  });
  define(space, "ksn", [](Context call, In directions, In heights, In areas, double theta, Out steepness) {
    with_view<Exec>(Reals{}, heights, [&](auto const& given_heights) {
      with_view<Exec>(Reals{}, areas, [&](auto const& given_areas) {
        flow::ksn(call.exec, directions_of<Exec>(directions), given_heights, given_areas, theta,
                  view_of<Exec, double>(steepness), call.options, call.workspace);
      });
    });
  });

  define(space, "operate", [](Context call, In directions, In values, int kind, bool upstream, Out results) {
    with_view<Exec>(Types<double, std::int64_t>{}, values, [&]<class View>(View const& given) {
      Operation const operation{static_cast<Operation::Kind>(kind)};
      auto const along = directions_of<Exec>(directions);
      auto const to = view_of<Exec, ValueOf<View>>(results);
      if (upstream) {
        flow::carry_upstream(call.exec, along, given, operation, to, call.options, call.workspace);
      } else {
        flow::combine_downstream(call.exec, along, given, operation, to, call.options, call.workspace);
      }
    });
  });
}

template void bind_layers<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
