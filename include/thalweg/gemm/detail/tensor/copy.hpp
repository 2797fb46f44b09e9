#pragma once

// A factor that the tensor cores cannot read where it lies is copied into lines along k.

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>

#include "../../../core/detail/teams.hpp"
#include "../../../unroll.hpp"
#include "../gpu/tiles.hpp"
#include "formats.hpp"

namespace thalweg::detail::matmul::tensor {

/// Its own lines, if they will do.
template <Format Kind, class Source>
std::optional<Lines> lines_in_place(Source const& factor, Index batches, Index rows, Index depth) {
  constexpr Index size = sizeof(*factor.data);
  bool const along_k = factor.col_stride == 1;
  Lines const lines{reinterpret_cast<unsigned char const*>(factor.data),
                    (along_k ? depth : rows) * size,
                    (along_k ? factor.row_stride : factor.col_stride) * size,
                    batches > 1 ? factor.batch_stride * size : 0,
                    along_k ? rows : depth,
                    along_k};
  bool const are_aligned = (reinterpret_cast<Index>(lines.data) | lines.pitch | lines.batch_pitch) % 16 == 0;
  bool const have_direction = along_k || (factor.row_stride == 1 && size == 2);
  bool const will_do =
      Kind != Format::split && are_aligned && have_direction && lines.pitch >= lines.length && lines.batch_pitch >= 0;
  return will_do ? std::optional(lines) : std::nullopt;
}

/// The bytes of one row in a copy.
template <Format Kind>
Index copied_length(Index depth) {
  return ceil_div(depth, step_terms<Kind>) * planes_of<Kind> * line_bytes;
}

/// Rounds to the nearest bfloat16, which it returns, and takes that off `rest` exactly.
KOKKOS_FORCEINLINE_FUNCTION std::uint16_t take_bfloat16(float& rest) {
  std::uint32_t bits = 0;
  memcpy(&bits, &rest, sizeof(bits));
  bits = (bits + 0x8000U) & 0xFFFF0000U;
  float piece = 0;
  memcpy(&piece, &bits, sizeof(bits));
  rest -= piece;
  return static_cast<std::uint16_t>(bits >> 16U);
}

inline constexpr std::uint32_t infinite_bits = 0x7F800000U;

/// The bits of |value|, or of infinity unless three normal bfloat16 can hold it: from 2^-103 up to 2^127, or zero.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t magnitude_to_split(float value) {
  constexpr std::uint32_t least = (127U - 103U) << 23U, most = (127U + 127U) << 23U;
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  bits &= 0x7FFFFFFFU;
  return bits == 0 || (bits >= least && bits < most) ? bits : infinite_bits;
}

/// A team copies one step of 64 rows. It reads along whichever axis is contiguous, and turns that in shared memory.
/// Terms past the end become zero.
template <Format Kind>
struct CopySquares {
  using Element = std::conditional_t<Kind == Format::split, float,
                                     std::conditional_t<Kind == Format::int8, std::uint8_t, std::uint16_t>>;
  static constexpr int threads = 256;
  static constexpr int terms = step_terms<Kind>;
  static constexpr int word = 4 / sizeof(Element);
  static constexpr int pitch = terms + word;  // an odd number of words, so that a column meets every bank
  static constexpr int shared_bytes = square_lines * pitch * sizeof(Element);

  Strided<Element const> from;
  Index rows, depth;
  unsigned char* to;
  Index length;
  std::uint32_t* largest;  // for split floats: is raised to each one's `magnitude_to_split`
  unsigned down, steps;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Member const& member) const {
    auto const thread = static_cast<int>(static_cast<unsigned>(member.team_rank()) % threads);
    auto const number = static_cast<unsigned>(member.league_rank());
    auto* const square = static_cast<Element*>(team_memory(member, shared_bytes));
    bool const along_k = from.col_stride < from.row_stride;
    Index const batch = number / (down * steps);
    Index const row = Index{along_k ? number / steps % down : number % down} * square_lines;
    Index const step = along_k ? number % steps : number / down % steps;
    auto const rows_here = static_cast<int>(lesser<Index>(rows - row, square_lines));
    auto const terms_here = static_cast<int>(lesser<Index>(depth - step * terms, terms));

    auto const corner = from.from(batch, row, step * terms);
    if (along_k) {
      read<terms, 1, pitch>(corner.transposed(), terms_here, rows_here, square, thread);
    } else {
      read<square_lines, pitch, 1>(corner, rows_here, terms_here, square, thread);
    }
    barrier(member);
    write_lines(square, rows_here, to + (batch * rows + row) * length + step * planes_of<Kind> * line_bytes, thread);
  }

 private:
  /// Neighbouring threads take neighbouring rows of `source`, which has `Height` of them if it is whole.
  template <int Height, int RowStep, int ColStep>
  KOKKOS_FORCEINLINE_FUNCTION static void read(Strided<Element const> const& source, int height, int width,
                                               Element* square, int thread) {
    constexpr int spacing = threads / Height, count = square_lines * terms / threads;
    int const row = thread % Height, col = thread / Height;
    int const inside = row < height ? width - col : 0;
    Element const* element = source.at(0, row, col);
    Element values[count];
    unroll<count>([&](auto i) {
      values[i.value] = i.value * spacing < inside ? *element : Element(0);
      element += spacing * source.col_stride;
    });
    unroll<count>([&](auto i) { square[row * RowStep + (col + i.value * spacing) * ColStep] = values[i.value]; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_lines(Element const* square, int count, unsigned char* first,
                                               int thread) const {
    constexpr int runs = line_bytes / 16, run = terms / runs;
    [[maybe_unused]] std::uint32_t most = 0;
    for (int row = thread / runs; row < count; row += threads / runs) {
      gpu::Run<Element, word> words[run / word];
      auto const* const source =
          reinterpret_cast<gpu::Run<Element, word> const*>(square + row * pitch + thread % runs * run);
      unroll<run / word>([&](auto i) { words[i.value] = source[i.value]; });
      unroll<planes_of<Kind>>([&](auto plane) {
        gpu::Run<std::uint16_t, 8> pieces;
        if constexpr (Kind == Format::split) {
          unroll<run>([&](auto i) {
            if (plane.value == 0) most = greater(most, magnitude_to_split(words[i.value].at[0]));
            pieces.at[i.value] = take_bfloat16(words[i.value].at[0]);
          });
        } else {
          memcpy(&pieces, words, sizeof(pieces));
        }
        reinterpret_cast<decltype(pieces)*>(first + row * length + plane.value * line_bytes)[thread % runs] = pieces;
      });
    }
    if constexpr (Kind == Format::split) {
#ifdef THALWEG_DETAIL_ON_DEVICE
      if (most > *static_cast<std::uint32_t volatile*>(largest)) Kokkos::atomic_fetch_max(largest, most);
#else
      std::atomic_ref const shared(*largest);
      for (std::uint32_t seen = shared.load(); most > seen && !shared.compare_exchange_weak(seen, most);) {
      }
#endif
    }
  }
};

/// `to` has room for batches x rows x `copied_length` bytes.
template <Format Kind, class Exec, class Source>
Lines copy_to_lines(Exec const& exec, Source const& factor, Index batches, Index rows, Index depth, unsigned char* to,
                    std::uint32_t* largest) {
  using Kernel = CopySquares<Kind>;
  Index const length = copied_length<Kind>(depth);
  Kernel const kernel{{reinterpret_cast<typename Kernel::Element const*>(factor.data), factor.batch_stride,
                       factor.row_stride, factor.col_stride},
                      rows,
                      depth,
                      to,
                      length,
                      largest,
                      static_cast<unsigned>(ceil_div(rows, square_lines)),
                      static_cast<unsigned>(ceil_div(depth, Kernel::terms))};
  launch_teams<Kernel::threads, 4, Kernel::shared_bytes>(
      exec, "thalweg::gemm::copy_factor", static_cast<int>(batches * kernel.down * kernel.steps), kernel);
  return {to, length, length, batches > 1 ? rows * length : 0, rows, true};
}

}  // namespace thalweg::detail::matmul::tensor
