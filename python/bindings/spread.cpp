#include <nanobind/stl/optional.h>

#include <optional>
#include <thalweg/flow/network.hpp>
#include <thalweg/flow/spread.hpp>

#include "call.hpp"

namespace thalweg::python {
namespace {

/// Its values always have an axis of tracers.
template <class Exec, int Rank>
void bind_network(nb::module_& space, char const* name) {
  using Network = flow::Network<Exec, Rank>;
  using In = Input<Exec> const&;

  nb::class_<Network> network(space, name);
  define(network, "__init__", [](Network* self, Call<Exec> const& call, In paths) {
    if constexpr (Rank == 2) {
      new (self) Network(call.exec, view_of<Exec, std::int8_t const>(paths), call.options);
    } else {
      new (self) Network(call.exec, Kokkos::subview(view_of<Exec, std::int64_t const>(paths), 0, Kokkos::ALL));
    }
  });
  auto const accumulate = [](Network& self, Call<Exec> const& call, In sources, Output<Exec> const& totals,
                             std::optional<Input<Exec>> const& kept) {
    auto const given = view_of<Exec, double const, Rank + 1>(sources);
    auto const results = view_of<Exec, double, Rank + 1>(totals);
    kept ? self.accumulate(call.exec, given, view_of<Exec, double const, Rank + 1>(*kept), results)
         : self.accumulate(call.exec, given, results);
  };
  network.def("accumulate", accumulate, nb::arg("call"), nb::arg("sources"), nb::arg("totals"),
              nb::arg("kept") = nb::none(), nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace

template <class Exec>
void bind_spread(nb::module_& space) {
  using Context = Call<Exec> const&;
  using In = Input<Exec> const&;
  using Out = Output<Exec> const&;

  define(space, "spread",
         [](Context call, int rule, double exponent, In filled, In directions, In weights, Out totals) {
           with_view<Exec>(Reals{}, filled, [&](auto const& heights) {
             auto const along = view_of<Exec, std::int8_t const>(directions);
             auto const by = [&](auto kind) {
               flow::spread(call.exec, kind, heights, along, view_of<Exec, double const>(weights),
                            view_of<Exec, double>(totals), call.options, call.workspace);
             };
             rule == 0 ? by(flow::Freeman{exponent}) : rule == 1 ? by(flow::Quinn{}) : by(flow::DInfinity{});
           });
         });
  define(space, "flow_angle", [](Context call, In filled, In directions, Out angles) {
    with_view<Exec>(Reals{}, filled, [&](auto const& heights) {
      flow::flow_angle(call.exec, heights, view_of<Exec, std::int8_t const>(directions), view_of<Exec, double>(angles),
                       call.options, call.workspace);
    });
  });
  bind_network<Exec, 1>(space, "Network1");
  bind_network<Exec, 2>(space, "Network2");
}

template void bind_spread<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
