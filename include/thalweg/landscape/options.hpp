#pragma once

#include <concepts>
#include <optional>
#include <type_traits>
#include <vector>

#include "../flow/fill.hpp"
#include "../flow/route.hpp"
#include "detail/cells.hpp"

namespace thalweg::landscape {
namespace detail {
struct OptionAccess;
struct RouteThrough {};
}  // namespace detail

/// A number, or a View with one for each cell. The View may have any layout. It is shared, so a change to its
/// elements holds from the next stage on.
template <std::floating_point Real, class MemorySpace>
class Parameter {
 public:
  Parameter(double number) : number_(static_cast<Real>(number)) {}

  template <ViewOfRank<2> View>
  Parameter(View const& view) : cells_(detail::SharedGrid<Real>::of(view)) {
    static_assert(std::is_same_v<detail::ValueOf<View>, Real>,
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
  // Only a program that makes this choice pays for compiling fill and route.
  Depressions(detail::RouteThrough /*choice*/) : route_(&fill_and_route) {}

 private:
  friend struct detail::OptionAccess;
  using Surface = detail::Field<Real, Exec>;

  static void fill_and_route(Exec const& exec, Surface const& heights, Surface const& filled,
                             detail::Field<std::int8_t, Exec> const& directions, flow::Options<Exec> const& options,
                             Workspace<Exec>& workspace) {
    flow::fill(exec, heights, filled, options, workspace);
    flow::route(exec, filled, directions, options, workspace);
  }

  void (*route_)(Exec const&, Surface const&, Surface const&, detail::Field<std::int8_t, Exec> const&,
                 flow::Options<Exec> const&, Workspace<Exec>&) = nullptr;
};

/// The terms of dh/dt = uplift - k A^m S^n + div(diffusivity grad h), and the grid. The defaults are the standard
/// problem of Barnes (2019).
template <std::floating_point Real = double, ExecutionSpace Exec = Kokkos::DefaultExecutionSpace>
struct Options {
  Parameter<Real, typename Exec::memory_space> k = 0.009608995471851454;
  double m = 0.8;
  double n = 2;
  Parameter<Real, typename Exec::memory_space> uplift = 0.002;
  double dt = 1000;
  Parameter<Real, typename Exec::memory_space> diffusivity = 0;
  Depressions<Real, Exec> depressions{};

  flow::CellSize cell_size{};
  /// One size a row, as for longitude and latitude. Unless empty, it replaces `cell_size`.
  std::vector<flow::CellSize> row_cell_sizes{};
  /// A given height that marks missing cells, as NaN always does.
  std::optional<long double> nodata{};
  /// Cells beside nodata are then not fixed.
  bool nodata_is_wall = false;
  /// If given, its valid cells are the only fixed ones. It is read once.
  flow::Mask<typename Exec::memory_space> fixed{};
};

namespace detail {

struct OptionAccess {
  template <class Real, class MemorySpace>
  static CellValues<Real> values(Parameter<Real, MemorySpace> const& parameter) {
    return {parameter.number_, parameter.cells_.owner != nullptr, parameter.cells_.grid};
  }

  /// Null where water ends in depressions.
  template <class Real, class Exec>
  static auto lake_router(Options<Real, Exec> const& options) {
    return options.depressions.route_;
  }
};

}  // namespace detail
}  // namespace thalweg::landscape
