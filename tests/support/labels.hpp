#pragma once

// The labels of those recorded events that break a promise.

#include <set>
#include <string>
#include <vector>

#include "support/recorder.hpp"

namespace thalweg::test {

using Labels = std::set<std::string>;

template <class IsWrong>
Labels labels_of(std::vector<Event> const& events, IsWrong const& is_wrong) {
  Labels labels;
  for (Event const& event : events) {
    if (is_wrong(event)) labels.insert(event.label);
  }
  return labels;
}

inline Labels labels_of(std::vector<Event> const& events) {
  return labels_of(events, [](Event const&) { return true; });
}

/// Those that are not of the form thalweg::module::thing. A kernel with no label gets the name of its type, which
/// differs only by its capitals.
inline Labels ill_formed(std::vector<Event> const& events) {
  return labels_of(events, [](Event const& event) {
    if (event.label.find_first_not_of("abcdefghijklmnopqrstuvwxyz_:") != std::string::npos) return true;
    for (std::string const module : {"bits", "core", "flow", "gemm", "landscape", "mpi", "parts", "section", "test"}) {
      std::string const start = "thalweg::" + module + "::";
      if (event.label.starts_with(start) && event.label != start) return false;
    }
    return true;
  });
}

/// Those on another instance than `exec`, as far as Kokkos tells instances apart. A global fence is one.
template <class Exec>
Labels elsewhere(std::vector<Event> const& events, Exec const& exec, bool host_too = false) {
  return labels_of(events, [&](Event const& event) {
    return event.instance != id_of(exec) && !(host_too && event.instance == id_of(Kokkos::DefaultHostExecutionSpace()));
  });
}

}  // namespace thalweg::test
