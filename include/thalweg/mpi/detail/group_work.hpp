#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "../../core/detail/errors.hpp"
#include "../../flow/directions.hpp"
#include "../traffic.hpp"

namespace thalweg::mpi::detail {

using namespace thalweg::detail;

/// MPI returns an error only if the communicator's handler says so. It is then thrown, on this rank alone.
inline void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error(concatenate("mpi: ", text.data()));
}

/// An exception in a form that one broadcast carries, and that needs no memory from the heap.
struct Fault {
  enum class Kind { other, argument, direction, loop };

  Kind kind = Kind::other;
  flow::Cell cell{};
  std::array<char, 4096> message{};

  [[gnu::cold]] static Fault of(std::exception_ptr const& error) noexcept {
    auto const make = [](Kind kind, char const* text, flow::Cell cell = {}) {
      Fault fault{kind, cell};
      std::snprintf(fault.message.data(), fault.message.size(), "%s", text);
      return fault;
    };
    try {
      std::rethrow_exception(error);
    } catch (flow::LoopError const& loop) {
      return make(Kind::loop, loop.what(), loop.cell);
    } catch (flow::DirectionError const& code) {
      return make(Kind::direction, code.what(), code.cell);
    } catch (std::invalid_argument const& argument) {
      return make(Kind::argument, argument.what());
    } catch (std::bad_alloc const&) {
      return make(Kind::other, "out of memory");
    } catch (std::exception const& other) {
      return make(Kind::other, other.what());
    } catch (...) {
      return make(Kind::other, "an exception that is no std::exception");
    }
  }

  /// A fault in the directions names its cell, and any other the rank that met it.
  [[noreturn, gnu::cold]] void raise(int rank) const {
    if (kind == Kind::loop) throw flow::LoopError(message.data(), cell);
    if (kind == Kind::direction) throw flow::DirectionError(message.data(), cell);
    std::string const text = thalweg::detail::concatenate(message.data(), " (on rank ", rank, ")");
    if (kind == Kind::argument) throw std::invalid_argument(text);
    throw std::runtime_error(text);
  }
};

// In this module, `cold` marks bookkeeping that runs once a call. It takes a second off the compile time.

/// Work that all ranks do together. A rank whose own part throws halts: it skips the rest of its parts, but keeps
/// sending and receiving, so nobody waits for it in vain. Its messages halt their receivers too, since a kernel may
/// never end on stale values. The next `settle` throws on every rank.
class GroupWork {
 public:
  GroupWork(MPI_Comm communicator, Traffic& traffic) : communicator_(communicator), traffic_(&traffic) {
    check(MPI_Comm_rank(communicator, &rank_));
    check(MPI_Comm_size(communicator, &ranks_));
  }

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return ranks_; }

  /// `part` must not communicate.
  template <class Part>
  [[gnu::noinline]] void attempt(Part const& part) noexcept {
    if (halted_) return;
    try {
      part();
    } catch (...) {
      error_ = std::current_exception();
      halted_ = true;
    }
  }

  /// A message's tag tells whether its sender has halted. Two ranks receive in the order in which they send, so a
  /// receiver takes any tag, and must `heed` it.
  [[nodiscard]] int tag() const { return halted_ ? 1 : 0; }
  void heed(MPI_Status const& arrival) { halted_ = halted_ || arrival.MPI_TAG != 0; }

  /// Throws the error of the lowest rank that has one. Otherwise returns the least `value` of all ranks.
  std::int64_t settle(std::int64_t value = 0) {
    std::array<std::int64_t, 2> least{error_ ? rank_ : ranks_, value};
    check(MPI_Allreduce(MPI_IN_PLACE, least.data(), 2, MPI_INT64_T, MPI_MIN, communicator_));
    count_round(sizeof(least), sizeof(least));
    auto const culprit = static_cast<int>(least[0]);
    if (culprit == ranks_) return least[1];
    Fault fault = culprit == rank_ ? Fault::of(error_) : Fault{};
    broadcast(fault, culprit);
    fault.raise(culprit);
  }

  /// As `settle`.
  bool any(bool holds) { return settle(holds ? 0 : 1) == 0; }

  std::int64_t sum(std::int64_t value) {
    check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, communicator_));
    count_round(sizeof(value), sizeof(value));
    return value;
  }

  /// `all` has room for `counts[rank]` values of each rank, from `starts[rank]` on.
  void gather(std::vector<std::int64_t> const& own, std::vector<std::int64_t>& all, std::vector<int> const& counts,
              std::vector<int> const& starts) {
    check(MPI_Allgatherv(own.data(), static_cast<int>(own.size()), MPI_INT64_T, all.data(), counts.data(),
                         starts.data(), MPI_INT64_T, communicator_));
    count_round(own.size() * sizeof(std::int64_t), all.size() * sizeof(std::int64_t));
  }

  template <class T>
  void broadcast(T& value, int from) {
    check(MPI_Bcast(&value, sizeof(T), MPI_BYTE, from, communicator_));
    count_round(from == rank_ ? sizeof(T) : 0, from == rank_ ? 0 : sizeof(T));
  }

  void count_round(std::size_t sent, std::size_t received) {
    ++traffic_->rounds;
    traffic_->bytes_sent += static_cast<std::int64_t>(sent);
    traffic_->bytes_received += static_cast<std::int64_t>(received);
  }

 private:
  MPI_Comm communicator_;
  Traffic* traffic_;
  int rank_ = 0;
  int ranks_ = 1;
  bool halted_ = false;
  std::exception_ptr error_;
};

}  // namespace thalweg::mpi::detail
