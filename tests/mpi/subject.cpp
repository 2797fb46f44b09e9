#include "subject.hpp"
#include "support/host_teams.hpp"

#include <memory>
#include <thalweg/mpi.hpp>

#include "flow/subject_calls.hpp"

namespace thalweg::test {
namespace {

using Exec = THALWEG_EXECUTION_SPACE;
namespace inner = mpi::detail;

// A GPU build runs those kernels by nature.
constexpr bool has_host_teams = thalweg::detail::runs_on_host<Exec>;

/// Runs `work(output)`. If that throws, the output must be as it was.
template <class T, class Work>
Table<T> written_by(Placed<T, Exec> const& output, Work const& work) {
  Table<T> const before = output.table();
  try {
    work(output.view());
  } catch (std::exception const&) {
    CHECK(difference(output.table(), before) == "");
    throw;
  }
  return output.table();
}

}  // namespace

template <class Height>
Outcome<Height> fill_part(mpi::Domain const& domain, Terrain<Height> const& part, Manner how) {
  Call<Exec, Height, Height> call(part, how.arrangements);
  flow::Drainage drainage;
  auto filled = written_by(how.arrangements.in_place ? call.input : call.output, [&](auto const& output) {
    if constexpr (has_host_teams) {
      if (how.kernels == Kernels::gpu) {
        inner::Call ranks("mpi::fill", domain);
        drainage = inner::fill_parts<Mode::team>(ranks, Exec(), input_grid_of(call.input.view()), grid_of(output),
                                                 call.options, call.workspace);
        return;
      }
    }
    drainage = mpi::fill(Exec(), domain, call.input.view(), output, call.options);
  });
  return {std::move(filled), drainage};
}

template <class Height>
Outcome<std::int8_t> route_part(mpi::Domain const& domain, Terrain<Height> const& part, Manner how) {
  Call<Exec, Height, std::int8_t> call(part, how.arrangements);
  if constexpr (has_host_teams) {
    if (how.kernels == Kernels::gpu) {
      inner::Call ranks("mpi::route", domain);
      return call.finish(inner::route_parts<Mode::team>(ranks, Exec(), input_grid_of(call.input.view()),
                                                        grid_of(call.output.view()), call.options, call.workspace));
    }
  }
  return call.finish(mpi::route(Exec(), domain, call.input.view(), call.output.view(), call.options, call.workspace));
}

Table<std::int32_t> count_part(mpi::Domain const& domain, Table<std::int8_t> const& directions, Manner how) {
  Placed<std::int8_t, Exec> const input(directions, how.arrangements.input);
  Placed<std::int32_t, Exec> const totals({directions.rows, directions.columns, 77}, how.arrangements.output);
  return written_by(totals, [&](auto const& output) {
    if (how.kernels == Kernels::natural)
      return mpi::accumulate(Exec(), domain, input.view(), output, flow::Options<Exec>{.wrap = directions.wrap});
    inner::Call ranks("mpi::accumulate", domain);
    Workspace<Exec> workspace;
    inner::count_parts<Mode::team>(ranks, Exec(), directions.wrap, input_grid_of(input.view()), grid_of(output),
                                   workspace);
  });
}

Table<double> sum_part(mpi::Domain const& domain, Table<std::int8_t> const& directions, Table<double> const& weights,
                       Manner how) {
  Placed<std::int8_t, Exec> const input(directions, how.arrangements.input);
  Placed<double, Exec> const placed(weights, how.arrangements.input);
  Placed<double, Exec> const totals({directions.rows, directions.columns, 77}, how.arrangements.output);
  return written_by(how.arrangements.in_place ? placed : totals, [&](auto const& output) {
    if (how.kernels == Kernels::natural)
      return mpi::accumulate(Exec(), domain, input.view(), placed.view(), output,
                             flow::Options<Exec>{.wrap = directions.wrap});
    inner::Call ranks("mpi::accumulate", domain);
    Workspace<Exec> workspace;
    inner::sum_parts<Mode::team>(ranks, Exec(), directions.wrap, input_grid_of(input.view()),
                                 input_grid_of(placed.view()), grid_of(output), workspace);
  });
}

Stages stages_alone(Terrain<float> const& terrain) {
  Call<Exec, float, std::int8_t> const call(terrain, {});
  Placed<std::int32_t, Exec> const counts({terrain.heights.rows, terrain.heights.columns});
  flow::fill(Exec(), call.input.view(), call.input.view(), call.options);
  flow::route(Exec(), call.input.view(), call.output.view(), call.options);
  flow::accumulate(Exec(), call.output.view(), counts.view());
  return {call.input.table(), call.output.table(), counts.table()};
}

std::function<void()> pipeline_of(Exec const& exec, mpi::Domain const& domain, Terrain<float> const& part,
                                  Kernels kernels) {
  auto const call = std::make_shared<Call<Exec, float, std::int8_t>>(part, Arrangements{});
  Placed<float, Exec> const filled(part.heights);
  Placed<std::int32_t, Exec> const counts({part.heights.rows, part.heights.columns});
  if (kernels == Kernels::gpu) {
    return [exec, &domain, call, filled, counts] {
      inner::Call ranks("mpi::pipeline", domain);
      inner::fill_parts<Mode::team>(ranks, exec, input_grid_of(call->input.view()), grid_of(filled.view()),
                                    call->options, call->workspace);
      inner::route_parts<Mode::team>(ranks, exec, input_grid_of(filled.view()), grid_of(call->output.view()),
                                     call->options, call->workspace);
      inner::count_parts<Mode::team>(ranks, exec, Wrap::none, input_grid_of(call->output.view()),
                                     grid_of(counts.view()), call->workspace);
      exec.fence();
    };
  }
  return [exec, &domain, call, filled, counts] {
    mpi::fill(exec, domain, call->input.view(), filled.view(), call->options, call->workspace);
    mpi::route(exec, domain, filled.view(), call->output.view(), call->options, call->workspace);
    mpi::accumulate(exec, domain, call->output.view(), counts.view(), call->options, call->workspace);
    exec.fence();
  };
}

void count_in_bytes(mpi::Domain const& domain) {
  Table<std::int8_t> const zeros(static_cast<int>(domain.rectangle().rows),
                                 static_cast<int>(domain.rectangle().columns));
  mpi::accumulate(Exec(), domain, Placed<std::int8_t, Exec>(zeros).view(), Placed<std::int8_t, Exec>(zeros).view());
}

template Outcome<float> fill_part(mpi::Domain const&, Terrain<float> const&, Manner);
template Outcome<std::int8_t> route_part(mpi::Domain const&, Terrain<float> const&, Manner);
template Outcome<std::int64_t> fill_part(mpi::Domain const&, Terrain<std::int64_t> const&, Manner);
template Outcome<std::int8_t> route_part(mpi::Domain const&, Terrain<std::int64_t> const&, Manner);

}  // namespace thalweg::test
