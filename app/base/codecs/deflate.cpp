#include "base/codecs/deflate.hpp"

#include <cpl_conv.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/text.hpp"

namespace terrain {
namespace {

/// The size of the stream that ISA-L has put in `room`, or 0.
std::size_t deflate_quickly(std::span<std::byte const> bytes, std::span<char> room) {
  thread_local std::vector<std::uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  thread_local isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = tables.data();
  stream.level_buf_size = static_cast<std::uint32_t>(tables.size());
  stream.gzip_flag = IGZIP_ZLIB;
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes.data()));
  stream.next_out = reinterpret_cast<std::uint8_t*>(room.data());
  stream.avail_out = static_cast<std::uint32_t>(room.size());
  // Where ISA-L's main loop begins a stream, it hashes the stream's address, so that files would differ from run to
  // run. These few bytes take another path.
  stream.avail_in = static_cast<std::uint32_t>(std::min<std::size_t>(16, bytes.size()));
  stream.flush = SYNC_FLUSH;
  isal_deflate(&stream);
  stream.avail_in = static_cast<std::uint32_t>(bytes.size()) - stream.total_in;
  stream.flush = NO_FLUSH;
  stream.end_of_stream = 1;
  return isal_deflate(&stream) == COMP_OK && stream.internal_state.state == ZSTATE_END ? stream.total_out : 0;
}

}  // namespace

std::string deflated(std::span<std::byte const> bytes) {
  thread_local std::vector<char> room;
  room.resize(std::max(room.size(), bytes.size() + bytes.size() / 8 + 1000));
  // On heights and totals, ISA-L takes half the time of GDAL's quickest level, for a twentieth more bytes. What shrinks
  // to very little, as labels do, it leaves a third larger.
  int const level = bytes.size() > 1U << 20U ? 6 : 1;  // a plot has time for more than a tile
  std::size_t size = deflate_quickly(bytes, room);
  if (size < std::max<std::size_t>(bytes.size() / 10, 8192) &&
      CPLZLibDeflate(bytes.data(), bytes.size(), level, room.data(), room.size(), &size) == nullptr) {
    fail("cannot compress ", bytes.size(), " bytes");
  }
  return {room.data(), size};
}

}  // namespace terrain
