#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

#include "job.hpp"
#include "pack_rule.hpp"

namespace thalweg::flow::detail::inline THALWEG_DETAIL_REGISTERS {

/// Receivers on a CPU. A thread walks down a block, widening each row once into a buffer that stays in the
/// first-level cache; types, strides, nodata and the grid's edge end there, and the SIMD loop sees none of them.
template <class Job>
class SimdReceivers {
  using Height = typename Job::Height;
  using Direction = typename Job::Direction;
  using Real = typename Job::Real;
  using Rule = PackRule<Real>;
  using Code = typename Rule::Code;
  using Reals = typename Rule::Reals;
  using Codes = typename Rule::Codes;
  static constexpr int lanes = simd::lanes<Real>;
  static constexpr int most_columns = tile_sizes::CpuReceivers<Real>::columns;

 public:
  SimdReceivers(Job const& job, Tile const& block) : job_(job), block_(block) {}

  [[gnu::flatten, gnu::noinline]] void solve() {
    bool const spaced_by_column = job_.frame.transposed && job_.descent.row_spacings != nullptr;
    if (spaced_by_column) spread_spacings();
    Line storage[3];
    Line* lines[3] = {storage, storage + 1, storage + 2};
    int next_quick_row = block_.top;
    std::optional<QuietArithmetic> quiet;  // but not in the caller's epilogue
    for (int row = block_.top - 2; row < block_.top + block_.rows; ++row) {
      if (!quiet) quiet.emplace();
      widen(row + 1, *lines[2]);
      bool const is_ordinary = row >= block_.top && !(lines[0]->extreme || lines[1]->extreme || lines[2]->extreme);
      if (is_ordinary) {
        bool const quickly = row >= next_quick_row;
        int const ties = spaced_by_column        ? choose<true, true>(lines, row, quickly)
                         : job_.frame.transposed ? choose<true, false>(lines, row, quickly)
                                                 : choose<false, false>(lines, row, quickly);
        if (quickly && 3 * ties * lanes > block_.columns) next_quick_row = row + 32;  // it does not pay among so many
      }
      if (Job::has_epilogue) quiet.reset();
      if (is_ordinary && Job::has_epilogue) job_.frame.transposed ? report<true>(row) : report<false>(row);
      if (!is_ordinary && row >= block_.top) solve_plainly(row);
      std::swap(lines[0], lines[1]);
      std::swap(lines[1], lines[2]);
    }
  }

 private:
  struct Line {
    alignas(64) Real padded[most_columns + 2 * lanes];
    bool extreme;

    Real* cells() { return padded + lanes; }
  };

  /// In a transposed frame, the caller's rows run across the packs.
  THALWEG_NOINLINE void spread_spacings() {
    for (int column = 0; column < round_up(block_.columns, lanes); ++column) {
      auto const& [x, y, diagonal] = job_.descent.row_spacings[block_.left + lesser(column, block_.columns - 1)];
      Distance<Real> const ways[] = {x, y, diagonal};
      for (int way = 0; way < 3; ++way) {
        rules_[column / lanes].lengths[way][column % lanes] = ways[way].length;
        rules_[column / lanes].inverses[way][column % lanes] = ways[way].inverse;
      }
    }
  }

  THALWEG_NOINLINE void widen(int row, Line& line) const {
    Descent<Height> const rule = job_.descent;
    auto const& heights = job_.heights;
    int const left = block_.left;
    int const count = block_.columns;
    Real* const cells = line.cells();
    Code extreme = 0;
    int done = 0;
    auto const put = [&](int column, Height height) {
      cells[column] = rule.widen(height);
      extreme |= static_cast<Code>(rule.is_extreme(cells[column]));
    };
    cells[-1] = not_a_number<Real>;
    if (wraps_down(heights.wrap)) row = wrapped(row, heights.rows);
    if (row >= 0 && row < heights.rows) {
      if (heights.column_stride == 1) {
        done = count / lanes * lanes;
        extreme = widen_packs(rule, &heights(row, left), cells, done);
      }
      for (; done < lesser(count + 1, heights.columns - left); ++done) put(done, heights(row, left + done));
      if (wraps_across(heights.wrap) && done == count) put(done++, heights(row, 0));
      if (left > 0 || wraps_across(heights.wrap)) put(-1, heights.at_wrapped(row, left - 1));
    }
    int const last = round_up(count, lanes);
    THALWEG_DETAIL_ROLLED
    for (; done <= last; ++done) cells[done] = not_a_number<Real>;
    line.extreme = extreme != 0 || !rule.is_tunable();
  }

  /// Descent::widen and is_extreme, a pack at a time.
  static bool widen_packs(Descent<Height> const rule, Height const* from, Real* to, int count) {
    Reals const nodata = simd::broadcast(rule.nodata.given ? static_cast<Real>(rule.nodata.value) : not_a_number<Real>);
    Reals least = simd::broadcast(rule.least_safe);
    Reals most{};
    for (int column = 0; column < count; column += lanes) {
      Reals pack = __builtin_convertvector((simd::load<Height, lanes>(from + column)), Reals);
      pack = pack == nodata ? simd::broadcast(not_a_number<Real>) : pack;
      simd::store(to + column, pack);
      if constexpr (std::is_floating_point_v<Height>) {
        auto const size = __builtin_bit_cast(Reals, __builtin_bit_cast(Codes, pack) & std::numeric_limits<Code>::max());
        Reals const unless_zero = size == 0 ? simd::broadcast(rule.least_safe) : size;
        most = size > most ? size : most;
        least = unless_zero < least ? unless_zero : least;
      }
    }
    return simd::any_lane_above(Codes{} - ((least < rule.least_safe) | (most > rule.most_safe)), Code{0});
  }

  THALWEG_NOINLINE void solve_plainly(int row) const { job_.solve_plainly({row, block_.left, 1, block_.columns}); }

  /// Returns the number of packs that the quick rule left to the exact one.
  template <bool Transposed, bool SpacedByColumn>
  [[gnu::flatten]] THALWEG_NOINLINE int choose(Line* const (&lines)[3], int row, bool try_quickly) {
    auto const& directions = job_.directions;
    int const count = block_.columns;
    auto const [x, y, diagonal] = job_.descent.spacing_of(Transposed ? 0 : row);
    Rule const common{{simd::broadcast(x.length), simd::broadcast(y.length), simd::broadcast(diagonal.length)},
                      {simd::broadcast(x.inverse), simd::broadcast(y.inverse), simd::broadcast(diagonal.inverse)}};
    auto const rule_at = [&](int column) -> Rule const& { return SpacedByColumn ? rules_[column / lanes] : common; };
    Real const* const cells[3] = {lines[0]->cells(), lines[1]->cells(), lines[2]->cells()};
    Height const* const next_from = &job_.heights(lesser(row + 2, directions.rows - 1), block_.left);
    Direction const* const next_to = &directions(lesser(row + 1, directions.rows - 1), block_.left);
    Direction* const to = &directions(row, block_.left);
    Direction* const out = directions.column_stride == 1 && count % lanes == 0 ? to : staged_;

    auto const cells_at = [&](int column) {
      typename Rule::Cells pack;
      pack.own = simd::load(cells[1] + column);
      unroll<8>([&](auto k) {
        constexpr Frame turn{Transposed};
        pack.around[k] = simd::load_once(cells[1 + turn.down(k)] + turn.across(k) + column);
      });
      return pack;
    };
    auto const put = [&](int column, typename Rule::Found const& found) {
      prefetch(next_from + column);
      prefetch(next_to + column);
      simd::store(out + column, simd::convert<Direction>(found.directions));
      if constexpr (Job::has_epilogue) simd::store(slopes_ + column, found.slopes);
    };

    // No address in this loop depends on a height: a CPU that does not guess past a store would wait for each pack.
    int ties[most_columns / lanes];
    int const packs = ceil_div(count, lanes);
    bool any_tie = !try_quickly;
    for (int pack = 0; try_quickly && pack < packs; ++pack) {
      auto const found = rule_at(pack * lanes).template quickly<Job::has_epilogue>(cells_at(pack * lanes));
      put(pack * lanes, found);
      ties[pack] = simd::any_lane_above(found.directions, Code{7});
      any_tie |= ties[pack] != 0;
    }
    int tie_count = 0;
    for (int pack = 0; any_tie && pack < packs; ++pack) {
      bool const is_tied = !try_quickly || ties[pack] != 0;
      ties[tie_count] = pack * lanes;
      tie_count += is_tied;
    }
    for (int i = 0; i < tie_count; ++i) put(ties[i], rule_at(ties[i]).exactly(cells_at(ties[i])));

    std::int64_t const step = directions.column_stride;
    for (int column = 0; out == staged_ && column < count; ++column) to[column * step] = staged_[column];
    found_ = out;
    return tie_count;
  }

  template <bool Transposed>
  [[gnu::flatten]] THALWEG_NOINLINE void report(int row) const {
    Job const& job = job_;
    Direction const* const found = found_;
    int const left = block_.left;
    int const count = block_.columns;
    THALWEG_DETAIL_INDEPENDENT
    for (int i = 0; i < count; ++i) job.report(Transposed, row, left + i, {static_cast<int>(found[i]), slopes_[i]});
  }

  Job const& job_;
  Tile block_;
  Direction const* found_ = nullptr;  ///< the directions of the last row that was chosen
  alignas(64) Direction staged_[most_columns];
  alignas(64) Real slopes_[most_columns];
  Rule rules_[most_columns / lanes];
};

}  // namespace thalweg::flow::detail::inline THALWEG_DETAIL_REGISTERS
