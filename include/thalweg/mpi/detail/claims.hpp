#pragma once

#include <algorithm>
#include <cstdint>

#include "../../parts/detail/partition.hpp"
#include "../rectangle.hpp"

namespace thalweg::mpi::detail {

using namespace thalweg::parts;

/// What a rank says of the grid.
struct Claim {
  Shape shape;
  Rectangle own;
};

/// The partition that the ranks' claims make, and one rank's place in it.
class Seating {
 public:
  static constexpr std::int64_t max_own_side = std::int64_t{1} << 25;  // nodes have 32-bit numbers

  Partition partition;
  Rectangle own;
  int seat = Partition::no_seat;  ///< this rank's, if it holds cells

  Seating() = default;

  /// For claims that have each passed `require_valid`. Finds an overlap or a gap that touches this rank's rectangle.
  Seating(List<Claim> const& claims, int rank) : partition{claims[0].shape, {}}, own(claims[rank].own) {
    auto& [shape, parts] = partition;
    if (claims[rank].shape != shape) {
      refuse(call, "the grid is ", claims[rank].shape.rows, " x ", claims[rank].shape.columns, ", but rank 0 says ",
             shape.rows, " x ", shape.columns);
    }
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (claims[i].shape != shape) return;  // that rank tells the cause, which an overlap found here would hide
      if (!claims[i].own.empty()) parts.push_back({claims[i].own, static_cast<int>(i)});
    }
    if (parts.size() > Group::max_seats)
      refuse(call, parts.size(), " ranks hold cells; the limit is ", Group::max_seats);
    if (parts.empty() && shape.rows > 0 && shape.columns > 0) refuse_gap({0, 0});
    partition.seat_by_bisection();
    if (own.empty()) return;
    require_covered_halo(find_neighbours(rank));
  }

  static void require_valid(Claim const& claim) {
    auto const [shape, own] = claim;
    if (std::min(shape.rows, shape.columns) < 0 || std::max(shape.rows, shape.columns) > max_side) {
      refuse(call, "the grid is ", shape.rows, " x ", shape.columns, "; a side must be from 0 to ", max_side);
    }
    auto const refuse_own = [&](auto const&... reason) {
      refuse(call, "the rectangle of ", own.rows, " x ", own.columns, " cells at row ", own.top, ", column ", own.left,
             reason...);
    };
    if (own.rows < 0 || own.columns < 0) refuse_own(" has a negative side");
    if (own.empty()) return;
    if (own.top < 0 || own.left < 0 || own.top > shape.rows - own.rows || own.left > shape.columns - own.columns) {
      refuse_own(" does not lie within the grid, which is ", shape.rows, " x ", shape.columns);
    }
    if (std::max(own.rows, own.columns) > max_own_side || own.rows * own.columns > max_cells) {
      refuse_own(" is past a rank's limits, which are ", max_own_side, " a side and ", max_cells, " cells");
    }
  }

 private:
  static constexpr char const* call = "mpi::Domain";

  [[noreturn]] static void refuse_gap(Cell cell) {
    refuse(call, "the rectangles leave a gap: no rank holds row ", cell.row, ", column ", cell.column);
  }

  /// Also takes its seat.
  List<Rectangle> find_neighbours(int rank) {
    auto const& parts = partition.parts;
    List<Rectangle> neighbours;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].holder == rank) {
        seat = static_cast<int>(i);
      } else if (Rectangle const shared = common_cells(own, parts[i].rectangle); !shared.empty()) {
        refuse(call, "the rectangles of ranks ", rank, " and ", parts[i].holder, " overlap: both hold row ", shared.top,
               ", column ", shared.left);
      } else if (!common_cells(with_halo(own), parts[i].rectangle).empty()) {
        neighbours.push_back(parts[i].rectangle);
      }
    }
    return neighbours;
  }

  /// Any gap touches some rectangle.
  void require_covered_halo(List<Rectangle> const& neighbours) const {
    Rim const rim{static_cast<int>(own.rows), static_cast<int>(own.columns)};
    auto const number = [&](Cell cell) {
      return rim.halo_number({static_cast<int>(cell.row - own.top), static_cast<int>(cell.column - own.left)});
    };
    Rectangle const around = with_halo(own);
    List<bool> covered(rim.halo_count());
    for (Rectangle const& other : neighbours) {
      each_cell(common_cells(around, other), [&](Cell cell) { covered[number(cell)] = true; });
    }
    for (Rectangle const side :
         {Rectangle{around.top, around.left, 1, around.columns}, Rectangle{own.top, around.left, own.rows, 1},
          Rectangle{own.top, own.left + own.columns, own.rows, 1},
          Rectangle{own.top + own.rows, around.left, 1, around.columns}}) {
      each_cell(common_cells(side, {0, 0, partition.shape.rows, partition.shape.columns}), [&](Cell cell) {
        if (!covered[number(cell)]) refuse_gap(cell);
      });
    }
  }
};

}  // namespace thalweg::mpi::detail
