#pragma once

// Fill, spill and merge on the list of lakes, by one host thread.

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "merging.hpp"

namespace thalweg::flow::detail {

/// Refuses a list whose numbers could lead astray, and returns the number of lakes around one pit.
inline std::int32_t count_leaves(char const* call, std::vector<Lake> const& lakes) {
  auto const count = static_cast<std::int32_t>(lakes.size());
  std::int32_t leaves = count;
  for (Lake const& lake : lakes) leaves = lake.parent > 0 ? lesser(leaves, lake.parent - 1) : leaves;
  std::int32_t number = 0;
  for (Lake const& lake : lakes) {
    ++number;
    if ((lake.parent != 0 && (lake.parent <= number || lake.parent > count)) || lake.spills_into < 0 ||
        lake.spills_into > leaves) {
      refuse(call, "lake ", number,
             " names one that the list cannot have; give the whole list that flow::lakes returned");
    }
  }
  return leaves;
}

/// Where water comes to rest. The result does not depend on the order of pouring, but for rounding.
class Pouring {
 public:
  /// A lake's own water is what lies above its children, or above its pit.
  struct Holding {
    double room = 0;  ///< for more
    double own = 0;
    double below = 0;       ///< the volume of its children
    double floor = 0;       ///< their level, or the pit's height
    double floor_area = 0;  ///< theirs
    int full_children = 0;
  };

  explicit Pouring(std::vector<Lake> const& lakes)
      : lakes_(lakes), holdings_(lakes.size() + 1), onward_(lakes.size() + 1) {
    std::iota(onward_.begin(), onward_.end(), 0);
    for (std::int32_t number = 1; number <= std::ssize(lakes); ++number) {
      Lake const& lake = lake_at(number);
      holdings_(number).room = greater(0.0, lake.volume - holdings_(number).below);
      Holding& parent = holdings_(lake.parent);
      parent.below += lake.volume;
      parent.floor = lake.level;
      parent.floor_area += lake.area;
    }
  }

  /// Into a lake around one pit, or for 0 into the outlets. A lake fills once, and later water passes it in a step or
  /// two.
  void pour(std::int32_t number, double volume) {
    balance_.fallen += volume;
    while (volume > 0 && (number = find_root(onward_.data(), number)) != 0) {
      Holding& holding = holdings_(number);
      double const taken = lesser(volume, holding.room);
      holding.own += taken;
      holding.room -= taken;
      balance_.stored += taken;
      volume -= taken;
      if (holding.room > 0) return;
      Lake const& lake = lake_at(number);
      bool const merges = lake.parent != 0 && ++holdings_(lake.parent).full_children == 2;
      onward_(number) = merges ? lake.parent : lake.spills_into;
    }
    balance_.left += volume;
  }

  [[nodiscard]] WaterBalance balance() const { return balance_; }
  [[nodiscard]] Holding const& holding(std::int32_t number) const { return holdings_(number); }

  /// For each lake, the one whose surface it shares: itself, unless it has merged.
  [[nodiscard]] ByNumber<std::int32_t> surfaces() const {
    ByNumber<std::int32_t> all(holdings_.size());
    for (auto number = static_cast<std::int32_t>(lakes_.size()); number > 0; --number) {
      std::int32_t const parent = lake_at(number).parent;
      all(number) = holdings_(parent).full_children == 2 ? all(parent) : number;
    }
    return all;
  }

 private:
  [[nodiscard]] Lake const& lake_at(std::int32_t number) const { return lakes_[static_cast<std::size_t>(number - 1)]; }

  std::vector<Lake> const& lakes_;
  ByNumber<Holding> holdings_;
  ByNumber<std::int32_t> onward_;  // a full lake's next; otherwise itself
  WaterBalance balance_;
};

}  // namespace thalweg::flow::detail
