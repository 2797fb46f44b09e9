#include "call.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>

#include <map>
#include <optional>
#include <variant>

namespace thalweg::python {
namespace {

/// The instance on a CUDA stream. None is ever destroyed, for that would wait on a stream that may be gone.
template <class Exec>
Exec instance_on([[maybe_unused]] std::uintptr_t stream) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (!detail::runs_on_host<Exec>) {
    static auto& instances = *new std::map<std::uintptr_t, Exec>;
    return instances.try_emplace(stream, reinterpret_cast<cudaStream_t>(stream)).first->second;
  } else
#endif
  {
    return Exec();
  }
}

}  // namespace

template <class Exec>
void bind_call(nb::module_& space) {
  using Sizes = nb::ndarray<double const, nb::shape<-1, 2>, nb::device::cpu>;
  using Number = std::variant<std::int64_t, std::uint64_t, double>;

  nb::class_<Workspace<Exec>>(space, "Workspace").def(nb::init<>()).def("bytes", &Workspace<Exec>::bytes);

  auto const make = [](Call<Exec>* call, std::uintptr_t stream, Workspace<Exec>& workspace, double dx, double dy,
                       Sizes const& row_sizes, std::optional<Number> const& nodata, bool nodata_is_wall,
                       std::optional<Input<Exec>> const& outlets, int wrap, std::optional<Input<Exec>> const& sinks) {
    flow::Options<Exec> options{
        .cell_size = {dx, dy}, .nodata_is_wall = nodata_is_wall, .wrap = static_cast<Wrap>(wrap)};
    for (std::size_t row = 0; row < row_sizes.shape(0); ++row) {
      options.row_cell_sizes.push_back({row_sizes(row, 0), row_sizes(row, 1)});
    }
    if (nodata) options.nodata = std::visit([](auto value) { return static_cast<long double>(value); }, *nodata);
    if (outlets) options.outlets = view_of<Exec, std::uint8_t const>(*outlets);
    if (sinks) options.sinks = view_of<Exec, std::uint8_t const>(*sinks);
    new (call) Call<Exec>{instance_on<Exec>(stream), std::move(options), workspace};
  };
  nb::class_<Call<Exec>>(space, "Call")
      .def("__init__", make, nb::arg("stream"), nb::arg("workspace"), nb::arg("dx"), nb::arg("dy"),
           nb::arg("row_sizes"), nb::arg("nodata").none(), nb::arg("nodata_is_wall"), nb::arg("outlets").none(),
           nb::arg("wrap") = 0, nb::arg("sinks") = nb::none(), nb::keep_alive<1, 3>(), nb::keep_alive<1, 9>(),
           nb::keep_alive<1, 11>());
}

template void bind_call<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
