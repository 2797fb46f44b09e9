#include "base/backend.hpp"

#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>

#include "base/ranks.hpp"

namespace terrain {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

}  // namespace

Backend::Backend() {
#ifdef KOKKOS_ENABLE_OPENMP
  // Ranks that are not bound apart would each start a thread for every core.
  auto const share = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)) / ranks_on_this_machine();
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(std::clamp(share, 1, omp_get_max_threads()));
#endif
  // Kokkos would advise binding threads to cores, which confines all of GDAL's threads to the first core.
  char program[] = "thalweg";
  char quiet[] = "--kokkos-disable-warnings";
  char* arguments[] = {program, quiet, nullptr};
  int count = 2;
  Kokkos::initialize(count, arguments);
}

Backend::~Backend() { Kokkos::finalize(); }

std::string backend_name() { return THALWEG_EXECUTION_SPACE::name(); }

int host_threads() { return Host().concurrency(); }

void in_parallel(std::int64_t count, std::function<void(std::int64_t)> const& work) {
  using Policy = Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::IndexType<std::int64_t>>;
  Host const host;
  std::mutex turn;
  std::exception_ptr failure;
  std::atomic<std::int64_t> failed_at = count;
  Kokkos::parallel_for("thalweg::command::host_loop", Policy(host, 0, count), [&](std::int64_t i) {
    try {
      if (i < failed_at) work(i);
    } catch (...) {
      std::scoped_lock const lock(turn);
      if (i > failed_at) return;
      failed_at = i;
      failure = std::current_exception();
    }
  });
  host.fence();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace terrain
