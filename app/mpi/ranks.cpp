#include "base/ranks.hpp"

#include <mpi.h>

#include <algorithm>
#include <exception>

#include "mpi/together.hpp"

namespace terrain {
namespace {

struct World {
  int rank = 0;
  int ranks = 1;
  int ranks_on_machine = 1;
};

World world;

/// MPI runs while one of these lives.
class Runtime {
 public:
  Runtime() {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_support_);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.ranks);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &world.ranks_on_machine);
    MPI_Comm_free(&machine);
  }
  Runtime(Runtime const&) = delete;
  Runtime& operator=(Runtime const&) = delete;
  ~Runtime() { MPI_Finalize(); }

  [[nodiscard]] bool allows_threads() const { return thread_support_ >= MPI_THREAD_FUNNELED; }

 private:
  int thread_support_ = MPI_THREAD_SINGLE;
};

}  // namespace

int run_on_ranks(std::function<int()> const& program, std::function<void(std::string const&)> const& on_failure) {
  Runtime const runtime;
  int status = 0;
  try {
    std::exception_ptr own_failure;
    try {
      if (!runtime.allows_threads()) throw std::runtime_error("this MPI lacks MPI_THREAD_FUNNELED");
      status = program();
    } catch (CommonFailure const&) {
      throw;
    } catch (...) {
      own_failure = std::current_exception();
    }
    // This meets the others at the start of their next step, or here.
    thalweg::mpi::collectively(MPI_COMM_WORLD, [&] {
      if (own_failure) std::rethrow_exception(own_failure);
    });
  } catch (std::exception const& error) {
    if (is_leader()) on_failure(error.what());
    status = 1;
  }
  MPI_Barrier(MPI_COMM_WORLD);  // mpirun ends all ranks once one has returned a failure
  return status;
}

int own_rank() { return world.rank; }
int rank_count() { return world.ranks; }
int ranks_on_this_machine() { return world.ranks_on_machine; }

void gather_bytes(void const* own, void* all, std::size_t bytes) {
  auto const count = static_cast<int>(bytes);
  together([&] { MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, MPI_COMM_WORLD); });
}

void swap_bytes(std::vector<std::span<std::byte const>> const& out, std::vector<std::span<std::byte>> const& in) {
  constexpr std::size_t most = 1U << 30U;  // a message's size is an int
  std::size_t messages = 0;
  for (int rank = 0; rank < rank_count(); ++rank) messages += 2 + (out[rank].size() + in[rank].size()) / most;
  std::vector<MPI_Request> requests(messages, MPI_REQUEST_NULL);
  together([&] {
    MPI_Request* request = requests.data();
    auto const start = [&](auto bytes, int rank, auto call) {
      for (std::size_t first = 0; first < bytes.size(); first += most)
        call(bytes.data() + first, static_cast<int>(std::min(most, bytes.size() - first)), MPI_BYTE, rank, 0,
             MPI_COMM_WORLD, request++);
    };
    for (int rank = 0; rank < rank_count(); ++rank) start(in[rank], rank, MPI_Irecv);
    for (int rank = 0; rank < rank_count(); ++rank) start(out[rank], rank, MPI_Isend);
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  });
}

std::string first_text(std::string const& own) {
  auto const sizes = gathered(static_cast<int>(own.size()));
  auto const first = std::ranges::find_if(sizes, [](int size) { return size > 0; });
  if (first == sizes.end()) return {};
  std::string text = own;
  text.resize(*first);
  together([&] { MPI_Bcast(text.data(), *first, MPI_CHAR, static_cast<int>(first - sizes.begin()), MPI_COMM_WORLD); });
  return text;
}

}  // namespace terrain
