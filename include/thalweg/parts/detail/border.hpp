#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "partition.hpp"

namespace thalweg::parts {

/// A value for each cell of a part's rim, and for each cell around it once its neighbours have told theirs.
template <class T>
struct Rims {
  List<T> own;
  List<T> halo;
};

/// A part's rim in the frame of its kernels, and the neighbours' cells around it.
class Border {
 public:
  /// Round an edge that wraps, a part may be its own. Both parts list their common cells in one order.
  struct Neighbour {
    int seat;
    List<std::uint32_t> sent{};      ///< own numbers
    List<std::uint32_t> received{};  ///< halo numbers
  };

  /// Of no part.
  Border() = default;

  [[gnu::cold]] Border(Partition const& partition, int seat, Frame frame, Wrap wrap)
      : partition_(&partition), seat_(seat), frame_(frame) {
    LocalCell const size = frame.turn(partition.rim_of(seat).rows, partition.rim_of(seat).columns);
    rim_ = {size.row, size.column};
    halo_seats_ = List<int>(rim_.halo_count(), Partition::no_seat);
    int const down = wraps_down(wrap) ? 1 : 0;
    int const across = wraps_across(wrap) ? 1 : 0;
    for (int other = 0; other < std::ssize(partition.parts); ++other) {
      Neighbour neighbour{other};
      each_cell({-down, -across, 1 + 2 * down, 1 + 2 * across}, [&](Cell turns) { meet(neighbour, turns); });
      if (!neighbour.sent.empty()) neighbours_.push_back(std::move(neighbour));
    }
  }

  [[nodiscard]] Partition const& partition() const { return *partition_; }
  [[nodiscard]] int seat() const { return seat_; }
  [[nodiscard]] Frame frame() const { return frame_; }
  [[nodiscard]] Rim rim() const { return rim_; }
  [[nodiscard]] List<Neighbour> const& neighbours() const { return neighbours_; }

  /// A cell of the frame in the whole grid's orientation, and the reverse.
  [[nodiscard]] LocalCell turned(LocalCell cell) const { return frame_.turn(cell.row, cell.column); }

  /// Who holds a halo cell; no_seat beyond the grid.
  [[nodiscard]] int seat_of(std::int64_t halo_number) const { return halo_seats_[halo_number]; }

  /// Calls `body(number, cell)` once for each of the outermost cells.
  template <class Body>
  void each_own(Body const& body) const {
    for (std::int64_t number = 0; number < rim_.own_count(); ++number) {
      LocalCell const cell = rim_.own_cell(number);
      if (rim_.own_number(cell) == number) body(number, cell);
    }
  }

  /// Calls `body(halo number)` for each halo cell that touches `cell`.
  template <class Body>
  void each_beside(LocalCell cell, Body const& body) const {
    for (int k = 0; k < 8; ++k) {
      LocalCell const other{cell.row + flow::row_step(k), cell.column + flow::column_step(k)};
      if (!rim_.contains(other)) body(rim_.halo_number(other));
    }
  }

  /// The lowest level whose group holds both this part and a halo cell.
  [[nodiscard]] int level_of(std::int64_t halo_number) const {
    int const other = seat_of(halo_number);
    return other == Partition::no_seat ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(seat_ ^ other)));
  }

  /// The lowest level whose group holds all of a cell's neighbours.
  [[nodiscard]] int reach(LocalCell cell) const {
    int level = 0;
    each_beside(cell, [&](std::int64_t number) { level = std::max(level, level_of(number)); });
    return level;
  }

 private:
  /// Adds the neighbour's cells that lie so many `turns` round the grid, and the own cells that it sees so.
  void meet(Neighbour& neighbour, Cell turns) {
    if (neighbour.seat == seat_ && turns == Cell{}) return;
    Rectangle const& own = partition_->parts[seat_].rectangle;
    auto const other = [&](int sign) {
      Rectangle cells = partition_->parts[neighbour.seat].rectangle;
      cells.top += sign * turns.row * partition_->shape.rows;
      cells.left += sign * turns.column * partition_->shape.columns;
      return cells;
    };
    auto const local = [&](Cell cell) { return turned(partition_->place_in(seat_, cell)); };
    each_cell(common_cells(own, with_halo(other(-1))),
              [&](Cell cell) { neighbour.sent.push_back(static_cast<std::uint32_t>(rim_.own_number(local(cell)))); });
    each_cell(common_cells(with_halo(own), other(1)), [&](Cell cell) {
      neighbour.received.push_back(static_cast<std::uint32_t>(rim_.halo_number(local(cell))));
      halo_seats_[neighbour.received.back()] = neighbour.seat;
    });
  }

  Partition const* partition_ = nullptr;
  int seat_ = Partition::no_seat;
  Frame frame_;
  Rim rim_;
  List<int> halo_seats_;
  List<Neighbour> neighbours_;
};

}  // namespace thalweg::parts
