#pragma once

#include <cstddef>
#include <type_traits>

#include "../../core/detail/overlap.hpp"
#include "../../core/detail/profiling.hpp"
#include "choice.hpp"
#include "staging.hpp"

namespace thalweg::detail {

/// Takes the route on `exec`, with the caller's buffers or, given none, its own.
template <class Exec>
TransferPath take_route(char const* call, Exec const& exec, Route const& route, TransferOptions const& options,
                        StagingBuffers<Exec>* kept) {
  Runs const runs = route.runs();
  TransferPath const path = options.path ? *options.path : choose_path(route, runs, kept != nullptr);
  require_possible(call, path, route, runs, runs_on_host<Exec>);

  if (path == TransferPath::kernel) {
    launch_copy("thalweg::section::copy", exec, words_of(runs), 0, runs.bytes());
  } else if (path == TransferPath::staged) {
    auto const& host = [&]() -> auto const& {
      if constexpr (runs_on_host<Exec>) {
        return exec;
      } else {
        return options.host;
      }
    }();
    StagingBuffers<Exec> own;
    auto chunk_limit = static_cast<std::int64_t>(options.chunk_bytes);
    if (kept == nullptr) chunk_limit = lesser(chunk_limit, Crossovers::unplanned_chunk);
    Staging const staging(exec, host, route.near_end(), route.far_end(), chunk_limit, kept != nullptr ? *kept : own);
    route.downloads() ? staging.download() : staging.upload();
    if (kept == nullptr) fence(exec, "thalweg::section::release");
  } else {
    copy_pitched(exec, runs);
    // The runtime may or may not have finished with pageable memory by now.
    if (route.far_place() == Place::pageable) fence(exec, "thalweg::section::pageable");
  }
  return path;
}

template <class Exec, class Memory>
constexpr Place place_of() {
  if (!Kokkos::SpaceAccessibility<Exec, Memory>::accessible) return Place::pageable;
  return !runs_on_host<Exec> && std::is_same_v<Memory, PinnedSpace> ? Place::pinned : Place::local;
}

template <class Memory>
inline constexpr bool host_reaches = Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

/// Takes the route on `worker` instead of `exec`, in the order of `exec`.
template <class Exec, class Worker>
TransferPath hand_over(char const* call, Exec const& exec, Worker const& worker, Route const& route,
                       TransferOptions const& options) {
  fence(exec, "thalweg::section::hand_over");
  TransferPath const path = take_route<Worker>(call, worker, route, options, nullptr);
  fence(worker, "thalweg::section::hand_over");
  return path;
}

/// For footprints of one shape and element size.
template <class ToMemory, class FromMemory, class Exec>
TransferPath transfer_bytes(char const* call, Exec const& exec, Footprint const& to, Footprint const& from,
                            TransferOptions const& options, StagingBuffers<Exec>* kept) {
  ProfilingRegion const region("thalweg::section::transfer");
  if (options.chunk_bytes < 16 || options.chunk_bytes > std::size_t{16} << 20) {
    refuse(call, "chunk_bytes is ", options.chunk_bytes, ", outside 16 bytes to 16 MiB");
  }
  if (to.size() == 0 || coincide(to, from)) return TransferPath::none;
  if (overlap(to, from)) refuse(call, "the source and the destination overlap");

  if constexpr (runs_on_host<Exec> && !(host_reaches<ToMemory> && host_reaches<FromMemory>)) {
    using Gpu = typename std::conditional_t<host_reaches<ToMemory>, FromMemory, ToMemory>::execution_space;
    return hand_over(call, exec, Gpu(), {to, from, place_of<Gpu, ToMemory>(), place_of<Gpu, FromMemory>()}, options);
  } else if constexpr (place_of<Exec, ToMemory>() != Place::local && place_of<Exec, FromMemory>() != Place::local) {
    return hand_over(call, exec, options.host, {to, from}, options);
  } else {
    return take_route(call, exec, {to, from, place_of<Exec, ToMemory>(), place_of<Exec, FromMemory>()}, options, kept);
  }
}

}  // namespace thalweg::detail
