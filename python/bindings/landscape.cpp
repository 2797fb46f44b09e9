#include <nanobind/stl/variant.h>

#include <thalweg/landscape.hpp>
#include <variant>

#include "call.hpp"

namespace thalweg::python {
namespace {

/// An array that shares a field, and keeps it alive.
template <class Exec, class Field>
auto shared(Field const& field) {
  using T = ValueOf<Field>;
  auto* const copy = new Field(field);
  nb::capsule const owner(copy, [](void* held) noexcept { delete static_cast<Field*>(held); });
  return nb::ndarray<nb::array_api, T, Device<Exec>>(const_cast<T*>(field.data()), {field.extent(0), field.extent(1)},
                                                     owner, {}, nb::dtype<T>(), Device<Exec>::value, device_of<Exec>());
}

template <class Real, class Exec>
void bind_model(nb::module_& space, char const* options_name, char const* model_name) {
  using Options = landscape::Options<Real, Exec>;
  using Model = landscape::Model<Real, Exec>;
  using Context = Call<Exec> const&;
  using Rate = std::variant<Input<Exec>, double> const&;

  // The package keeps the arrays of the rates alive.
  nb::class_<Options>(space, options_name)
      .def("__init__", [](Options* self, Context call, Rate k, double m, double n, Rate uplift, double dt,
                          Rate diffusivity, Rate deposition, Rate rain, bool route_through, int rule, double exponent,
                          bool keeps_budget, bool north, bool south, bool west, bool east) {
        auto const parameter = [](Rate rate) -> landscape::Parameter<Real, typename Exec::memory_space> {
          if (auto const* const number = std::get_if<double>(&rate)) return *number;
          return view_of<Exec, Real const>(std::get<Input<Exec>>(rate));
        };
        new (self) Options{.k = parameter(k),
                           .m = m,
                           .n = n,
                           .uplift = parameter(uplift),
                           .dt = dt,
                           .diffusivity = parameter(diffusivity),
                           .deposition = parameter(deposition),
                           .rain = parameter(rain),
                           .keeps_budget = keeps_budget,
                           .cell_size = call.options.cell_size,
                           .row_cell_sizes = call.options.row_cell_sizes,
                           .nodata_is_wall = call.options.nodata_is_wall,
                           .fixed = call.options.outlets,
                           .fixed_sides = {north, south, west, east},
                           .wrap = call.options.wrap};
        if (route_through) self->depressions = landscape::route_through;
        if (rule == 1) self->spread = flow::Freeman{exponent};
        if (rule == 2) self->spread = flow::Quinn{};
        if (rule == 3) self->spread = flow::DInfinity{};
      });

  nb::class_<Model> model(space, model_name);
  define(model, "__init__", [](Model* self, Context call, Options const& options, Input<Exec> const& heights) {
    new (self) Model(call.exec, view_of<Exec, Real const>(heights), options);
  });
  define(model, "__init__",
         [](Model* self, Context call, Options const& options, std::int64_t rows, std::int64_t columns,
            std::uint64_t seed) { new (self) Model(call.exec, rows, columns, seed, options); });
  define(model, "step", &Model::step);
  define(model, "run", [](Model& self, std::int64_t steps) { self.run(steps); });
  define(model, "find_receivers", &Model::find_receivers);
  define(model, "accumulate", &Model::accumulate);
  define(model, "uplift", &Model::uplift);
  define(model, "erode", &Model::erode);
  define(model, "diffuse", &Model::diffuse);
  model.def("steps_taken", &Model::steps_taken)
      .def("time", &Model::time)
      .def("heights", [](Model& self) { return shared<Exec>(self.heights()); })
      .def("fixed", [](Model& self) { return shared<Exec>(self.fixed()); })
      .def("directions", [](Model& self) { return shared<Exec>(self.directions()); })
      .def("accumulation", [](Model& self) { return shared<Exec>(self.accumulation()); })
      .def("drainage_area", [](Model& self) { return shared<Exec>(self.drainage_area()); })
      .def("erosion_rate", [](Model& self) { return shared<Exec>(self.erosion_rate()); })
      .def("sediment_flux", [](Model& self) { return shared<Exec>(self.sediment_flux()); })
      .def("sediment_thickness", [](Model& self) { return shared<Exec>(self.sediment_thickness()); })
      .def("summary", [](Model& self) {
        auto const [lowest, highest, mean_height, eroded, deposited, exported, sediment, imbalance] = self.summary();
        return nb::make_tuple(lowest, highest, mean_height, eroded, deposited, exported, sediment, imbalance);
      });
}

}  // namespace

template <class Exec>
void bind_landscape(nb::module_& space) {
  bind_model<float, Exec>(space, "Options32", "Model32");
  bind_model<double, Exec>(space, "Options64", "Model64");
}

template void bind_landscape<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
