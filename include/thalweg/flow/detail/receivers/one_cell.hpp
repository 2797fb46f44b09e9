#pragma once

// The rule for a caller that takes one cell at a time.

#include <bit>
#include <cstdint>
#include <limits>

#include "../../../core/detail/simd_instructions.hpp"
#include "rule.hpp"

namespace thalweg::flow::detail {

/// The rule as a GPU takes it, with no division.
template <class Height>
KOKKOS_FORCEINLINE_FUNCTION Receiver<SlopeOf<Height>> receiver_by_window(Descent<Height> const& descent, int row,
                                                                         int column) {
  using Real = SlopeOf<Height>;
  if constexpr (has_tuned_rule<Height>) {
    Real window[3][3];
    bool extreme = !descent.is_tunable();
    unroll<9>([&](int k) {
      int r = row + k / 3 - 1;
      int c = column + k % 3 - 1;
      window[k / 3][k % 3] =
          descent.heights.wrap_onto(r, c) ? descent.widen(descent.heights(r, c)) : not_a_number<Real>;
      extreme |= descent.is_extreme(window[k / 3][k % 3]);
    });
    if (!extreme) return receiver_in<false>(window, 1, 1, descent.spacing_of(row));
  }
  return descent.receiver(row, column);
}

/// For a cell anywhere, whatever the heights around it.
template <class Height>
KOKKOS_FORCEINLINE_FUNCTION Receiver<SlopeOf<Height>> any_receiver(Descent<Height> const& descent, int row,
                                                                   int column) {
#ifdef THALWEG_DETAIL_ON_DEVICE
  return receiver_by_window(descent, row, column);
#else
  return quietly([&descent, row, column] { return descent.receiver(row, column); });
#endif
}

/// `any_receiver`, with a short way for a CPU's ordinary cells.
template <class Height>
class OneCell {
  using Real = SlopeOf<Height>;
  static constexpr std::int32_t no_sign = std::numeric_limits<std::int32_t>::max();

 public:
  OneCell() = default;

  explicit OneCell(Descent<Height> const& given)
      : descent(given),
        inner_rows_(static_cast<std::uint64_t>(greater(0, given.heights.rows - 2))),
        inner_columns_(static_cast<std::uint64_t>(greater(0, given.heights.columns - 3))),
        lengths_{given.spacing.x.length, given.spacing.diagonal.length, given.spacing.y.length,
                 given.spacing.diagonal.length},
        nodata_size_(given.nodata.given ? size_of(static_cast<Real>(given.nodata.value)) : -1),
        most_size_(size_of(given.most_safe) - 1) {}

  KOKKOS_FORCEINLINE_FUNCTION Receiver<Real> operator()(std::int64_t row, std::int64_t column) const {
#ifndef THALWEG_DETAIL_ON_DEVICE
    if constexpr (has_tuned_rule<Height>) {
      // A pack starts two columns to the west.
      bool const is_inner =
          static_cast<std::uint64_t>(row - 1) < inner_rows_ && static_cast<std::uint64_t>(column - 2) < inner_columns_;
      if (Receiver<Real> receiver{}; is_inner && try_in_packs(row, column, receiver)) [[likely]]
        return receiver;
    }
#endif
    return any_receiver(descent, static_cast<int>(row), static_cast<int>(column));
  }

  Descent<Height> descent;

 private:
  /// The leading 31 bits of a height's magnitude. As integers these keep the order, NaN is large, and nothing traps.
  static std::int32_t size_of(Real height) {
    using Narrow = std::conditional_t<sizeof(Real) == 4, float, double>;
    using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
    return static_cast<std::int32_t>(std::bit_cast<Bits>(static_cast<Narrow>(height)) >> (8 * sizeof(Bits) - 32)) &
           no_sign;
  }

  /// Takes the neighbours as two packs, with no branch that the heights decide. Returns false, before any arithmetic,
  /// if one of the nine may be nodata or could overflow.
  [[gnu::always_inline]] bool try_in_packs(std::int64_t row, std::int64_t column, Receiver<Real>& receiver) const {
    using Reals = simd::Pack<Real, 4>;
    std::int64_t const south = descent.heights.row_stride;
    std::int64_t const east = descent.heights.column_stride;
    Height const* centre = descent.heights.data + row * south + column;
    auto const at = [&](std::int64_t offset) { return static_cast<Real>(centre[offset]); };
    auto const four_at = [&](std::int64_t offset) {
      return __builtin_convertvector((simd::load<Height, 4>(centre + offset)), Reals);
    };
    Reals first;
    Reals second;
    if (east == 1) [[likely]] {
      first = __builtin_shufflevector(four_at(-south - 2), at(-1) - Reals{}, 4, 1, 2, 3);
      second = __builtin_shufflevector(four_at(south - 2), at(1) - Reals{}, 4, 3, 2, 1);
    } else {
      centre += column * (east - 1);
      first = Reals{at(-east), at(-south - east), at(-south), at(east - south)};
      second = Reals{at(east), at(south + east), at(south), at(south - east)};
    }
    Reals const own = at(0) - Reals{};

    using Words = simd::Pack<std::int32_t, sizeof(Real)>;
    auto const a = __builtin_bit_cast(Words, first);
    auto const b = __builtin_bit_cast(Words, second);
    simd::Pack<std::int32_t, 8> sizes;
    if constexpr (sizeof(Real) == 4) {
      sizes = __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7) & no_sign;
    } else {
      constexpr int i = std::endian::native == std::endian::little ? 1 : 0;
      sizes = __builtin_shufflevector(a, b, i, i + 2, i + 8, i + 10, i + 4, i + 6, i + 12, i + 14) & no_sign;
    }
    std::int32_t const own_size = size_of(at(0));
    if (own_size == nodata_size_ || own_size > most_size_) return false;
    if (simd::true_lanes((sizes == nodata_size_) | (sizes > most_size_)) != 0) return false;

    Reals lengths = simd::load<Real, 4>(lengths_);
    if (descent.row_spacings != nullptr) [[unlikely]] {
      auto const& [x, y, diagonal] = descent.row_spacings[row];
      lengths = Reals{x.length, diagonal.length, y.length, diagonal.length};
    }
    Reals const to_first = (own - first) / lengths;
    Reals const to_second = (own - second) / lengths;
    Reals steepest = to_first > to_second ? to_first : to_second;
    Reals across = __builtin_shufflevector(steepest, steepest, 2, 3, 0, 1);
    steepest = steepest > across ? steepest : across;
    across = __builtin_shufflevector(steepest, steepest, 1, 0, 3, 2);
    steepest = steepest > across ? steepest : across;
    unsigned const chosen = simd::true_lanes((to_first == steepest) & (first < own)) |
                            simd::true_lanes((to_second == steepest) & (second < own)) << 4U;
    receiver = {chosen == 0 ? no_flow : std::countr_zero(chosen), greater(Real{0}, steepest[0])};
    return true;
  }

  std::uint64_t inner_rows_ = 0;
  std::uint64_t inner_columns_ = 0;
  Real lengths_[4] = {};  ///< toward the first four directions, and so the last four
  std::int32_t nodata_size_ = 0;
  std::int32_t most_size_ = 0;
};

}  // namespace thalweg::flow::detail
