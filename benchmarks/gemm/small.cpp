// The smallest products, in nanoseconds a matrix: single ones beside OpenBLAS and libxsmm, and batches beside the loop
// that a user would write, with sizes known at run time and at compile time.

#ifdef THALWEG_BENCH_LIBXSMM
#include <libxsmm.h>
#endif

#include "shapes.hpp"

namespace thalweg::bench {

template <class T>
void compare_single(benchmark::State& state, Shape const& shape) {
  Problem<T> const problem(shape);
  auto const a = problem.a.left(), b = problem.b.left(), c = problem.ours.left();
  int const repeats = static_cast<int>(2e7 / (shape.flops() + 4000));
  char const mode = shape.layouts[0] == 'R' ? 'T' : 'N';
  std::vector contenders{contender([&, exec = Exec()] { gemm(exec, mode, 'N', 1, a, b, 0, c); }, repeats),
                         contender([call = problem.call()] { vendor_gemm(call); }, repeats)};
#ifdef THALWEG_BENCH_LIBXSMM
  // Its kernel is compiled for this very shape, before the clock starts.
  libxsmm_mmfunction<T> const kernel(LIBXSMM_GEMM_FLAG_NONE, shape.m, shape.n, shape.k, T(1), T(0),
                                     LIBXSMM_PREFETCH_NONE);
  if (mode == 'N' && kernel)
    contenders.push_back(contender([&] { kernel(a.data(), b.data(), problem.theirs.memory.data()); }, repeats));
#endif
  auto const seconds = race(state, contenders);
  state.counters["thalweg"] = 1e9 * seconds[0];
  if (seconds.size() > 2) state.counters["libxsmm"] = 1e9 * seconds[2];
  if (!has_vendor) return;
  state.counters["vendor"] = 1e9 * seconds[1];
  state.counters["of_vendor"] = seconds[1] / seconds[0];
  require_agreement(state, problem.ours, problem.theirs, shape.k);
}

/// A thread for each matrix. A `Side` of 0 takes the size from the Views.
template <class View, int Side>
struct UsersLoop {
  View a, b, c;

  KOKKOS_FUNCTION void operator()(int batch) const {
    int const n = Side > 0 ? Side : c.extent_int(1);
    for (int row = 0; row < n; ++row) {
      for (int col = 0; col < n; ++col) {
        ValueOf<View> sum = 0;
        for (int k = 0; k < n; ++k) sum += a(batch, row, k) * b(batch, k, col);
        c(batch, row, col) = sum;
      }
    }
  }
};

template <class T, class Layout, int Side>
void compare_batch(benchmark::State& state, Shape const& shape) {
  Problem<T> const problem(shape);
  auto const a = problem.a.template as<Layout>(), b = problem.b.template as<Layout>();
  auto const ours = problem.ours.template as<Layout>(), theirs = problem.theirs.template as<Layout>();
  using View = std::remove_const_t<decltype(a)>;
  auto const launch = [&](auto const& loop) {
    return contender([=] { Kokkos::parallel_for("loop", Kokkos::RangePolicy<Exec>(0, shape.batches), loop); });
  };
  auto const seconds =
      race(state, {contender([&] { gemm(Exec(), 1, a, b, 0, ours); }), launch(UsersLoop<View, 0>{a, b, theirs}),
                   launch(UsersLoop<View, Side>{a, b, theirs})});
  state.counters["thalweg"] = 1e9 * seconds[0] / shape.batches;
  state.counters["of_loop"] = seconds[1] / seconds[0];
  state.counters["of_fixed_loop"] = seconds[2] / seconds[0];
  state.counters["GB/s"] = 3e-9 * static_cast<double>(ours.size() * sizeof(T)) / seconds[0];
  require_agreement(state, problem.ours, problem.theirs, Side);
}

template <class T, int Side>
void add_batches(char const* type) {
  for (int const batches : {on_cpu ? 10'000 : 100'000, on_cpu ? 500'000 : 4'000'000}) {
    Shape const right{"batch", Side, Side, Side, "RRR", batches}, left{"batch", Side, Side, Side, "III", batches};
    add(right.name(type), [=](benchmark::State& state) {
      compare_batch<T, Kokkos::LayoutRight, Side>(state, right);
    })->Iterations(11);
    add(left.name(type), [=](benchmark::State& state) {
      compare_batch<T, Kokkos::LayoutLeft, Side>(state, left);
    })->Iterations(11);
  }
  if constexpr (Side < 7) add_batches<T, Side + 1>(type);
}

template <class T>
void add_singles(char const* type) {
  for (char const* layouts : {"LLL", "RLL"}) {
    for (int const n : {2, 3, 4, 6, 8, 12, 16, 23, 32, 48, 57, 64}) {
      Shape const shape{"single", n, n, n, layouts};
      add(shape.name(type), [=](benchmark::State& state) { compare_single<T>(state, shape); })->Iterations(41);
    }
  }
}

template <class T>
void add_type(char const* type) {
  add_batches<T, 2>(type);
  if constexpr (on_cpu) add_singles<T>(type);
}

}  // namespace thalweg::bench

int main(int argc, char** argv) {
  return thalweg::bench::run(argc, argv, [] {
    benchmark::AddCustomContext("vendor", thalweg::bench::describe_vendor());
    thalweg::bench::add_type<float>("float");
    thalweg::bench::add_type<double>("double");
  });
}
