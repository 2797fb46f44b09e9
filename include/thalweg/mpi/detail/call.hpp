#pragma once

#include <array>
#include <cstdio>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>

#include "../../flow/detail/terrain.hpp"
#include "../domain.hpp"

namespace thalweg::mpi::detail {

/// An element type in words, as in "4-byte floating".
template <class T>
std::string type_in_words() {
  char const* const kind = std::is_floating_point_v<T> ? "floating" : std::is_signed_v<T> ? "signed" : "unsigned";
  return concatenate(sizeof(T), "-byte ", kind);
}

/// The heights' type, and the options that decide which cells are outlets, in words.
template <class Height, class Space>
std::string heights_in_words(flow::Options<Space> const& options) {
  std::array<char, 48> nodata{"no nodata value"};
  if (options.nodata) std::snprintf(nodata.data(), nodata.size(), "nodata %.21Lg", *options.nodata);
  char const* const rule = options.outlets          ? "a mask of outlets"
                           : options.nodata_is_wall ? "nodata as a wall"
                                                    : "the usual outlets";
  return concatenate(type_in_words<Height>(), " heights, ", nodata.data(), " and ", rule);
}

/// One collective call on a Domain.
class Call : public GroupWork {
 public:
  Call(char const* name, Domain const& domain)
      : GroupWork(domain.communicator_.handle(), domain.traffic_), name_(name), seating_(&domain.seating_) {}

  [[nodiscard]] char const* name() const { return name_; }
  [[nodiscard]] Partition const& partition() const { return seating_->partition; }
  [[nodiscard]] int seat() const { return seating_->seat; }
  [[nodiscard]] Rectangle rectangle() const { return seating_->own; }
  [[nodiscard]] bool holds_cells() const { return seat() != Partition::no_seat; }

  /// As `attempt`, on the ranks that hold cells.
  template <class Part>
  void locally(Part const& part) noexcept {
    if (holds_cells()) attempt(part);
  }

  /// Makes this rank fail unless it is in the same call as the others, on the same `terms()`. The terms of a rank
  /// with no cells do not matter.
  template <class Terms>
  [[gnu::cold]] void agree_on(Terms const& terms) {
    Words own{};
    attempt([&] {
      std::snprintf(own.call.data(), own.call.size(), "%s", name_);
      std::snprintf(own.terms.data(), own.terms.size(), "%s", terms().c_str());
    });
    int const leader = partition().parts.empty() ? 0 : partition().parts[0].holder;
    Words wanted = own;
    broadcast(wanted, leader);
    attempt([&] {
      if (own.call != wanted.call) refuse(name_, "rank ", leader, " called ", wanted.call.data(), " instead");
      if (holds_cells() && own.terms != wanted.terms) {
        refuse(name_, "the call has ", own.terms.data(), ", but rank ", leader, "'s has ", wanted.terms.data());
      }
    });
  }

  /// The start of every call: `agree_on` these terms and the options' edges, and refuse what does not work across
  /// ranks, a first View that does not have the rectangle's shape, and all that `check()` refuses.
  template <class Terms, class View, class Space, class Check>
  void begin(Terms const& terms, char const* view_name, View const& view, flow::Options<Space> const& options,
             Check const& check) {
    constexpr char const* edges[] = {"", ", wrapping east-west", ", wrapping north-south", ", wrapping both ways"};
    agree_on([&] { return concatenate(terms(), edges[static_cast<int>(options.wrap) % 4]); });
    attempt([&] {
      Rectangle const own = rectangle();
      bool const fits = own.empty() ? view.size() == 0
                                    : static_cast<std::int64_t>(view.extent(0)) == own.rows &&
                                          static_cast<std::int64_t>(view.extent(1)) == own.columns;
      if (!fits) refuse(name_, view_name, " is ", shape_of(view), ", the rectangle is ", own.rows, " x ", own.columns);
    });
    locally([&] {
      if (options.sinks) refuse(name_, "the option sinks does not work across ranks");
      check();
    });
  }

  /// Ends the call, and returns the sum of all ranks' drainage.
  flow::Drainage finish(flow::Drainage const& own) {
    constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    std::int64_t first = none;
    if (own.example) {
      std::uint64_t const key = Frame{}.key(static_cast<int>(own.example->row), static_cast<int>(own.example->column));
      first = static_cast<std::int64_t>(partition().origin_of(seat()) + key);
    }
    first = settle(first);
    if (first == none) return {};
    return {sum(own.undrained_cells), flow::detail::cell_of_key(static_cast<std::uint64_t>(first))};
  }

 private:
  struct Words {
    std::array<char, 32> call;
    std::array<char, 160> terms;
  };

  char const* name_;
  Seating const* seating_;
};

}  // namespace thalweg::mpi::detail
