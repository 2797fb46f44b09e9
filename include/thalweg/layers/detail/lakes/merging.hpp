#pragma once

// Joins the pits' catchments at their saddles, from the lowest up. It is one host thread's work.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "../../../flow/detail/fill/in_order.hpp"
#include "../../lake.hpp"
#include "saddles.hpp"

namespace thalweg::flow::detail {

/// A list whose elements are named by numbers of lakes or pits.
template <class T>
struct ByNumber : std::vector<T> {
  using std::vector<T>::vector;
  T& operator()(std::int64_t number) { return (*this)[static_cast<std::size_t>(number)]; }
  T const& operator()(std::int64_t number) const { return (*this)[static_cast<std::size_t>(number)]; }
};

/// The order of the saddles by level, and then row by row: a radix sort by leading bits, and a plain one among equals.
inline std::vector<std::uint64_t> rising_order(std::vector<Saddle> const& saddles) {
  constexpr unsigned digit_bits = 11;
  std::vector<std::uint64_t> order(saddles.size());  // the bits, and then the index
  for (std::size_t i = 0; i < order.size(); ++i) {
    auto const level = static_cast<std::uint32_t>(Levels<float>::of(static_cast<float>(saddles[i].level)));
    order[i] = std::uint64_t{level ^ 0x80000000U} << 32U | i;
  }
  std::vector<std::uint64_t> spare(order.size());
  for (unsigned shift = 32; shift < 64; shift += digit_bits) {
    std::size_t starts[(1U << digit_bits) + 1] = {};
    auto const digit = [shift](std::uint64_t entry) { return entry >> shift & ((1U << digit_bits) - 1); };
    for (std::uint64_t const entry : order) ++starts[digit(entry) + 1];
    std::partial_sum(std::begin(starts), std::end(starts), std::begin(starts));
    for (std::uint64_t const entry : order) spare[starts[digit(entry)]++] = entry;
    order.swap(spare);
  }
  auto const key = [&](std::uint64_t entry) {
    Saddle const& saddle = saddles[entry & 0xFFFFFFFFU];
    return std::tuple(saddle.level, saddle.cell, saddle.way);
  };
  for (auto first = order.begin(); first != order.end();) {
    auto const end =
        std::find_if(first, order.end(), [&](std::uint64_t entry) { return entry >> 32U != *first >> 32U; });
    if (end - first > 1) std::ranges::sort(first, end, {}, key);
    first = end;
  }
  for (std::uint64_t& entry : order) entry &= 0xFFFFFFFFU;
  return order;
}

struct Hierarchy {
  std::vector<Lake> lakes;        ///< with no sizes yet, and the height of the pit as their `depth`
  ByNumber<std::int32_t> of_pit;  ///< the lake that each pit's cells drain to, or 0
  std::int32_t leaves = 0;        ///< the lakes around one pit
};

class Merging {
 public:
  Merging(Catchments catchments, CellCodes codes)
      : pits_(std::move(catchments.pits)),
        codes_(codes),
        groups_(pits_.size() + 1),
        owners_(pits_.size() + 1),
        tops_(pits_.size() + 1),
        floors_(pits_.size() + 1) {
    std::iota(groups_.begin(), groups_.end(), 0);
    owners_ = tops_ = groups_;
    nodes_.reserve(2 * pits_.size() + 1);
    nodes_.resize(pits_.size() + 1);
    for (std::int32_t pit = 1; pit <= std::ssize(pits_); ++pit) {
      nodes_(pit).pit = pit;
      floors_(pit) = pit_at(pit).height;
    }
    auto const saddles = std::move(catchments.saddles);  // freed here, before the result is made
    auto const order = rising_order(saddles);
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (i + 16 < order.size()) prefetch(&saddles[order[i + 16]]);
      cross(saddles[order[i]]);
    }
  }

  /// Numbers the lakes, without the pits that hold no water.
  Hierarchy result() {
    Hierarchy found;
    ByNumber<std::int32_t> numbers(nodes_.size());
    std::int32_t count = 0;
    for (std::int32_t node = 1; node < std::ssize(nodes_); ++node) {
      bool const is_leaf = node <= std::ssize(pits_);
      if (!is_leaf || owners_(node) == node) numbers(node) = ++count;
      if (is_leaf) found.leaves = count;
    }
    found.of_pit.resize(owners_.size());
    for (std::int32_t pit = 1; pit < std::ssize(owners_); ++pit)
      found.of_pit(pit) = numbers(find_root(owners_.data(), pit));
    found.lakes.reserve(static_cast<std::size_t>(count));
    for (std::int32_t number = 1; number < std::ssize(nodes_); ++number) {
      if (numbers(number) == 0) continue;
      Node const& node = nodes_(number);
      Pit const& pit = pit_at(node.pit);
      LocalCell const spill = node.spill == CellCodes::none ? LocalCell{-1, -1} : codes_.cell(node.spill);
      found.lakes.push_back({.level = node.level,
                             .depth = pit.height,
                             .pit = {pit.cell.row, pit.cell.column},
                             .spill = {spill.row, spill.column},
                             .parent = numbers(node.parent),
                             .spills_into = found.of_pit(node.spills_into)});
    }
    return found;
  }

 private:
  struct Node {
    double level = HUGE_VAL;
    std::uint32_t spill = CellCodes::none;
    std::int32_t pit = 0, parent = 0, spills_into = 0;
  };

  [[nodiscard]] Pit const& pit_at(std::int32_t number) const { return pits_[static_cast<std::size_t>(number - 1)]; }

  /// A group is named by its lowest pit, or 0 once it spills to an outlet.
  void cross(Saddle const& saddle) {
    std::int32_t high = find_root(groups_.data(), saddle.own);
    std::int32_t low = find_root(groups_.data(), saddle.other);
    if (high == low) return;
    std::int32_t high_side = saddle.own;
    std::int32_t low_side = saddle.other;
    if (high == 0 || (low != 0 && std::pair(floors_(high), high) < std::pair(floors_(low), low))) {
      std::swap(high, low);
      std::swap(high_side, low_side);
    }
    groups_(high) = low;
    if (floors_(high) == saddle.level) return static_cast<void>(owners_(high) = low_side);  // part of a flat
    std::int32_t const parent = low == 0 ? 0 : static_cast<std::int32_t>(nodes_.size());
    nodes_(tops_(high)) = {saddle.level, saddle.cell, high, parent, low_side};
    if (low == 0) return;
    nodes_(tops_(low)) = {saddle.level, saddle.cell, low, parent, high_side};
    nodes_.push_back({.pit = low});
    tops_(low) = parent;
  }

  std::vector<Pit> pits_;
  CellCodes codes_;
  ByNumber<Node> nodes_;
  // Of each pit.
  ByNumber<std::int32_t> groups_;
  ByNumber<std::int32_t> owners_;  // itself, or if it holds no water a pit that its water runs to
  ByNumber<std::int32_t> tops_;    // the largest lake of its group so far
  ByNumber<double> floors_;
};

}  // namespace thalweg::flow::detail
