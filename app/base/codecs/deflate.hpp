#pragma once

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace terrain {

/// A zlib stream of fewer than 2^31 bytes. On terrain, ISA-L takes half the time of libdeflate's quickest level, for a
/// twentieth more bytes. Any thread may call it.
inline std::string deflated(std::span<std::byte const> bytes) {
  thread_local std::vector<std::uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  thread_local std::vector<std::uint8_t> room;
  thread_local isal_zstream stream;
  room.resize(std::max(room.size(), bytes.size() + bytes.size() / 8 + 1000));
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = tables.data();
  stream.level_buf_size = static_cast<std::uint32_t>(tables.size());
  stream.gzip_flag = IGZIP_ZLIB;
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes.data()));
  stream.next_out = room.data();
  stream.avail_out = static_cast<std::uint32_t>(room.size());
  // Where ISA-L's main loop begins a stream, it hashes the stream's address, so that files would differ from run to
  // run. These few bytes take another path.
  stream.avail_in = static_cast<std::uint32_t>(std::min<std::size_t>(16, bytes.size()));
  stream.flush = SYNC_FLUSH;
  isal_deflate(&stream);
  stream.avail_in = static_cast<std::uint32_t>(bytes.size()) - stream.total_in;
  stream.flush = NO_FLUSH;
  stream.end_of_stream = 1;
  if (isal_deflate(&stream) != COMP_OK || stream.internal_state.state != ZSTATE_END)
    fail("cannot compress ", bytes.size(), " bytes");
  return {reinterpret_cast<char const*>(room.data()), stream.total_out};
}

}  // namespace terrain
