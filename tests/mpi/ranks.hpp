#pragma once

// Every rank runs every test. They all reach the same verdicts, so that none is left waiting for another.

#include <algorithm>
#include <string>
#include <thalweg/mpi/rectangle.hpp>
#include <vector>

#include "support/catch.hpp"
#include "support/random_terrain.hpp"

namespace thalweg::test {

int own_rank();
int rank_count();

/// The text of the lowest rank whose text is not empty.
std::string first_of_ranks(std::string const& own);

/// Whether all ranks have this text.
bool is_same_on_all_ranks(std::string const& own);

/// A rectangle for each rank.
using Split = std::vector<mpi::Rectangle>;

inline Split column_strips(int rows, int columns) {
  Split split;
  for (int rank = 0; rank < rank_count(); ++rank) {
    int const left = columns * rank / rank_count();
    split.push_back({0, left, rows, columns * (rank + 1) / rank_count() - left});
  }
  return split;
}

/// Any cuts, thin ones and those beside a tile's edge most often, with some ranks left empty and the rest in any
/// order. Five ranks or more may start from a pinwheel, which no straight cut divides.
inline Split random_split(Dice& dice, int rows, int columns) {
  Split split{{0, 0, rows, columns}};
  if (rank_count() >= 5 && std::min(rows, columns) >= 3 && dice.one_in(2)) {
    int const top = 1 + dice.below(rows - 2);
    int const left = 1 + dice.below(columns - 2);
    int const bottom = top + 1 + dice.below(rows - top - 1);
    int const right = left + 1 + dice.below(columns - left - 1);
    split = {{0, 0, top, right},
             {0, right, bottom, columns - right},
             {bottom, left, rows - bottom, columns - left},
             {top, 0, rows - top, left},
             {top, left, bottom - top, right - left}};
  }
  while (static_cast<int>(split.size()) < rank_count()) {
    mpi::Rectangle& kept = split[dice.below(static_cast<int>(split.size()))];
    mpi::Rectangle rest = kept;
    bool const across = dice.one_in(2);
    auto const length = static_cast<int>(across ? kept.rows : kept.columns);
    int const cut = dice.one_in(3) ? std::min(random_side(dice), length) : dice.below(length + 1);
    (across ? kept.rows : kept.columns) = cut;
    (across ? rest.top : rest.left) += cut;
    (across ? rest.rows : rest.columns) -= cut;
    split.push_back(rest);
  }
  for (int i = rank_count() - 1; i > 0; --i) std::swap(split[i], split[dice.below(i + 1)]);
  return split;
}

template <class T>
Table<T> part_of(Table<T> const& whole, mpi::Rectangle const& cells) {
  auto part = tabulate<T>(static_cast<int>(cells.rows), static_cast<int>(cells.columns), [&](int r, int c) {
    return whole(static_cast<int>(cells.top) + r, static_cast<int>(cells.left) + c);
  });
  part.wrap = whole.wrap;
  return part;
}

template <class Height>
Terrain<Height> part_of(Terrain<Height> const& whole, mpi::Rectangle const& cells) {
  Terrain<Height> part{part_of(whole.heights, cells), whole.nodata, whole.nodata_is_wall, {}, whole.cell_sizes};
  if (whole.outlets) part.outlets = part_of(*whole.outlets, cells);
  if (auto const& sizes = whole.cell_sizes; sizes.size() > 1) {
    part.cell_sizes.assign(sizes.begin() + cells.top, sizes.begin() + cells.top + cells.rows);
  }
  return part;
}

/// Describes the first difference of any rank's part from its rectangle of the whole; empty if there is none.
template <class A, class B>
std::string difference_on_ranks(Table<A> const& part, Table<B> const& whole, mpi::Rectangle const& cells) {
  std::string const own = difference(part, part_of(whole, cells));
  return first_of_ranks(own.empty() ? own : "rank " + std::to_string(own_rank()) + ": " + own);
}

}  // namespace thalweg::test
