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

/// The options that decide which cells are outlets, in words.
template <class Space>
std::string outlets_in_words(flow::Options<Space> const& options) {
  std::array<char, 48> nodata{"no nodata value"};
  if (options.nodata) std::snprintf(nodata.data(), nodata.size(), "nodata %.21Lg", *options.nodata);
  char const* const rule = options.outlets          ? "a mask of outlets"
                           : options.nodata_is_wall ? "nodata as a wall"
                                                    : "the usual outlets";
  return concatenate(nodata.data(), " and ", rule);
}

/// One collective call on a Domain.
class Call : public GroupWork {
 public:
  Call(char const* name, Domain const& domain)
      : GroupWork(domain.communicator_.handle(), domain.traffic_), name_(name), partition_(&domain.partition_) {}

  [[nodiscard]] char const* name() const { return name_; }
  [[nodiscard]] Partition const& partition() const { return *partition_; }
  [[nodiscard]] bool holds_cells() const { return partition_->seat != Partition::no_seat; }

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
    int const leader = partition_->parts.empty() ? 0 : partition_->parts[0].rank;
    Words wanted = own;
    broadcast(wanted, leader);
    attempt([&] {
      if (own.call != wanted.call) refuse(name_, "rank ", leader, " called ", wanted.call.data(), " instead");
      if (holds_cells() && own.terms != wanted.terms) {
        refuse(name_, "the call has ", own.terms.data(), ", but rank ", leader, "'s has ", wanted.terms.data());
      }
    });
  }

  template <class View>
  void require_own_shape(char const* view_name, View const& view) const {
    Rectangle const& own = partition_->own;
    bool const fits = own.empty() ? view.size() == 0
                                  : static_cast<std::int64_t>(view.extent(0)) == own.rows &&
                                        static_cast<std::int64_t>(view.extent(1)) == own.columns;
    if (!fits) refuse(name_, view_name, " is ", shape_of(view), ", the rectangle is ", own.rows, " x ", own.columns);
  }

  template <class Space>
  void require_supported(flow::Options<Space> const& options) const {
    if (options.wrap != Wrap::none) refuse(name_, "the option wrap does not work across ranks");
    if (options.sinks) refuse(name_, "the option sinks does not work across ranks");
  }

  /// Added to a cell's Frame key in this rank's rectangle, it gives its key in the whole grid.
  [[nodiscard]] std::uint64_t origin() const {
    return Frame{}.key(static_cast<int>(partition_->own.top), static_cast<int>(partition_->own.left));
  }

  /// Ends the call, and returns the sum of all ranks' drainage.
  flow::Drainage finish(flow::Drainage const& own) {
    constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    std::int64_t first = none;
    if (own.example) {
      std::uint64_t const key = Frame{}.key(static_cast<int>(own.example->row), static_cast<int>(own.example->column));
      first = static_cast<std::int64_t>(origin() + key);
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
  Partition const* partition_;
};

}  // namespace thalweg::mpi::detail
