#pragma once

// The distributed calls on plain tables: each takes and returns this rank's part. They are compiled once, in
// subject.cpp.

#include <cstdint>
#include <functional>
#include <thalweg/mpi/domain.hpp>

#include "flow/subject.hpp"
#include "ranks.hpp"

namespace thalweg::test {

/// `gpu` runs a GPU's kernels on the host.
enum class Kernels { natural, gpu };

struct Manner {
  Arrangements arrangements{};
  Kernels kernels = Kernels::natural;
};

template <class Height>
Outcome<Height> fill_part(mpi::Domain const& domain, Terrain<Height> const& part, Manner how = {});
template <class Height>
Outcome<std::int8_t> route_part(mpi::Domain const& domain, Terrain<Height> const& part, Manner how = {});
Table<std::int32_t> count_part(mpi::Domain const& domain, Table<std::int8_t> const& directions, Manner how = {});
Table<double> sum_part(mpi::Domain const& domain, Table<std::int8_t> const& directions, Table<double> const& weights,
                       Manner how = {});

struct Stages {
  Table<float> filled;
  Table<std::int8_t> directions;
  Table<std::int32_t> counts;
};

/// The whole grid's results from the calls of one process.
Stages stages_alone(Terrain<float> const& terrain);

/// Fills, routes and counts this rank's part on `exec` each time that it is called, with one workspace.
std::function<void()> pipeline_of(THALWEG_EXECUTION_SPACE const& exec, mpi::Domain const& domain,
                                  Terrain<float> const& part, Kernels kernels = Kernels::natural);

/// Counts in a type that holds 127 cells.
void count_in_bytes(mpi::Domain const& domain);

template <class T>
mpi::Domain domain_of(Table<T> const& whole, Split const& split) {
  return {MPI_COMM_WORLD, {whole.rows, whole.columns}, split[own_rank()]};
}

}  // namespace thalweg::test
