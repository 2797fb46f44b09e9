#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace terrain {

/// A zlib stream of fewer than 2^31 bytes, the same in every run. Any thread may call it.
std::string deflated(std::span<std::byte const> bytes);

}  // namespace terrain
