#pragma once

// Products of three element types. The reference works in double, or in complex double, which hold them all.

#include <complex>

#include "harness.hpp"

namespace thalweg::test {

template <class T>
concept HasParts = requires(T value) { value.imag(); };

template <class T>
using Exact = std::conditional_t<HasParts<T>, Kokkos::complex<double>, double>;

template <class T>
using Floating = std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;

template <class T>
Exact<T> exactly(T value) {
  if constexpr (HasParts<T>) {
    return {value.real(), value.imag()};
  } else {
    return static_cast<double>(static_cast<Floating<T>>(value));
  }
}

/// Poison stays poison, and a real T takes the real part.
template <class T>
T rounded(Kokkos::complex<double> value) {
  if constexpr (HasParts<T>) {
    return {static_cast<typename T::value_type>(value.real()), static_cast<typename T::value_type>(value.imag())};
  } else if constexpr (std::is_integral_v<T>) {
    return std::isnan(value.real()) ? poison<T>() : static_cast<T>(static_cast<std::int64_t>(value.real()));
  } else {
    return static_cast<T>(static_cast<Floating<T>>(value.real()));
  }
}

/// Rounds the `model` to what T holds, and returns that as T.
template <class T, class Model>
Matrices<T> round_to(Matrices<Model>& model, Storage storage) {
  Matrices<T> stored(model.batches, model.rows, model.cols, storage, T{});
  for (std::size_t i = 0; i < model.memory.size(); ++i) {
    stored.memory[i] = rounded<T>(model.memory[i]);
    model.memory[i] = exactly(stored.memory[i]);
  }
  return stored;
}

/// All of C's memory after `multiply(mode_a, mode_b, A, B, C)`, on the operands rounded to these types.
template <class Exec, class A, class B, class C, class Multiply>
std::vector<Exact<C>> run_mixed(Operands<Exact<C>>& operands, Multiply const& multiply) {
  Problem const& problem = operands.problem;
  auto a = round_to<A>(operands.a, problem.a);
  auto b = round_to<B>(operands.b, problem.b);
  auto c = round_to<C>(operands.c, problem.c);
  Copy<Exec, A> const own_a(a);
  Copy<Exec, B> const own_b(b);
  Copy<Exec, C> const own_c(c);
  multiply(problem.mode_a, problem.mode_b, own_a.view, own_b.view, own_c.view);
  std::vector<Exact<C>> found;
  for (C const value : own_c.fetch()) found.push_back(exactly(value));
  return found;
}

/// Checks `multiply` against the plain loop, after which `finish(value, batch, row, col)` is applied.
template <class Exec, class A, class B, class C, class Multiply, class Finish = NoEpilogue>
void check_mixed(Problem const& problem, double alpha, double beta, Multiply const& multiply,
                 Finish const& finish = {}) {
  Operands<Exact<C>> operands(problem);
  if (beta == 0) operands.c.memory.assign(operands.c.memory.size(), poison<double>());
  auto const found = run_mixed<Exec, A, B, C>(operands, multiply);
  auto wanted = operands.expected(alpha, beta);
  wanted.each([&](auto... place) { wanted(place...) = exactly(rounded<C>(finish(wanted(place...), place...))); });
  operands.require_equal(found, wanted);
}

struct AddPlaces {
  template <class T>
  KOKKOS_FUNCTION T operator()(T value, Index batch, Index row, Index col) const {
    return value + static_cast<T>(static_cast<float>(batch + 3 * row - 7 * col));
  }
};

/// The same for `gemm` with these options.
template <class Exec, class A, class B, class C, class Options = GemmOptions<>>
void check_mixed_gemm(Problem const& problem, int beta, Options const& options = {}) {
  auto const multiply = [&](char mode_a, char mode_b, auto const& a, auto const& b, auto const& c) {
    gemm(Exec(), mode_a, mode_b, 2, a, b, beta, c, options);
  };
  check_mixed<Exec, A, B, C>(problem, 2, beta, multiply, options.epilogue);
}

/// The largest |found - exact| / sum |a| |b|, where elements are drawn by `draw`.
template <class Exec, class A, class B, class C, class Draw, class Options = GemmOptions<>>
double worst_error(Problem const& problem, Draw const& draw, Options const& options = {}) {
  Operands<Exact<C>> operands(problem, draw);
  auto const found = run_mixed<Exec, A, B, C>(
      operands, [&](char, char, auto const& a, auto const& b, auto const& c) { gemm(Exec(), 1, a, b, 0, c, options); });
  auto const wide = [](Kokkos::complex<double> value) { return std::complex<long double>(value.real(), value.imag()); };
  long double worst = 0;
  Index const stride = 1 + problem.m * problem.n / 2000;  // so many elements are enough
  for (Index place = 0; place < problem.m * problem.n; place += stride) {
    Index const row = place % problem.m, col = place / problem.m;
    std::complex<long double> sum = 0;
    long double magnitude = 0;
    for (Index k = 0; k < problem.k; ++k) {
      auto const term = wide(operands.a(0, row, k)) * wide(operands.b(0, k, col));
      sum += term;
      magnitude += std::sqrt(std::norm(term));
    }
    long double const error =
        std::abs(wide(found[static_cast<std::size_t>(operands.c.place(0, row, col))]) - sum) / magnitude;
    if (!(error <= worst)) worst = std::isnan(error) ? 1 : error;
  }
  return static_cast<double>(worst);
}

}  // namespace thalweg::test
