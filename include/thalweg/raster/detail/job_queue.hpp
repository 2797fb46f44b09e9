#pragma once

#include <bit>
#include <cstdint>

#include "launch.hpp"

namespace thalweg::detail {

/// Jobs that call for each other, taken first come, first served by crews that stay until all is done. So a chain of
/// jobs costs one launch, and no job waits for an unrelated one. No two crews have the same job at once.
///
/// A crew waits only for crews that are running, so it does not matter how many of them a GPU holds at a time.
struct JobQueue {
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};
  static constexpr std::uint32_t dismissal = vacant - 1;

  struct Tally {
    std::uint32_t taken = 0;  // of the ring's places, modulo 2^32
    std::uint32_t given = 0;
    std::uint32_t open = 0;  ///< jobs that wait or run
    std::uint32_t dismissed = 0;
    std::uint64_t lonely = 0;  ///< the time for which few jobs were open, in 1 / `few` of a job's
  };

  std::uint32_t* ring;
  std::uint32_t* calls;  ///< for each job, those that no finished run has answered
  Tally* tally;
  std::uint32_t jobs;
  std::uint32_t crews;
  std::uint32_t last_place;  // a power of two, less 1

  static JobQueue take(Arena& arena, std::int64_t jobs, std::int64_t most_crews) {
    auto const crews = static_cast<std::uint32_t>(lesser(jobs, most_crews));
    std::uint32_t const places = std::bit_ceil(static_cast<std::uint32_t>(jobs) + crews);
    return {arena.take<std::uint32_t>(places),
            arena.take<std::uint32_t>(jobs),
            arena.take<Tally>(1),
            static_cast<std::uint32_t>(jobs),
            crews,
            places - 1};
  }

  template <class Exec>
  void clear(Exec const& exec) const {
    launch(exec, "thalweg::core::clear_queue", std::int64_t{last_place} + 1, *this);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    ring[place] = vacant;
    if (place < jobs) calls[place] = 0;
    if (place == 0) *tally = {};
  }

  /// The job will run after this, and see what the caller's crew wrote before its last sync.
  KOKKOS_FUNCTION void call(std::uint32_t job) const {
    Atomics::publish();
    if (Atomics::add(calls + job, 1U) != 0) return;
    Atomics::add(&tally->open, 1U);
    put(Atomics::add(&tally->given, 1U), job);
  }

  /// A crew's job, in its own memory.
  struct Turn {
    std::uint32_t job;
    std::uint32_t calls;
    std::uint32_t first_dismissal;
  };

  /// Waits for a job. Each of `crews` crews in one launch goes on to await and finish jobs until this is false.
  template <class Crew>
  KOKKOS_FUNCTION bool await(Crew const& crew, Turn& turn) const {
    if (crew.rank() == 0) {
      turn.job = next();
      if (turn.job != dismissal) turn.calls = Atomics::peek(calls + turn.job);
      Atomics::publish();
    }
    crew.sync();
    return turn.job != dismissal;
  }

  /// Needs a sync before. The crews are dismissed once no job is open, or few have been for `patience` jobs in turn.
  template <class Crew>
  KOKKOS_FUNCTION void finish(Crew const& crew, Turn& turn, std::uint64_t patience) const {
    if (!crew.any(crew.rank() == 0 && ends_service(turn, patience))) return;
    if (crew.rank() == 0) turn.first_dismissal = Atomics::add(&tally->given, crews);
    crew.sync();
    crew.each(static_cast<int>(crews),
              [&](int i) { put(turn.first_dismissal + static_cast<std::uint32_t>(i), dismissal); });
    crew.sync();
  }

  /// Makes the queue ready to be served, and returns whether any job is open.
  template <class Exec>
  bool reopen(Exec const& exec) const {
    Tally now = read_back(exec, tally);
    if (now.open == 0) return false;
    now.lonely = now.dismissed = 0;
    upload(exec, tally, &now, 1);
    return true;
  }

 private:
  static constexpr std::uint32_t few = 64;

  KOKKOS_FUNCTION void put(std::uint32_t place, std::uint32_t job) const {
    while (!Atomics::replace(ring + (place & last_place), vacant, job)) Atomics::pause();
  }

  KOKKOS_FUNCTION std::uint32_t next() const {
    std::uint32_t* const place = ring + (Atomics::add(&tally->taken, 1U) & last_place);
    for (;; Atomics::pause()) {
      if (std::uint32_t const job = Atomics::exchange(place, vacant); job != vacant) return job;
    }
  }

  /// True for one crew only.
  KOKKOS_FUNCTION bool ends_service(Turn turn, std::uint64_t patience) const {
    Atomics::publish();
    if (Atomics::add(calls + turn.job, 0U - turn.calls) != turn.calls) {
      put(Atomics::add(&tally->given, 1U), turn.job);
      return false;
    }
    std::uint32_t const open = Atomics::add(&tally->open, ~0U);
    bool const is_over =
        open == 1 || (open <= few && Atomics::add(&tally->lonely, std::uint64_t{few / open}) / few >= patience);
    return is_over && Atomics::exchange(&tally->dismissed, 1) == 0;
  }
};

}  // namespace thalweg::detail
