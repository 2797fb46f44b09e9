#pragma once

#include <functional>
#include <string>

namespace terrain {

/// What a run takes beside its grids: GDAL's cache and threads, and the picture.
double buffer_bytes();

/// What the program has resident now.
double resident_bytes();

/// The most that this process can still allocate, up to its share of the machine.
double available_bytes();

/// Runs `job`, whose grids take `grid_bytes` of host memory at most. Fails with the bytes needed: at once if
/// the process may not have so many, or when an allocation is refused. `subject` begins the message.
void within_memory(std::string const& subject, double grid_bytes, std::function<void()> const& job);

}  // namespace terrain
