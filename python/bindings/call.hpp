#pragma once

#include <thalweg/core/workspace.hpp>
#include <thalweg/flow/options.hpp>

#include "arrays.hpp"

namespace thalweg::python {

/// What every function takes first: where it runs, and its options and scratch memory.
template <class Exec>
struct Call {
  Exec exec;
  flow::Options<Exec> options;
  Workspace<Exec>& workspace;
};

/// Defines a function that runs without the GIL.
template <class Scope, class Function>
void define(Scope& scope, char const* name, Function function) {
  scope.def(name, function, nb::call_guard<nb::gil_scoped_release>());
}

// Each is compiled once for the host and once for a GPU, as THALWEG_PYTHON_SPACE.
template <class Exec>
void bind_call(nb::module_& space);
template <class Exec>
void bind_flow(nb::module_& space);
template <class Exec>
void bind_spread(nb::module_& space);
template <class Exec>
void bind_depressions(nb::module_& space);
template <class Exec>
void bind_layers(nb::module_& space);
template <class Exec>
void bind_landscape(nb::module_& space);
template <class Exec>
void bind_gemm(nb::module_& space);

}  // namespace thalweg::python
