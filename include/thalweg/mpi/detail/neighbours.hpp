#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>

#include "../../parts/detail/border.hpp"
#include "call.hpp"

namespace thalweg::mpi::detail {

/// A rank's border, and all that it needs to exchange rims even after it has failed. A `settle` must come between its
/// making and its first exchange.
class Neighbours {
 public:
  /// For values of at most `value_bytes`.
  [[gnu::cold]] Neighbours(Call& call, Frame frame, Wrap wrap, std::size_t value_bytes) : call_(&call) {
    call.locally([&] {
      border_ = Border(call.partition(), call.seat(), frame, wrap);
      for (auto const& other : border_.neighbours()) {
        if (greater(other.sent.size(), other.received.size()) * value_bytes > std::numeric_limits<int>::max())
          refuse(call.name(), "the seam with rank ", call.partition().parts[other.seat].holder,
                 " is too long for one message");
        buffers_.push_back(
            {List<std::byte>(other.sent.size() * value_bytes), List<std::byte>(other.received.size() * value_bytes)});
      }
      requests_.resize(2 * buffers_.size());
      statuses_.resize(requests_.size());
    });
  }

  [[nodiscard]] Border const& border() const { return border_; }

  /// One round with all neighbours: their `own` values become `halo` values here. Those beyond the grid stay.
  template <class T>
  void exchange(Rims<T>& rims) {
    static_assert(std::is_trivially_copyable_v<T>);
    auto const& others = border_.neighbours();
    call_->locally([&] {
      for (std::size_t n = 0; n < others.size(); ++n) {
        for (std::size_t i = 0; i < others[n].sent.size(); ++i)
          std::memcpy(&buffers_[n].own[i * sizeof(T)], &rims.own[others[n].sent[i]], sizeof(T));
      }
    });
    swap_buffers(sizeof(T));
    call_->locally([&] {
      for (std::size_t n = 0; n < others.size(); ++n) {
        for (std::size_t i = 0; i < others[n].received.size(); ++i)
          std::memcpy(&rims.halo[others[n].received[i]], &buffers_[n].halo[i * sizeof(T)], sizeof(T));
      }
    });
  }

 private:
  void swap_buffers(std::size_t value_bytes) {
    std::size_t sent = 0;
    std::size_t received = 0;
    for (std::size_t n = 0; n < buffers_.size(); ++n) {
      auto const& other = border_.neighbours()[n];
      int const rank = call_->partition().parts[other.seat].holder;
      check(MPI_Irecv(buffers_[n].halo.data(), static_cast<int>(other.received.size() * value_bytes), MPI_BYTE, rank,
                      MPI_ANY_TAG, call_->communicator(), &requests_[2 * n]));
      check(MPI_Isend(buffers_[n].own.data(), static_cast<int>(other.sent.size() * value_bytes), MPI_BYTE, rank,
                      call_->tag(), call_->communicator(), &requests_[2 * n + 1]));
      sent += other.sent.size();
      received += other.received.size();
    }
    check(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses_.data()));
    for (std::size_t i = 0; i < statuses_.size(); i += 2) call_->heed(statuses_[i]);
    call_->count_round(sent * value_bytes, received * value_bytes);
  }

  Call* call_;
  Border border_;
  List<Rims<std::byte>> buffers_;
  List<MPI_Request> requests_;  // for each neighbour, a receive and then a send
  List<MPI_Status> statuses_;
};

}  // namespace thalweg::mpi::detail
