#include "base/memory.hpp"

#include <cpl_vsi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <new>

#include "base/backend.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"

namespace terrain {
namespace {

constexpr double mebibyte = 1 << 20;

bool can_allocate(double bytes) {
  auto const size = static_cast<std::size_t>(bytes);
  // Untouched, it costs nothing. A sanitizer's malloc would end the process in place of failing.
  void* const block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block != MAP_FAILED && munmap(block, size) == 0;
}

/// 0 if unknown.
double share_of_machine() {
  auto bytes = static_cast<double>(CPLGetPhysicalRAM());
  // GDAL knows of this limit of a container only from 3.6.3 on.
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return bytes / ranks_on_this_machine();
}

}  // namespace

double buffer_bytes() { return (96 + 12 * host_threads()) * mebibyte; }

double resident_bytes() {
  double mapped = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double available_bytes() {
  double bytes = share_of_machine() > 0 ? share_of_machine() : 0x1p40;
  while (bytes > mebibyte && !can_allocate(bytes)) bytes *= 0.97;
  return bytes;
}

void within_memory(std::string const& subject, double grid_bytes, std::function<void()> const& job) {
  double const needed = grid_bytes + buffer_bytes();
  double const machine = share_of_machine();
  if (machine > 0 && needed > machine) {
    fail(subject, " needs ", bytes_text(needed), " of memory, and this process can have ", bytes_text(machine));
  }
  try {
    if (!can_allocate(needed)) throw std::bad_alloc();  // GDAL ends the process when some of its allocations fail
    job();
  } catch (std::bad_alloc const&) {
    fail(subject, " needs ", bytes_text(needed), " of memory, and that much is not free");
  }
}

}  // namespace terrain
