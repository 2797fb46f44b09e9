#pragma once

#include <cstdint>

#include "../../core/detail/errors.hpp"
#include "../plan.hpp"
#include "pitched.hpp"
#include "runs.hpp"

namespace thalweg::detail {

/// Where memory is, as an execution space sees it.
enum class Place {
  local,     ///< Its own kernels work there.
  pinned,    ///< On the host, and within a GPU's reach across the bus.
  pageable,  ///< On the host alone.
};

/// The two ends of a transfer, of which at least one is local.
struct Route {
  Footprint to;
  Footprint from;
  Place to_place = Place::local;
  Place from_place = Place::local;

  [[nodiscard]] bool downloads() const { return to_place != Place::local; }
  [[nodiscard]] Place far_place() const { return downloads() ? to_place : from_place; }
  [[nodiscard]] Footprint const& far_end() const { return downloads() ? to : from; }
  [[nodiscard]] Footprint const& near_end() const { return downloads() ? from : to; }

  /// In the order of the slower memory, or else of the writes.
  [[nodiscard]] Runs runs() const { return runs_of(to, from, from_place == Place::local ? to_side : from_side); }
};

/// Where one path overtakes another. docs/performance.md has the measurements.
struct Crossovers {
  /// The copy engine needs runs of this many bytes, and this many bytes a call.
  static constexpr std::int64_t engine_run = 1024;
  static constexpr std::int64_t engine_call = 1 << 20;
  /// A kernel wastes the bus when it writes shorter runs to the host.
  static constexpr std::int64_t written_run = 32;
  /// From this many bytes on, the host's threads beat the runtime's own staging of pageable memory.
  static constexpr std::int64_t planned_staging = 1 << 18;
  /// From this many on, they also repay the pinning of buffers.
  static constexpr std::int64_t unplanned_staging = 1 << 25;
  /// A larger chunk takes longer to pin than it saves in one call.
  static constexpr std::int64_t unplanned_chunk = 1 << 20;
  /// So few runs and calls cost less, however short, than pinning does.
  static constexpr std::int64_t few_runs = 1 << 14;
  static constexpr std::int64_t few_calls = 64;
};

/// The fastest path. `planned` says that the staging buffers outlive the call.
inline TransferPath choose_path(Route const& route, Runs const& runs, bool planned) {
  bool const one_run = runs.loop.size() == 1;
  if (route.far_place() == Place::local) return one_run ? TransferPath::single : TransferPath::kernel;

  TransferPath const by_engine = one_run ? TransferPath::single : TransferPath::pitched;
  std::int64_t const calls = boxes_of(runs).loop.size();
  bool const large_calls = calls == 1 || runs.bytes() / calls >= Crossovers::engine_call;
  bool const suits_engine = one_run || (large_calls && runs.run_bytes >= Crossovers::engine_run);
  bool const few_runs = runs.loop.size() <= Crossovers::few_runs;

  if (route.far_place() == Place::pinned) {
    if (suits_engine) return by_engine;
    bool const scatters = route.downloads() && runs_of(route.to, route.to, to_side).run_bytes < Crossovers::written_run;
    return scatters && planned && !few_runs ? TransferPath::staged : TransferPath::kernel;
  }
  if (suits_engine && runs.bytes() < (planned ? Crossovers::planned_staging : Crossovers::unplanned_staging))
    return by_engine;
  bool const not_worth_pinning = !planned && !suits_engine && few_runs && calls <= Crossovers::few_calls;
  return not_worth_pinning ? by_engine : TransferPath::staged;
}

/// `on_host` says that the local memory is the host's, where every path can be taken.
inline void require_possible(char const* call, TransferPath path, Route const& route, Runs const& runs, bool on_host) {
  if (path == TransferPath::none) refuse(call, "the path 'none' cannot move ", runs.bytes(), " bytes");
  if (path == TransferPath::single && runs.loop.size() > 1) {
    refuse(call, "the path 'single' cannot move ", runs.loop.size(), " separate runs");
  }
  if (path == TransferPath::kernel && route.far_place() == Place::pageable) {
    refuse(call, "the path 'kernel' cannot reach pageable host memory from a GPU");
  }
  if (path == TransferPath::staged && route.far_place() == Place::local && !on_host) {
    refuse(call, "the path 'staged' needs one View in host memory");
  }
}

}  // namespace thalweg::detail
