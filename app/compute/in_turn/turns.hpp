#pragma once

#include <algorithm>
#include <thalweg/parts/detail/border.hpp>
#include <vector>

#include "compute/in_turn/parts.hpp"
#include "compute/in_turn/room.hpp"

namespace terrain {

namespace parts = thalweg::parts;

/// Takes all parts through one algorithm's `Steps`, and does between them what MPI's ranks would do by messages.
template <class Steps>
class Turns {
 public:
  /// `rounds` is how often `each` will be called: the length of the progress.
  Turns(Parts const& plan, Grid const& grid, int rounds)
      : shelf(plan.count), progress_(plan.progress), all_turns_(rounds * plan.count), steps_(plan.count) {
    partition_.shape = {grid.rows, grid.columns};
    for (std::int64_t top = 0; top < grid.rows; top += partition_.parts.back().rectangle.rows) {
      std::int64_t const left = plan.count - std::ssize(partition_.parts);
      partition_.parts.push_back({{top, 0, (grid.rows - top + left - 1) / left, grid.columns}, 0});
    }
    for (int seat = 0; seat < plan.count; ++seat) {
      thalweg::detail::Rim const rim = partition_.rim_of(seat);
      thalweg::detail::Grid<char> const model{nullptr, rim.columns, 1, rim.rows, rim.columns};
      borders_.emplace_back(partition_, seat, thalweg::detail::Frame::suiting(model), grid.wrap);
    }
  }
  Turns(Turns const&) = delete;
  Turns& operator=(Turns const&) = delete;
  ~Turns() = default;

  Shelf shelf;

  /// One part, as `each` gives it.
  struct Turn {
    int seat;
    Strip rows;
    parts::Border const& border;
    Steps& steps;
  };

  [[nodiscard]] parts::Partition const& partition() const { return partition_; }

  [[nodiscard]] std::int64_t most_rows() const { return partition_.parts[0].rectangle.rows; }

  template <class T>
  [[nodiscard]] Bay<T> bay() const {
    return {most_rows(), partition_.shape.columns};
  }

  [[nodiscard]] Turn turn(int seat) {
    parts::Rectangle const& cells = partition_.parts[seat].rectangle;
    return {seat, {cells.top, cells.rows}, borders_[seat], steps_[seat]};
  }

  template <class Work>
  void each(Work const& work) {
    for (int seat = 0; seat < std::ssize(steps_); ++seat) {
      work(turn(seat));
      if (progress_ != nullptr) progress_->advance(++turns_taken_ / all_turns_);
    }
  }

  /// Gives the neighbours of one part the values on its rim.
  template <class T>
  void tell(int seat, parts::Rims<T> Steps::* rims) {
    for (auto const& other : borders_[seat].neighbours()) {
      auto const back = std::ranges::find(borders_[other.seat].neighbours(), seat, &parts::Border::Neighbour::seat);
      for (std::size_t i = 0; i < other.sent.size(); ++i)
        (steps_[other.seat].*rims).halo[back->received[i]] = (steps_[seat].*rims).own[other.sent[i]];
    }
  }

  template <class T>
  void exchange(parts::Rims<T> Steps::* rims) {
    for (int seat = 0; seat < std::ssize(steps_); ++seat) tell(seat, rims);
  }

  /// The answers to all parts' records, by seat.
  template <class Graph>
  auto solve(Graph const& graph) {
    parts::List<typename Graph::Record> records;
    for (Steps& part : steps_) std::ranges::copy(part.list_records(), std::back_inserter(records));
    std::vector<decltype(records)> answers(steps_.size());
    for (auto const& answer : graph.resolve(records, {})) answers[Graph::subject(answer).seat()].push_back(answer);
    return answers;
  }

 private:
  Progress* progress_;
  double all_turns_;
  double turns_taken_ = 0;
  parts::Partition partition_;
  std::vector<parts::Border> borders_;
  std::vector<Steps> steps_;
};

}  // namespace terrain
