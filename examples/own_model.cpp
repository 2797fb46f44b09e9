// A model of one's own: the fields are data members, and a private member function runs on the device.

#include <Kokkos_Random.hpp>
#include <cstdio>
#include <thalweg/flow/receivers.hpp>

namespace flow = thalweg::flow;
using Exec = Kokkos::DefaultExecutionSpace;

class Model {
 public:
  Model(int rows, int columns) : heights_("heights", rows, columns), receivers_("receivers", rows, columns) {
    Kokkos::fill_random(heights_, Kokkos::Random_XorShift64_Pool<Exec>(1), 1.0);
    Kokkos::deep_copy(receivers_, flow::no_flow);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) find_downstream();
  }

  [[nodiscard]] auto heights() const { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), heights_); }
  [[nodiscard]] auto receivers() const { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), receivers_); }

 private:
  // A lambda that named heights_ would capture `this`, a host address. The functor holds copies of the two Views.
  void find_downstream() {
    Kokkos::MDRangePolicy<Exec, Kokkos::Rank<2>> const inside({2, 2},
                                                              {heights_.extent_int(0) - 2, heights_.extent_int(1) - 2});
    Kokkos::parallel_for("find_downstream", inside, flow::Receivers(heights_, receivers_));
  }

  Kokkos::View<double**, Exec> heights_;
  Kokkos::View<int**, Exec> receivers_;
};

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  int const side = 300;
  Model model(side, side);
  model.run(101);

  auto const heights = model.heights();
  auto const receivers = model.receivers();
  int pits = 0, wrong = 0;
  for (int row = 2; row < side - 2; ++row) {
    for (int column = 2; column < side - 2; ++column) {
      auto const is_lower = [&](int k) {
        return heights(row + flow::row_step(k), column + flow::column_step(k)) < heights(row, column);
      };
      bool is_pit = true;
      for (int k = 0; k < 8; ++k) is_pit &= !is_lower(k);
      pits += is_pit;
      wrong += receivers(row, column) == flow::no_flow ? !is_pit : !is_lower(receivers(row, column));
    }
  }
  std::printf("%d pits; %d cells do not flow downhill\n", pits, wrong);
  return pits > 0 && wrong == 0 ? 0 : 1;
}
