// The extension thalweg._core. It has a submodule for each execution space.

#include <nanobind/stl/string_view.h>
#include <unistd.h>

#include <thalweg/core/detail/simd.hpp>
#include <thalweg/flow/codes.hpp>
#include <thalweg/flow/geographic.hpp>
#include <thalweg/version.hpp>

#include "call.hpp"

namespace thalweg::python {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

/// Readies Kokkos for calls from this thread. Arrays may last as long as the interpreter, and so must Kokkos.
void start() {
  // Before 3.7 its OpenMP state belongs to one thread, which a forked process has lost.
  if (Kokkos::is_initialized() && KOKKOS_VERSION >= 30700) return;
#ifdef KOKKOS_ENABLE_CUDA
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess) throw std::runtime_error("this build of thalweg needs a CUDA GPU");
#endif
  char program[] = "thalweg";
  char quiet[] = "--kokkos-disable-warnings";  // it would advise binding threads, which confines Python's own
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments);
#ifdef KOKKOS_ENABLE_CUDA
  // Only this backend complains if it is never finalized. A forked process has no CUDA to do that with.
  static pid_t const owner = getpid();
  Py_AtExit([] {
    if (getpid() == owner) Kokkos::finalize();
  });
#endif
}

template <class Exec>
void bind_space(nb::module_& core, char const* name) {
  nb::module_ space = core.def_submodule(name);
  space.attr("name") = Exec::name();
  space.def("threads", [] { return Exec().concurrency(); });
  space.def("device", &device_of<Exec>);
  bind_call<Exec>(space);
  bind_flow<Exec>(space);
  bind_spread<Exec>(space);
  bind_depressions<Exec>(space);
  bind_layers<Exec>(space);
  bind_landscape<Exec>(space);
  bind_gemm<Exec>(space);
}

void raise_with_cell(std::exception_ptr const& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (flow::DirectionError const& error) {
    bool const is_loop = dynamic_cast<flow::LoopError const*>(&error) != nullptr;
    nb::object const type = nb::module_::import_("thalweg").attr(is_loop ? "LoopError" : "DirectionError");
    nb::object const raised = type(error.what());
    raised.attr("cell") = nb::make_tuple(error.cell.row, error.cell.column);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

void bind(nb::module_& core) {
  nb::set_leak_warnings(false);  // arrays may outlive the interpreter
  nb::register_exception_translator(raise_with_cell);
  core.def("start", &start);
  core.def("require_within_limits", &detail::require_within_limits);
  core.attr("__version__") =
      nb::str("{}.{}.{}").format(THALWEG_VERSION_MAJOR, THALWEG_VERSION_MINOR, THALWEG_VERSION_PATCH);
  core.attr("vector_bits") = 8 * detail::simd::register_bytes;

  nb::dict nodata_codes;
  for (flow::Encoding const encoding : flow::encodings) {
    nodata_codes[nb::cast(flow::name_of(encoding))] = flow::nodata_code(encoding);
  }
  core.attr("nodata_codes") = nodata_codes;
  core.def("geographic_cell_sizes",
           [](std::int64_t rows, double north, double dx, double dy, double axis, double flattening) {
             nb::list sizes;
             for (auto const size : flow::geographic_cell_sizes(rows, north, {dx, dy}, {axis, flattening})) {
               sizes.append(nb::make_tuple(size.dx, size.dy));
             }
             return sizes;
           });

  bind_space<Host>(core, "host");
#ifdef KOKKOS_ENABLE_CUDA
  bind_space<Kokkos::Cuda>(core, "cuda");
#else
  core.attr("cuda") = nb::none();
#endif
}

}  // namespace
}  // namespace thalweg::python

NB_MODULE(_core, core) { thalweg::python::bind(core); }
