#include "subject_calls.hpp"

namespace thalweg::test {

template std::vector<Subject<std::int16_t>> subjects();
template std::vector<Subject<std::uint32_t>> subjects();
template std::vector<Subject<std::int64_t>> subjects();
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
template std::vector<Subject<long double>> subjects();
#endif

namespace {

template <class Exec, bool OnHostTeams>
Accumulator accumulator() {
  return {OnHostTeams ? "host teams" : Exec::name(),
          [](Table<std::int8_t> const& directions, Arrangements how) {
            Placed<std::int8_t, Exec> const input(directions, how.input);
            Placed<std::int32_t, Exec> const totals({directions.rows, directions.columns, 77}, how.output);
            if constexpr (OnHostTeams) {
              Workspace<Exec> workspace;
              flow::detail::count_upstream<Mode::team>(Exec(), input_grid_of(input.view(), directions.wrap),
                                                       grid_of(totals.view()), workspace);
            } else {
              flow::accumulate(Exec(), input.view(), totals.view(), flow::Options<Exec>{.wrap = directions.wrap});
            }
            return totals.table();
          },
          [](Table<std::int8_t> const& directions, Table<double> const& weights, Arrangements how) {
            Placed<std::int8_t, Exec> const input(directions, how.input);
            Placed<double, Exec> const given(weights, how.input);
            Placed<double, Exec> const apart({directions.rows, directions.columns, 77}, how.output);
            auto const& totals = how.in_place ? given : apart;
            if constexpr (OnHostTeams) {
              Workspace<Exec> workspace;
              flow::detail::sum_upstream<Mode::team>(Exec(), input_grid_of(input.view(), directions.wrap),
                                                     input_grid_of(given.view()), grid_of(totals.view()), workspace);
            } else {
              flow::accumulate(Exec(), input.view(), given.view(), totals.view(),
                               flow::Options<Exec>{.wrap = directions.wrap});
            }
            return totals.table();
          }};
}

}  // namespace

std::vector<Accumulator> accumulators() {
  auto all =
      std::apply([]<class... Exec>(Exec const&...) { return std::vector{accumulator<Exec, false>()...}; }, Spaces());
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  all.push_back(accumulator<Kokkos::DefaultHostExecutionSpace, true>());
#endif
  return all;
}

}  // namespace thalweg::test
