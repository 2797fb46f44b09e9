#include "files/directions/esri_dialects.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/strips/borrowing.hpp"

namespace terrain {
namespace {

constexpr int merit_nodata = 247;  // -9 as a byte
constexpr int byte_sink = 255;     // -1 as a byte

/// Signed and unsigned bytes alike; -1 for any other value.
int byte_of(std::int32_t code) { return code >= -128 && code <= 255 ? code & 255 : -1; }

bool is_direction(int byte) { return byte > 0 && std::has_single_bit(static_cast<unsigned>(byte)); }

/// Calls `visit(cell, receiver, its code)` for each cell of the strip with a direction that stays on the grid.
template <class Visit>
void for_each_step(Raster<std::int32_t> const& codes, Visit const& visit) {
  Surrounded const around(codes);
  for (Cell cell; cell.row < codes.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < codes.columns(); ++cell.column) {
      int const byte = byte_of(codes[cell]);
      if (!is_direction(byte)) continue;
      Cell const receiver = step_from(cell, (std::countr_zero(static_cast<unsigned>(byte)) + 4) % 8);
      if (double const code = around[receiver]; !is_missing(code))
        visit(cell, receiver, static_cast<std::int32_t>(code));
    }
  }
}

/// ArcGIS writes no 0. Its sinks are cells that hold a sum of directions, and pairs that flow into each other.
/// Where those would be the rule and not the exception, the file is something else, and `flow::decode` refuses it.
void settle_arcgis_sinks(Raster<std::int32_t>& codes, std::array<std::int64_t, 256> const& counts) {
  auto const is_sum = [](int byte) { return byte > 0 && !is_direction(byte) && byte != merit_nodata && byte < 254; };
  std::int64_t sums = 0;
  std::int64_t directions = 0;
  for (int byte = 1; byte < 256; ++byte) {
    sums += is_sum(byte) ? counts[byte] : 0;
    directions += is_direction(byte) ? counts[byte] : 0;
  }
  std::vector<Cell> pairs;
  if (counts[0] == 0) {
    for_each_step(codes, [&](Cell cell, Cell /*receiver*/, std::int32_t code) {
      if (byte_of(code) == std::rotl(static_cast<std::uint8_t>(codes[cell]), 4)) pairs.push_back(cell);
    });
  }
  bool const has_high_codes = counts[16] + counts[32] + counts[64] + counts[128] > 0;  // as no encoding of 0 to 9 has
  std::int64_t const paired = sum_on_ranks(std::ssize(pairs));
  if (!has_high_codes || sums + paired >= directions - paired) return;
  for (Cell const cell : pairs) codes[cell] = 0;
  std::replace_if(codes.data(), codes.data() + codes.size(), [&](auto code) { return is_sum(byte_of(code)); }, 0);
}

}  // namespace

void settle_esri_sinks(Input const& input, Raster<std::int32_t>& codes) {
  std::span const all(codes.data(), codes.size());
  std::array<std::int64_t, 256> own_counts{};
  for (std::int32_t const code : all) {
    if (byte_of(code) >= 0) ++own_counts[byte_of(code)];
  }
  std::array<std::int64_t, 256> counts{};
  for (auto const& more : gathered(own_counts)) std::ranges::transform(counts, more, counts.begin(), std::plus());
  if (input.storage().nodata || counts[merit_nodata] > 0) {  // then 255 is not the file's nodata
    std::ranges::replace(all, byte_sink, 0);
  } else if (counts[byte_sink] > 0) {
    for_each_step(codes, [&](Cell /*cell*/, Cell receiver, std::int32_t code) {
      if (code != byte_sink) return;
      receiver.row += strip_of(input.grid().rows).top;
      fail(input.name(), " declares no nodata value, so the 255 at ", input.grid().place_of(receiver),
           " may be one or a sink; add ", input.source().nodata_flag, " 255, or ", input.source().nodata_flag,
           " 247 for MERIT Hydro and HydroSHEDS");
    });
  }
  settle_arcgis_sinks(codes, counts);
}

}  // namespace terrain
