#include <thalweg/landscape.hpp>

void call(Kokkos::DefaultExecutionSpace const& exec, Kokkos::View<double**> const& heights) {
  thalweg::landscape::Model<> model(exec, heights);
  model.step();
}
