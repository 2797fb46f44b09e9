#pragma once

// Solves a graph of all ranks' rims without gathering it. Groups of ranks merge in pairs, and each merge drops the
// nodes that no outside rank knows of. The answers then come back down the same way.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "call.hpp"

namespace thalweg::mpi::detail {

/// A list is sent in pieces, so that a rank with no memory left can still receive it. A short piece ends it.
template <class Record>
class Courier {
 public:
  explicit Courier(Call& call) : call_(&call) {}

  void send(List<Record> const& records, int seat) {
    for (std::size_t first = 0; first <= records.size(); first += piece) {
      std::size_t const count = std::min(piece, records.size() - first);
      check(MPI_Send(records.data() + first, static_cast<int>(count * sizeof(Record)), MPI_BYTE, rank_at(seat),
                     call_->tag(), call_->communicator()));
    }
    call_->count_round(records.size() * sizeof(Record), 0);
  }

  /// Appends to `records`.
  void receive(List<Record>& records, int seat) {
    std::array<Record, piece> buffer;
    std::size_t total = 0;
    for (int bytes = sizeof(buffer); bytes == sizeof(buffer); total += static_cast<std::size_t>(bytes)) {
      MPI_Status status;
      check(MPI_Recv(buffer.data(), sizeof(buffer), MPI_BYTE, rank_at(seat), MPI_ANY_TAG, call_->communicator(),
                     &status));
      call_->heed(status);
      check(MPI_Get_count(&status, MPI_BYTE, &bytes));
      call_->attempt(
          [&] { records.insert(records.end(), buffer.begin(), buffer.begin() + bytes / int{sizeof(Record)}); });
    }
    call_->count_round(0, total);
  }

 private:
  static constexpr std::size_t piece = 2048;

  [[nodiscard]] int rank_at(int seat) const { return call_->partition().parts[seat].holder; }

  Call* call_;
};

/// Returns the answers for this rank's nodes. A Graph has a Record, which leads `from` a Node `to` a Node, and
/// - `contract(records, group)`: fewer records, which mean the same to the ranks outside the group;
/// - `resolve(records, group)`: given the answers from outside among the records, those for the group's nodes;
/// - `subject(answer)`: the node that an answer is for.
template <class Graph>
[[gnu::cold]] auto solve_over_ranks(Call& call, Graph const& graph, List<typename Graph::Record> own) {
  using Records = List<typename Graph::Record>;
  Records answers;
  if (!call.holds_cells()) return answers;
  int const seat = call.seat();
  auto const seats = static_cast<int>(call.partition().parts.size());
  Courier<typename Graph::Record> courier(call);

  // The first rank of each group works for it.
  std::array<Records, Group::top_level + 1> held{std::move(own)};
  auto const held_at = [&](int depth) -> Records& { return held[static_cast<std::size_t>(depth)]; };
  int level = 0;
  for (; 1 << level < seats; ++level) {
    int const partner = seat ^ 1 << level;
    Records shown;
    call.attempt([&] { shown = graph.contract(held_at(level), {seat, level}); });
    if (partner < seat) {
      courier.send(shown, partner);
      courier.receive(answers, partner);
      break;
    }
    if (partner < seats) courier.receive(shown, partner);
    held_at(level + 1) = std::move(shown);
  }

  for (; level >= 0; --level) {
    int const partner = level > 0 ? seat + (1 << (level - 1)) : seats;
    Records partners_answers;
    call.attempt([&] {
      Records records = std::move(held_at(level));
      records.insert(records.end(), answers.begin(), answers.end());
      answers.clear();
      for (auto const& answer : graph.resolve(records, {seat, level})) {
        (Graph::subject(answer).seat() < partner ? answers : partners_answers).push_back(answer);
      }
    });
    if (partner < seats) courier.send(partners_answers, partner);
  }
  return answers;
}

/// Gives a part the answers to its records. No rank goes on after a failure of any.
template <class Exec, class Graph, class Steps>
void solve_part(Call& call, Exec const& exec, Graph const& graph, Steps& part) {
  List<typename Graph::Record> records;
  call.locally([&] { records = part.list_records(); });
  auto const answers = solve_over_ranks(call, graph, std::move(records));
  call.locally([&] { part.admit(exec, answers); });
  call.settle();
}

}  // namespace thalweg::mpi::detail
