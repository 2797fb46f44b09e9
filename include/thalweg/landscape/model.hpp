#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/detail/profiling.hpp"
#include "detail/checks.hpp"
#include "detail/diffusion.hpp"
#include "detail/erosion.hpp"
#include "detail/ledger.hpp"
#include "detail/uplift.hpp"
#include "options.hpp"
#include "summary.hpp"

namespace thalweg::landscape {

/// A landscape and the processes that shape it. Its fields stay in the memory of `Exec`, all its work runs on the
/// instance it was given, and a step allocates nothing. The heights do not depend on the number of threads.
/// The constructors throw std::invalid_argument for options or heights with which no step could be taken.
template <std::floating_point Real = double, ExecutionSpace Exec = Kokkos::DefaultExecutionSpace>
class Model {
  static_assert(sizeof(Real) <= sizeof(double), "thalweg: a landscape::Model's heights are float or double");

 public:
  template <class T>
  using Field = detail::Field<T, Exec>;

  /// Starts from a copy of `heights`.
  template <flow::Raster Heights>
  Model(Exec const& exec, Heights const& heights, Options<Real, Exec> const& options = {})
      : Model(detail::copy_heights<Real>(exec, heights, options.nodata), exec, options) {}

  /// Starts from heights uniform in (0, 1) inside fixed sides at 0, the same on every backend.
  Model(Exec const& exec, std::int64_t rows, std::int64_t columns, std::uint64_t seed,
        Options<Real, Exec> const& options = {})
      : Model(detail::random_heights<Real>(exec, rows, columns, seed, options.fixed_sides, options.wrap), exec,
              options) {}

  /// The five stages, in order. The next heights depend on the present ones and the options alone.
  void step() {
    detail::ProfilingRegion const region("thalweg::landscape::step");
    find_receivers();
    accumulate();
    if (auto const rate = Access::values(options_.uplift);
        detail::runs_on_host<Exec> || rate.varies || ledger_.is_kept() || std::is_same_v<Real, float>) {
      uplift();
      erode();
    } else {  // the same bits, and a GPU saves a pass
      erosion_.apply(exec_, network_, heights_, -(static_cast<Real>(options_.dt) * rate.number), workspace_);
    }
    diffuse();
    ++steps_taken_;
  }

  /// Takes the steps and waits for them.
  void run(std::int64_t steps) {
    run(steps, [](Model const& /*model*/) {});
  }

  /// Calls `after_step(model)` as each step has finished. If that returns a bool, false ends the run.
  template <std::invocable<Model&> Callback>
  void run(std::int64_t steps, Callback&& after_step) {
    if (steps < 0) detail::refuse("landscape::Model::run", "steps is ", steps, "; it must not be negative");
    for (; steps > 0; --steps) {
      step();
      detail::fence(exec_, "thalweg::landscape::run");
      if constexpr (std::is_same_v<std::invoke_result_t<Callback&, Model&>, bool>) {
        if (!after_step(*this)) return;
      } else {
        after_step(*this);
      }
    }
  }

  /// Points each cell that is not fixed at its steepest lower neighbour, or across its lake.
  void find_receivers() {
    // Until the erosion, the fluxes hold the lakes' surface and the rates their depth.
    Field<Real> const room = !deposits() ? Field<Real>()
                                         : Field<Real>(reinterpret_cast<Real*>(ledger_.fluxes.data()),
                                                       heights_.extent(0), heights_.extent(1));
    network_.find_receivers(exec_, heights_, room, workspace_);
    if (!deposits()) return;
    detail::map_cells(
        exec_, "thalweg::landscape::water_depth", detail::grid_of(ledger_.rates),
        detail::WaterDepth<Real>{detail::input_grid_of(heights_), detail::input_grid_of(network_.surface)});
    has_lakes_ = true;
  }

  /// Measures what drains through each cell along the present directions. Throws std::invalid_argument if the rain or
  /// the deposition has become negative.
  void accumulate() {
    detail::require_rain_and_deposition(exec_, heights_, options_);
    if (deposits() && !has_lakes_) find_receivers();
    network_.counts_cells() ? network_.count_cells(exec_, workspace_) : network_.measure_areas(exec_, workspace_);
  }

  /// Adds uplift times dt to each cell that is not fixed. Throws std::range_error, and changes no height, if float
  /// would round away over 1% of the greatest such rise.
  void uplift() {
    detail::uplift(exec_, Access::values(options_.uplift), static_cast<Real>(options_.dt), network_.fixed, heights_);
  }

  /// Solves the terms of the rivers implicitly. Without deposition no cell rises, and lakes keep their beds.
  /// With it, a step that cannot be solved throws std::runtime_error, and changes no height.
  void erode() { deposits() ? move_sediment() : cut_rivers(); }

  /// One implicit step of hillslope diffusion, if there is a diffusivity. No soil passes into nodata or off the grid.
  void diffuse() {
    if (!diffusion_.is_on()) return;
    ledger_.template book<Entry::before_creep>(exec_, heights_);
    diffusion_.apply(exec_, network_.fixed, heights_, workspace_);
    ledger_.template book<Entry::after_creep>(exec_, heights_);
  }

  /// NaN for nodata. The other cells may be changed between stages, the fixed ones too.
  [[nodiscard]] Field<Real> heights() { return heights_; }
  [[nodiscard]] Field<Real const> heights() const { return heights_; }

  /// 1 for a fixed cell, and otherwise 0.
  [[nodiscard]] Field<std::uint8_t const> fixed() const { return network_.fixed; }

  /// As of the last `find_receivers`, in the codes of thalweg::flow.
  [[nodiscard]] Field<std::int8_t const> directions() const { return network_.directions; }

  /// The cells that drain through each cell. Unless A is their number times one area, each call counts them anew.
  [[nodiscard]] Field<std::uint32_t const> accumulation() {
    if (!network_.counts_cells()) network_.count_cells(exec_, workspace_);
    return network_.counts;
  }

  /// A: the area that drains through each cell, weighted by the rain.
  [[nodiscard]] Field<double const> drainage_area() {
    if (network_.counts_cells()) network_.measure_areas(exec_, workspace_);
    return network_.areas;
  }

  // These four need deposition or `keeps_budget`, or throw std::logic_error. They are read after a whole step.

  /// How fast rivers and hillslopes lowered each cell in the last step. It is negative where they raised it.
  [[nodiscard]] Field<double const> erosion_rate() const {
    ledger_.require_kept("erosion_rate");
    return ledger_.rates;
  }

  /// The volume per unit of time that leaves each cell along its direction, or the grid where it has none.
  [[nodiscard]] Field<double const> sediment_flux() {
    ledger_.require_kept("sediment_flux");
    if (!deposits()) ledger_.send_downstream(exec_, network_, workspace_);
    return ledger_.fluxes;
  }

  /// What has been deposited, and not eroded since. It may be changed between steps, as to go on from an earlier run.
  [[nodiscard]] Field<double> sediment_thickness() {
    ledger_.require_kept("sediment_thickness");
    return ledger_.thicknesses;
  }

  [[nodiscard]] Summary summary() {
    ledger_.require_kept("summary");
    return ledger_.summary(exec_, network_, heights_, Access::values(options_.uplift),
                           deposits() && !diffusion_.is_on(), workspace_);
  }

  [[nodiscard]] std::int64_t steps_taken() const { return steps_taken_; }
  [[nodiscard]] double time() const { return static_cast<double>(steps_taken_) * options_.dt; }

 private:
  using Access = detail::OptionAccess;
  using Entry = detail::Entry;

  [[gnu::cold]] Model(Field<Real> heights, Exec const& exec, Options<Real, Exec> const& options)
      : exec_(exec),
        options_(options),
        heights_(std::move(heights)),
        network_(exec, heights_, options, detail::checked_grid_options(exec, heights_, options)),
        erosion_(exec, options, network_),
        diffusion_(exec, options, heights_.extent_int(0)),
        ledger_(exec, options, heights_) {
    std::size_t const for_rivers =
        deposits() ? detail::transport_bytes(exec, transport()) : erosion_.scratch_bytes(exec, network_);
    workspace_.reserve(exec,
                       detail::greater(for_rivers, diffusion_.scratch_bytes(exec, detail::grid_of(heights_).shape())));
    if (auto const fill_bytes = Access::lake_bytes(options))
      workspace_.reserve(exec, fill_bytes(exec, heights_.extent(0), heights_.extent(1), options.wrap));
    // These give every field its values, and the workspace its full size.
    find_receivers();
    accumulate();
    ledger_.template book<Entry::start>(exec, heights_);
    if (deposits())
      detail::map_cells(exec, "thalweg::landscape::book", detail::grid_of(ledger_.fluxes),
                        detail::input_grid_of(ledger_.rates));
    has_lakes_ = false;
    detail::fence(exec, "thalweg::landscape::start");
  }

  [[nodiscard]] bool deposits() const { return Access::transport(options_) != nullptr; }

  [[nodiscard]] detail::Transport<Real> transport() const {
    return {detail::input_grid_of(network_.directions, options_.wrap),
            erosion_.factors(network_),
            Access::values(options_.deposition),
            network_.cell_areas.data(),
            options_.n,
            ledger_.per_time(),
            heights_.data(),
            ledger_.fluxes.data(),
            ledger_.rates.data()};
  }

  void cut_rivers() {
    ledger_.template book<Entry::before_cutting>(exec_, heights_);
    erosion_.apply(exec_, network_, heights_, 0, workspace_);
    ledger_.template book<Entry::after_cutting>(exec_, heights_);
  }

  void move_sediment() {
    if (!has_lakes_) accumulate();
    has_lakes_ = false;
    Access::transport(options_)(exec_, transport(), workspace_);
    ledger_.template book<Entry::after_transport>(exec_, heights_);
  }

  Exec exec_;
  Options<Real, Exec> options_;
  Workspace<Exec> workspace_;
  Field<Real> heights_;
  detail::Network<Real, Exec> network_;
  detail::Erosion<Real, Exec> erosion_;
  detail::Diffusion<Real, Exec> diffusion_;
  detail::Ledger<Real, Exec> ledger_;
  bool has_lakes_ = false;  ///< whether the ledger holds them now
  std::int64_t steps_taken_ = 0;
};

}  // namespace thalweg::landscape
