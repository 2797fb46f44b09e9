#include "base/ranks.hpp"

#include <cstring>
#include <exception>

namespace terrain {

int run_on_ranks(std::function<int()> const& program, std::function<void(std::string const&)> const& on_failure) {
  try {
    return program();
  } catch (std::exception const& error) {
    on_failure(error.what());
    return 1;
  }
}

int own_rank() { return 0; }
int rank_count() { return 1; }
int ranks_on_this_machine() { return 1; }

void gather_bytes(void const* own, void* all, std::size_t bytes) { std::memcpy(all, own, bytes); }

std::string first_text(std::string const& own) { return own; }

void swap_bytes(std::vector<std::span<std::byte const>> const& out, std::vector<std::span<std::byte>> const& in) {
  std::ranges::copy(out[0], in[0].begin());
}

}  // namespace terrain
