// One layer of a neural network, outputs = max(0, inputs weights + bias), in one pass over the outputs.

#include <Kokkos_Random.hpp>
#include <cmath>
#include <cstdio>
#include <thalweg/gemm.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

struct AddBiasAndRectify {
  Kokkos::View<float const*, Exec> bias;

  KOKKOS_FUNCTION float operator()(float value, std::ptrdiff_t /*sample*/, std::ptrdiff_t neuron) const {
    float const activation = value + bias(neuron);
    return activation > 0 ? activation : 0;
  }
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  int const samples = 300, features = 200, neurons = 100;
  Kokkos::View<float**, Kokkos::LayoutRight, Exec> const inputs("inputs", samples, features);
  Kokkos::View<float**, Kokkos::LayoutLeft, Exec> const weights("weights", features, neurons);
  Kokkos::View<float*, Exec> const bias("bias", neurons);
  Kokkos::View<float**, Exec> const outputs("outputs", samples, neurons), again("again", samples, neurons);
  Kokkos::Random_XorShift64_Pool<Exec> const random(1);
  Kokkos::fill_random(inputs, random, -1.0F, 1.0F);
  Kokkos::fill_random(weights, random, -1.0F, 1.0F);
  Kokkos::fill_random(bias, random, -1.0F, 1.0F);

  thalweg::GemmOptions const options{.epilogue = AddBiasAndRectify{bias}};
  thalweg::gemm(Exec(), 1, inputs, weights, 0, outputs, options);

  // The same product, an element at a time, under a policy of one's own.
  Kokkos::parallel_for("layer", Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>>({0, 0}, {samples, neurons}),
                       thalweg::Gemm(1, inputs, weights, 0, again, options));
  Kokkos::fence();

  auto const tuned = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), outputs);
  auto const plain = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), again);
  int active = 0, agreeing = 0;
  for (int sample = 0; sample < samples; ++sample) {
    for (int neuron = 0; neuron < neurons; ++neuron) {
      active += tuned(sample, neuron) > 0;
      agreeing += std::abs(tuned(sample, neuron) - plain(sample, neuron)) < 1e-3F;
    }
  }
  std::printf("%d of %d outputs are active; the two calls agree on %d\n", active, samples * neurons, agreeing);
  return active > 0 && agreeing == samples * neurons ? 0 : 1;
}
