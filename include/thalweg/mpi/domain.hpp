#pragma once

#include <mpi.h>

#include <utility>

#include "detail/claims.hpp"
#include "detail/group_work.hpp"
#include "rectangle.hpp"
#include "traffic.hpp"

namespace thalweg::mpi {
namespace detail {

class Call;

/// A duplicate of a communicator, so that no message of the library's meets one of the caller's.
class OwnCommunicator {
 public:
  explicit OwnCommunicator(MPI_Comm given) {
    int initialised = 0;
    MPI_Initialized(&initialised);
    if (initialised == 0 || is_finalised()) refuse("mpi::Domain", "MPI is not running; call MPI_Init first");
    if (given == MPI_COMM_NULL) refuse("mpi::Domain", "the communicator is MPI_COMM_NULL");
    int joins_two_groups = 0;
    check(MPI_Comm_test_inter(given, &joins_two_groups));
    if (joins_two_groups != 0) refuse("mpi::Domain", "the communicator is an intercommunicator");
    check(MPI_Comm_dup(given, &handle_));
  }

  OwnCommunicator(OwnCommunicator&& other) noexcept : handle_(std::exchange(other.handle_, MPI_COMM_NULL)) {}
  OwnCommunicator& operator=(OwnCommunicator&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  OwnCommunicator(OwnCommunicator const&) = delete;
  OwnCommunicator& operator=(OwnCommunicator const&) = delete;
  ~OwnCommunicator() {
    if (handle_ != MPI_COMM_NULL && !is_finalised()) MPI_Comm_free(&handle_);
  }

  [[nodiscard]] MPI_Comm handle() const { return handle_; }

 private:
  static bool is_finalised() {
    int finalised = 0;
    MPI_Finalized(&finalised);
    return finalised != 0;
  }

  MPI_Comm handle_ = MPI_COMM_NULL;
};

}  // namespace detail

/// A grid split into one rectangle a rank. All ranks of the communicator make it together, and then make the same
/// calls on it, one at a time. It may outlive MPI_Finalize.
class Domain {
 public:
  /// Throws std::invalid_argument on every rank unless the rectangles cover the grid exactly once.
  Domain(MPI_Comm communicator, Shape shape, Rectangle own) : communicator_(communicator) {
    detail::GroupWork group(communicator_.handle(), traffic_);
    detail::Claim const claim{shape, own};
    detail::List<detail::Claim> claims;
    group.attempt([&] {
      detail::Seating::require_valid(claim);
      claims.resize(group.ranks());
    });
    group.settle();
    detail::check(
        MPI_Allgather(&claim, sizeof(claim), MPI_BYTE, claims.data(), sizeof(claim), MPI_BYTE, group.communicator()));
    group.count_round(sizeof(claim), sizeof(claim) * claims.size());
    group.attempt([&] { seating_ = detail::Seating(claims, group.rank()); });
    group.settle();
  }

  [[nodiscard]] Shape shape() const { return seating_.partition.shape; }
  [[nodiscard]] Rectangle rectangle() const { return seating_.own; }
  /// All of this rank's communication so far, the constructor's included.
  [[nodiscard]] Traffic traffic() const { return traffic_; }

 private:
  friend class detail::Call;
  detail::OwnCommunicator communicator_;
  detail::Seating seating_;
  mutable Traffic traffic_;
};

}  // namespace thalweg::mpi
