#pragma once

// One cell's implicit step. A cell that stands `drop` >= 0 above its receiver's new height ends at the x above it
// for which x + factor x^n = drop, with factor > 0. Each law returns that x.

#include <cmath>
#include <limits>
#include <type_traits>

#include "../../core/detail/arithmetic.hpp"
#include "../../core/detail/pragmas.hpp"
#include "../../core/detail/simd_instructions.hpp"

namespace thalweg::landscape::detail {

using thalweg::detail::greater;
using thalweg::detail::lesser;

/// n = 1.
struct LinearLaw {
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real drop, Real factor) const {
    return drop / (1 + factor);
  }
};

/// n = 2, in the form of the root that subtracts nothing.
struct QuadraticLaw {
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real drop, Real factor) const {
    return drop / (Real{0.5} + std::sqrt(Real{0.25} + factor * drop));
  }
};

/// Any n > 0. With x = drop e^u the equation is e^u + e^(g + n u) = 1. At the root neither term is above 1 and one
/// is at least a half, which brackets it. The left side is convex in u for every n, so Newton's steps from the top
/// of the bracket never pass the root, as they do in x for n < 1.
template <class Real>
struct PowerLaw {
  Real n;

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(Real drop, Real factor) const {
    if (!(drop > 0)) return 0;
    Real const g = std::log(lesser(factor, Real{most})) + (n - 1) * std::log(drop);
    Real const bottom = lesser(Real{-log_two}, -(g + log_two) / n);
    Real u = lesser(Real{0}, -g / n);
    for (int i = 0; i < most_steps; ++i) {
      Real const kept = std::exp(u);
      Real const eroded = std::exp(g + n * u);
      Real const step = (kept + eroded - 1) / (kept + n * eroded);
      // The error after a step is below its square times the greater exponent.
      if (step < 0 || step * step * greater(n, Real{1}) <= epsilon) return drop * (kept - kept * step);
      u = greater(bottom, u - step);
    }
    return drop * std::exp(u);
  }

 private:
  static constexpr Real most = std::numeric_limits<Real>::max();
  static constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  static constexpr auto log_two = static_cast<Real>(0.6931471805599453);
  static constexpr int most_steps = 64;  // about four are usual
};

/// Calls `action(law)` with the law for this exponent.
template <class Real, class Action>
void with_law(double n, Action const& action) {
  if (n == 1) {
    action(LinearLaw{});
  } else if (n == 2) {
    action(QuadraticLaw{});
  } else {
    action(PowerLaw<Real>{static_cast<Real>(n)});
  }
}

/// For a CPU, which takes its cells in batches and can afford to choose the law for each.
struct BatchLaw {
  double n;

  /// Replaces each factor by its x.
  template <class Real>
  void operator()(Real const* drops, Real* factors, int count) const {
    with_law<Real>(n, [&]<class Law>(Law law) {
      if constexpr (std::is_same_v<Law, QuadraticLaw>) {
        each(count, [&](int i) { factors[i] = Real{0.25} + factors[i] * drops[i]; });
        thalweg::detail::simd::take_square_roots(factors, count);
        each(count, [&](int i) { factors[i] = drops[i] / (Real{0.5} + factors[i]); });
      } else {
        each(count, [&](int i) { factors[i] = law(drops[i], factors[i]); });
      }
    });
  }

 private:
  template <class Body>
  static void each(int count, Body const& body) {
    THALWEG_DETAIL_ROLLED
    for (int i = 0; i < count; ++i) body(i);
  }
};

}  // namespace thalweg::landscape::detail
