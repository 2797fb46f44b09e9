#pragma once

// The types of a Model's options. Those that bring kernels of their own hold them by a pointer, so that only a program
// that makes the choice pays for compiling them.

#include <concepts>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

#include "../flow/accumulate.hpp"
#include "../flow/fill.hpp"
#include "../flow/route.hpp"
#include "../flow/scratch.hpp"
#include "../flow/spread.hpp"
#include "detail/transport.hpp"

namespace thalweg::landscape {
namespace detail {

struct OptionAccess;
struct RouteThrough {};

template <class Real, class Exec>
void fill_and_route(Exec const& exec, Field<Real, Exec> const& heights, Field<Real, Exec> const& filled,
                    Field<std::int8_t, Exec> const& directions, flow::Options<Exec> const& options,
                    Workspace<Exec>& workspace) {
  flow::fill(exec, heights, filled, options, workspace);
  flow::route(exec, filled, directions, options, workspace);
}

template <class Real, class Exec>
using RouteLakes = void (*)(Exec const&, Field<Real, Exec> const&, Field<Real, Exec> const&,
                            Field<std::int8_t, Exec> const&, flow::Options<Exec> const&, Workspace<Exec>&);

/// What is needed to add up `areas` in place.
template <class Real, class Exec>
struct Catchments {
  Field<Real, Exec> surface;  ///< that was routed
  Field<std::int8_t, Exec> directions;
  Field<double, Exec> areas;
  flow::Options<Exec> const& grid;
  double exponent;
};

template <class Real, class Exec>
using AddAreas = void (*)(Exec const&, Catchments<Real, Exec> const&, Workspace<Exec>&);

template <class Real, class Exec>
void add_down_steepest(Exec const& exec, Catchments<Real, Exec> const& job, Workspace<Exec>& workspace) {
  flow::accumulate(exec, job.directions, job.areas, job.areas, job.grid, workspace);
}

}  // namespace detail

/// A number, or a View with one for each cell. The View may have any layout. It is shared, so a change to its
/// elements holds from the next stage on.
template <std::floating_point Real, class MemorySpace>
class Parameter {
 public:
  Parameter(double number) : number_(static_cast<Real>(number)) {}

  template <ViewOfRank<2> View>
  Parameter(View const& view) : cells_(detail::SharedGrid<Real>::of(view)) {
    static_assert(std::is_same_v<ValueOf<View>, Real>,
                  "thalweg: a landscape parameter's View must have the Model's floating type");
    static_assert(Kokkos::SpaceAccessibility<MemorySpace, typename View::memory_space>::accessible,
                  "thalweg: a landscape parameter's View is in memory that the Model cannot reach");
  }

 private:
  friend struct detail::OptionAccess;
  Real number_ = 0;
  detail::SharedGrid<Real> cells_;
};

/// For Options::depressions: they hold lakes, whose overflow goes on downstream.
inline constexpr detail::RouteThrough route_through{};

/// What water does in a closed depression: by default it ends there.
template <std::floating_point Real, ExecutionSpace Exec>
class Depressions {
 public:
  Depressions() = default;
  Depressions(detail::RouteThrough /*choice*/)
      : route_(&detail::fill_and_route<Real, Exec>), bytes_(&flow::scratch_bytes<Real, Exec>) {}

 private:
  friend struct detail::OptionAccess;
  detail::RouteLakes<Real, Exec> route_ = nullptr;
  std::size_t (*bytes_)(Exec const&, std::uint64_t, std::uint64_t, Wrap) = nullptr;
};

/// The coefficient G, made from what a Parameter is.
template <std::floating_point Real, ExecutionSpace Exec>
class Deposition {
  using Values = Parameter<Real, typename Exec::memory_space>;

 public:
  Deposition() = default;
  template <std::convertible_to<Values> Given>
  Deposition(Given const& given) : values_(given), lakes_(route_through), solve_(&detail::transport<Real, Exec>) {}

 private:
  friend struct detail::OptionAccess;
  Values values_ = 0;
  Depressions<Real, Exec> lakes_;
  void (*solve_)(Exec const&, detail::Transport<Real> const&, Workspace<Exec>&) = nullptr;
};

/// What each cell's area counts for, made from what a Parameter is.
template <std::floating_point Real, ExecutionSpace Exec>
class Rain {
  using Values = Parameter<Real, typename Exec::memory_space>;

 public:
  Rain() = default;
  template <std::convertible_to<Values> Given>
  Rain(Given const& given) : values_(given), add_(&detail::add_down_steepest<Real, Exec>) {}

 private:
  friend struct detail::OptionAccess;
  Values values_ = 1;
  detail::AddAreas<Real, Exec> add_ = nullptr;
};

/// One of the rules of `flow::spread`, or none.
template <std::floating_point Real, ExecutionSpace Exec>
class Spread {
 public:
  Spread() = default;
  template <flow::SpreadRule Rule>
  Spread([[maybe_unused]] Rule rule) : add_(&add_shares<Rule>) {
    if constexpr (requires { rule.exponent; }) exponent_ = rule.exponent;
  }

 private:
  friend struct detail::OptionAccess;

  template <class Rule>
  static void add_shares(Exec const& exec, detail::Catchments<Real, Exec> const& job, Workspace<Exec>& workspace) {
    Rule rule;
    if constexpr (requires { rule.exponent; }) rule.exponent = job.exponent;
    flow::spread(exec, rule, job.surface, job.directions, job.areas, job.areas, job.grid, workspace);
  }

  double exponent_ = 0;
  detail::AddAreas<Real, Exec> add_ = nullptr;
};

/// A cell size for each row, or none.
template <ExecutionSpace Exec, std::floating_point Real = double>
class RowCellSizes {
 public:
  RowCellSizes() = default;
  RowCellSizes(std::vector<flow::CellSize> sizes)
      : sizes_(std::move(sizes)), add_(&detail::add_down_steepest<Real, Exec>) {}
  RowCellSizes(std::initializer_list<flow::CellSize> sizes) : RowCellSizes(std::vector(sizes)) {}

 private:
  friend struct detail::OptionAccess;
  std::vector<flow::CellSize> sizes_;
  detail::AddAreas<Real, Exec> add_ = nullptr;
};

}  // namespace thalweg::landscape
