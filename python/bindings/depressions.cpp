#include <nanobind/stl/array.h>

#include <array>
#include <thalweg/flow/breach.hpp>
#include <thalweg/flow/burn.hpp>
#include <thalweg/flow/sinks.hpp>
#include <thalweg/layers/lakes.hpp>

#include "call.hpp"

namespace thalweg::python {
namespace {

/// A type for each space, as each has its class.
template <class Exec>
struct LakeList {
  std::vector<flow::Lake> all;
};

template <class T>
nb::bytearray bytes_of(std::vector<T> const& list) {
  return nb::bytearray(list.data(), list.size() * sizeof(T));
}

}  // namespace

template <class Exec>
void bind_depressions(nb::module_& space) {
  using Context = Call<Exec> const&;
  using In = Input<Exec> const&;
  using Out = Output<Exec> const&;
  using List = LakeList<Exec>;

  define(space, "breach", [](Context call, In heights, double reach, double depth, Out breached) {
    with_view<Exec>(Numbers{}, heights, [&]<class View>(View const& given) {
      flow::breach(call.exec, given, {reach, depth}, view_of<Exec, ValueOf<View>>(breached), call.options,
                   call.workspace);
    });
  });
  define(space, "burn", [](Context call, In vertices, In ends, Out heights) {
    with_view<Exec>(Numbers{}, heights, [&](auto const& lowered) {
      flow::burn(call.exec, list_of<Exec, flow::Cell const>(vertices), list_of<Exec, std::int64_t const>(ends), lowered,
                 call.options, call.workspace);
    });
  });
  define(space, "end_in_sinks", [](Context call, In filled, Out directions) {
    with_view<Exec>(Numbers{}, filled, [&](auto const& heights) {
      flow::end_in_sinks(call.exec, heights, view_of<Exec, std::int8_t>(directions), call.options, call.workspace);
    });
  });

  nb::class_<List>(space, "LakeList")
      .def("table", [](List const& list) { return bytes_of(list.all); })
      .def("deep_pits", [](List const& list, double depth) { return bytes_of(flow::deep_pits(list.all, depth)); });
  define(space, "lakes", [](Context call, In heights, Out catchments, Out labels) {
    return with_view<Exec>(Reals{}, heights, [&](auto const& given) {
      return List{flow::lakes(call.exec, given, view_of<Exec, std::int32_t>(catchments),
                              view_of<Exec, std::int32_t>(labels), call.options, call.workspace)};
    });
  });
  define(space, "settle", [](Context call, In heights, In catchments, List const& list, In runoff, Out depths) {
    auto const [fallen, stored, left] = with_view<Exec>(Reals{}, heights, [&](auto const& given) {
      return flow::settle(call.exec, given, view_of<Exec, std::int32_t const>(catchments), list.all,
                          view_of<Exec, double const>(runoff), view_of<Exec, double>(depths), call.options,
                          call.workspace);
    });
    return std::array{fallen, stored, left};
  });
}

template void bind_depressions<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
