#pragma once

// The size of every algorithm's tiles. A CPU's tile stays in its second-level cache, and a GPU's in shared memory.

#include <type_traits>

#include "crew.hpp"
#include "tiling.hpp"

namespace thalweg::detail::tile_sizes {

inline constexpr int team_threads = 256;
inline constexpr int team_columns = 64;

/// The most rows, in eights, for which a team's arrays of `cell_bytes` a cell, with their halo, fit in `bytes`.
constexpr int rows_within(int bytes, std::size_t cell_bytes) {
  return lesser(64, (bytes / (Tiling<1, team_columns>::pitch * static_cast<int>(cell_bytes)) - 2) / 8 * 8);
}

// What those arrays may take of a team's 48 KiB, after its smaller arrays and Kokkos's own.
inline constexpr int bytes_for_downstream = 43000;
inline constexpr int bytes_for_upstream = 44000;

template <Mode M, class OfThread, class OfTeam>
using By = std::conditional_t<M == Mode::solo, OfThread, OfTeam>;

template <class Level, Mode M>
using Fill = By<M, Tiling<128, 128>, Tiling<sizeof(Level) <= 4 ? 64 : 48, team_columns>>;

/// A row is one word of bits.
using Flats = Tiling<64, 64>;

/// Beside its value, a cell has a link of 2 bytes, and for Downstream also a place in the queue and a count.
template <class Value, Mode M>
using Downstream = By<M, Tiling<sizeof(Value) <= 4 ? 192 : 128, sizeof(Value) <= 8 ? 256 : 128>,
                      Tiling<rows_within(bytes_for_downstream, sizeof(Value) + 5), team_columns>>;
template <class Value, Mode M>
using Upstream = By<M, Tiling<128, 128>, Tiling<rows_within(bytes_for_upstream, sizeof(Value) + 2), team_columns>>;

using Outflows = Tiling<32, team_columns>;

/// A CPU's cells are named by a byte for the row and one for the column. A GPU's walks only start in a tile.
template <Mode M>
using Spread = By<M, Tiling<256, 256>, Tiling<32, 32>>;

/// The nodes at which a piece of a kept network is closed. One thread adds it up.
template <Mode M>
inline constexpr unsigned network_piece = M == Mode::solo ? 4096 : 24;

/// The side of the window in which a breach is first searched.
template <Mode M>
inline constexpr int first_trail = M == Mode::solo ? 256 : 8;

/// Where the landscape's first walks start.
template <Mode M>
using Walk = By<M, Tiling<32, 256>, Tiling<32, team_columns>>;

/// The stretches of lines in which a GPU diffuses.
using Creep = Tiling<32, 32>;

// The blocks of block policies. A CPU's three rows stay in its first-level cache, and a GPU thread's strip in
// registers.

template <int Rows, int Columns, int Threads = 1, int Teams = 1>
struct Block {
  static constexpr int rows = Rows, columns = Columns, threads = Threads, teams = Teams;
};

template <class Real>
using CpuReceivers = Block<128, 4096 / sizeof(Real)>;
template <class Real>
using GpuReceivers = Block<sizeof(Real) == 4 ? 8 : 7, sizeof(Real) < 16 ? 16 / sizeof(Real) : 1, 128, 4>;
using CpuStencil = Block<32, 1024>;
using GpuStencil = Block<8, 1, 256, 3>;

}  // namespace thalweg::detail::tile_sizes
