// gemm(member, ...) beside both algorithms of KokkosBatched::TeamGemm, each at the best of several team sizes. A team
// takes one matrix of a batch: once in global memory, or 16 times in scratch memory. Counters are in GFLOP/s.

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Serial_Impl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>

#include "shapes.hpp"

namespace thalweg::bench {

using Member = Kokkos::TeamPolicy<Exec>::member_type;

struct Ours {
  template <class T, class View>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Member const& member, View const& a, View const& b, T beta,
                                                   View const& c) {
    gemm(member, 1, a, b, beta, c);
  }
};

template <class Algorithm>
struct Theirs {
  template <class T, class View>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Member const& member, View const& a, View const& b, T beta,
                                                   View const& c) {
    using Straight = KokkosBatched::Trans::NoTranspose;
    KokkosBatched::TeamGemm<Member, Straight, Straight, Algorithm>::invoke(member, T(1), a, b, beta, c);
    member.team_barrier();
  }
};

template <class T, class Contestant, bool InScratch>
struct EachTeam {
  using Scratch = Kokkos::View<T**, Kokkos::LayoutRight, Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;
  static constexpr int repeats = InScratch ? 16 : 1;
  Kokkos::View<T***, Kokkos::LayoutRight, Exec, Kokkos::MemoryUnmanaged> a, b, c;

  KOKKOS_FUNCTION void operator()(Member const& member) const {
    int const n = c.extent_int(1);
    auto const own = [&](auto const& batch) {  // in Kokkos 5.0 a subview takes longer than a small product
      return Kokkos::View<T**, Kokkos::LayoutRight, Exec, Kokkos::MemoryUnmanaged>(
          batch.data() + member.league_rank() * n * n, n, n);
    };
    if constexpr (InScratch) {
      Scratch const left(member.team_scratch(0), n, n), right(member.team_scratch(0), n, n),
          sums(member.team_scratch(0), n, n);
      auto const copy = [&](T* to, T const* from) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(member, n * n), [&](int i) { to[i] = from[i]; });
      };
      copy(left.data(), own(a).data());
      copy(right.data(), own(b).data());
      member.team_barrier();
      for (int repeat = 0; repeat < repeats; ++repeat) Contestant::multiply(member, left, right, T(repeat > 0), sums);
      copy(own(c).data(), sums.data());
    } else {
      Contestant::multiply(member, own(a), own(b), T(0), own(c));
    }
  }
};

template <class Contestant, bool InScratch, class T>
double best_speed(Problem<T> const& problem, Operand<T> const& result) {
  using Kernel = EachTeam<T, Contestant, InScratch>;
  using Right = Kokkos::LayoutRight;
  Kernel const kernel{problem.a.template as<Right>(), problem.b.template as<Right>(), result.template as<Right>()};
  std::size_t const bytes = InScratch ? 3 * Kernel::Scratch::shmem_size(problem.shape.m, problem.shape.m) : 0;
  double best = 0;
  for (int const threads : on_cpu ? std::vector{1} : std::vector{32, 64, 128, 256, 512}) {
    Kokkos::TeamPolicy<Exec> policy(problem.shape.batches, threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(bytes));
    if (threads > policy.team_size_max(kernel, Kokkos::ParallelForTag())) break;
    double const seconds = median_seconds([&] { Kokkos::parallel_for("teams", policy, kernel); });
    best = std::max(best, Kernel::repeats * problem.shape.flops() / seconds / 1e9);
  }
  return best;
}

template <class T, bool InScratch>
void compare(benchmark::State& state, Shape const& shape) {
  using Algorithms = KokkosBatched::Algo::Gemm;
  Problem<T> const problem(shape);
  for ([[maybe_unused]] auto iteration : state) {
    double const ours = best_speed<Ours, InScratch>(problem, problem.ours);
    double const unblocked = best_speed<Theirs<Algorithms::Unblocked>, InScratch>(problem, problem.theirs);
    double const blocked = best_speed<Theirs<Algorithms::Blocked>, InScratch>(problem, problem.theirs);
    state.counters = {{"thalweg", ours},
                      {"unblocked", unblocked},
                      {"blocked", blocked},
                      {"of_best", ours / std::max(unblocked, blocked)}};
  }
  require_agreement(state, problem.ours, problem.theirs, (InScratch ? 16 * 16 : 1) * shape.k);
}

template <class T>
void add_type(char const* type) {
  constexpr std::size_t most_scratch = on_cpu ? 32 * 1024 : 48 * 1024;  // what Kokkos gives a team
  for (int const n : {8, 12, 16, 23, 32, 44, 64}) {
    Shape shape{"global", n, n, n, "RRR", (on_cpu ? 1 << 18 : 1 << 24) / (n * n)};
    add(shape.name(type), [=](benchmark::State& state) { compare<T, false>(state, shape); })->Iterations(1);
    shape.group = "scratch";
    if (3 * sizeof(T) * n * n < most_scratch)
      add(shape.name(type), [=](benchmark::State& state) { compare<T, true>(state, shape); })->Iterations(1);
  }
}

}  // namespace thalweg::bench

int main(int argc, char** argv) {
  return thalweg::bench::run(argc, argv, [] {
    thalweg::bench::add_type<float>("float");
    thalweg::bench::add_type<double>("double");
  });
}
