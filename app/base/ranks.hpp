#pragma once

// The processes that share a run. Each holds a strip of the grid's rows, from north to south in the order of their
// ranks, and a Raster or Rows is of that strip unless it is said to be whole. The first process, the leader, keeps
// the folder of results, writes the shapes and pictures, and talks to the user. alone/ defines all this for one
// process, and mpi/ for many.
//
// All processes make the same calls here, in the same order. Any of them may throw between calls: the next call then
// throws on all the others.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/raster.hpp"
#include "base/text.hpp"

namespace terrain {

/// Runs `program` on this process, and returns its status. If it throws on any process, `on_failure` gets one
/// message, on the leader, and the status is 1.
int run_on_ranks(std::function<int()> const& program, std::function<void(std::string const&)> const& on_failure);

// These three do not communicate.
int own_rank();
int rank_count();
int ranks_on_this_machine();

inline bool is_leader() { return own_rank() == 0; }

inline Strip strip_of(std::int64_t all_rows, int rank = own_rank()) {
  std::int64_t const top = all_rows * rank / rank_count();
  return {top, all_rows * (rank + 1) / rank_count() - top};
}

/// The process whose strip has a row.
inline int holder_of(std::int64_t row, std::int64_t all_rows) {
  return static_cast<int>(((row + 1) * rank_count() - 1) / all_rows);
}

/// Fills `all` with the `bytes` at `own` of each process.
void gather_bytes(void const* own, void* all, std::size_t bytes);

template <class T>
std::vector<T> gathered(T const& own) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> all(rank_count());
  gather_bytes(&own, all.data(), sizeof(T));
  return all;
}

/// Sends each of `out` to the process of its place, and fills each of `in` from that one. The sizes must agree.
void swap_bytes(std::vector<std::span<std::byte const>> const& out, std::vector<std::span<std::byte>> const& in);

/// Sends each list to the process of its place, and returns those that have come, likewise.
template <class T>
std::vector<std::vector<T>> exchanged(std::vector<std::span<T const>> const& lists) {
  static_assert(std::is_trivially_copyable_v<T>);
  auto const bytes_of = [](auto& all, auto const& view) {
    std::vector<decltype(view(all[0]))> spans(all.size());
    std::ranges::transform(all, spans.begin(), view);
    return spans;
  };
  std::vector<std::size_t> own_sizes(lists.size());
  std::ranges::transform(lists, own_sizes.begin(), std::ranges::size);
  std::vector<std::size_t> sizes(lists.size());
  swap_bytes(bytes_of(own_sizes, [](std::size_t& size) { return std::as_bytes(std::span(&size, 1)); }),
             bytes_of(sizes, [](std::size_t& size) { return std::as_writable_bytes(std::span(&size, 1)); }));
  std::vector<std::vector<T>> arrivals(sizes.begin(), sizes.end());
  swap_bytes(bytes_of(lists, [](std::span<T const> list) { return std::as_bytes(list); }),
             bytes_of(arrivals, [](std::vector<T>& list) { return std::as_writable_bytes(std::span(list)); }));
  return arrivals;
}

template <class T>
std::vector<std::vector<T>> exchanged(std::vector<std::vector<T>> lists) {
  return rank_count() == 1 ? std::move(lists) : exchanged(std::vector<std::span<T const>>(lists.begin(), lists.end()));
}

/// The lists of all processes as one, on the first so many of them. The others get an empty one.
template <class T>
std::vector<T> joined(std::vector<T> own, int receivers = rank_count()) {
  if (rank_count() == 1) return own;
  std::vector<std::span<T const>> lists(rank_count());
  std::fill_n(lists.begin(), receivers, own);
  std::vector<T> all;
  for (auto& list : exchanged(lists)) std::ranges::copy(std::exchange(list, {}), std::back_inserter(all));
  return all;
}

template <class T>
std::vector<T> joined_on_leader(std::vector<T> own) {
  return joined(std::move(own), 1);
}

/// The sum, by `+=`, of one value from each process, in the order of their ranks.
template <class T>
T sum_on_ranks(T const& own) {
  T total{};
  for (T const& part : gathered(own)) total += part;
  return total;
}

/// The same for a list on each process, such as one tally a row.
template <class T>
T total_on_ranks(std::vector<T> const& own_parts) {
  T own{};
  for (T const& part : own_parts) own += part;
  return sum_on_ranks(own);
}

/// The first text of any process that is not empty.
std::string first_text(std::string const& own);

/// Returns once every process has come so far without a failure.
inline void wait_for_ranks() { gathered(char{}); }

/// Fails on all processes unless they have the same `own`, without which they would make different calls here.
inline void require_same_on_ranks(std::string const& subject, std::string const& own) {
  if (first_text("=" + own) != "=" + own) fail(subject, " differs from rank 0's");
  wait_for_ranks();
}

}  // namespace terrain
