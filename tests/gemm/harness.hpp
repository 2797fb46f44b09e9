#pragma once

#include <cstring>
#include <limits>
#include <ostream>
#include <random>
#include <thalweg/gemm.hpp>

#include "support/catch.hpp"
#include "support/matrix_model.hpp"
#include "support/spaces.hpp"

namespace thalweg::test {

using Index = std::ptrdiff_t;

struct Problem {
  Index m, n, k;
  Storage a = Storage::by_column, b = Storage::by_column, c = Storage::by_column;
  Index batches = 1;
  char mode_a = 'N', mode_b = 'N';

  friend std::ostream& operator<<(std::ostream& out, Problem const& p) {
    return out << p.batches << " of " << p.m << " x " << p.n << " x " << p.k << ", modes " << p.mode_a << p.mode_b
               << ", storages " << static_cast<int>(p.a) << static_cast<int>(p.b) << static_cast<int>(p.c);
  }
};

inline Problem random_problem(std::mt19937& random, Index longest, Index most_batches = 1) {
  auto const below = [&random](std::size_t count) { return random() % count; };
  auto const side = [&] { return static_cast<Index>(1 + below(static_cast<std::size_t>(longest))); };
  auto const storage = [&] { return all_storages[below(all_storages.size())]; };
  return {side(),
          side(),
          side(),
          storage(),
          storage(),
          storage(),
          static_cast<Index>(1 + below(static_cast<std::size_t>(most_batches))),
          "NTC"[below(3)],
          "NTC"[below(3)]};
}

/// A value that spoils any sum it enters.
template <class T>
T poison() {
  if constexpr (std::is_integral_v<T>) {
    return T(101);
  } else {
    return T(std::numeric_limits<float>::quiet_NaN());
  }
}

/// From -4 to 4, so that sums of products are exact in every type and order.
template <class T>
T small_whole(std::mt19937& random) {
  auto const draw = [&random] { return static_cast<int>(random() % 9) - 4; };
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(draw());
  } else {
    return T{static_cast<typename T::value_type>(draw()), static_cast<typename T::value_type>(draw())};
  }
}

/// A copy of some Matrices, gaps included, in the memory of `Exec`.
template <class Exec, class T>
struct Copy {
  using Host = Kokkos::View<T*, Kokkos::HostSpace>;
  Kokkos::View<T*, typename Exec::memory_space> memory;
  Kokkos::View<T***, Kokkos::LayoutStride, typename Exec::memory_space> view;

  explicit Copy(Matrices<T>& from)
      : memory("matrices", from.memory.size()),
        view(memory.data() + from.start, Kokkos::LayoutStride(from.batches, from.batch_stride, from.rows,
                                                              from.row_stride, from.cols, from.col_stride)) {
    Kokkos::deep_copy(memory, Host(from.memory.data(), from.memory.size()));
  }

  [[nodiscard]] std::vector<T> fetch() const {
    std::vector<T> values(memory.size());
    Kokkos::deep_copy(Host(values.data(), values.size()), memory);
    return values;
  }
};

template <class T>
bool same_bits(T const& a, T const& b) {
  return std::memcmp(static_cast<void const*>(&a), static_cast<void const*>(&b), sizeof(T)) == 0;
}

/// The operands of a problem, with poison in their gaps.
template <class T>
struct Operands {
  Problem problem;
  Matrices<T> a, b, c;

  template <class Draw = T (*)(std::mt19937&)>
  explicit Operands(Problem const& p, Draw const& draw = &small_whole<T>)
      : problem(p),
        a(p.batches, p.mode_a == 'N' ? p.m : p.k, p.mode_a == 'N' ? p.k : p.m, p.a, poison<T>()),
        b(p.batches, p.mode_b == 'N' ? p.k : p.n, p.mode_b == 'N' ? p.n : p.k, p.b, poison<T>()),
        c(p.batches, p.m, p.n, p.c, poison<T>()) {
    std::mt19937 random(static_cast<unsigned>(p.m + 7 * p.n + 49 * p.k));
    for (Matrices<T>* matrices : {&a, &b, &c}) {
      matrices->each([&](auto... place) { (*matrices)(place...) = draw(random); });
    }
  }

  /// All of C's memory after `multiply(mode_a, mode_b, A, B, C)`.
  template <class Exec, class Multiply>
  std::vector<T> run(Multiply const& multiply) {
    Copy<Exec, T> const own_a(a), own_b(b), own_c(c);
    char const mode_a[] = {problem.mode_a, '\0'};
    char const mode_b[] = {problem.mode_b, '\0'};
    multiply(mode_a, mode_b, own_a.view, own_b.view, own_c.view);
    return own_c.fetch();
  }

  template <class Rules = Arithmetic<T>>
  [[nodiscard]] Matrices<T> expected(T alpha, T beta, Rules const& rules = {}) const {
    Matrices<T> result = c;
    plain_product(alpha, apply_mode(problem.mode_a, a), apply_mode(problem.mode_b, b), beta, result, rules);
    return result;
  }

  /// Requires equal elements and untouched gaps.
  void require_equal(std::vector<T> const& found, Matrices<T> const& wanted) const {
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < found.size(); ++i)
      wrong += !(found[i] == wanted.memory[i] || same_bits(found[i], wanted.memory[i]));
    INFO(problem);
    REQUIRE(wrong == 0);
  }
};

/// A `multiply` for Operands::run that calls gemm.
template <class Exec, class T, class Options = GemmOptions<>>
struct CallGemm {
  T alpha, beta;
  Options options = {};

  template <class A, class B, class C>
  void operator()(char const* mode_a, char const* mode_b, A const& a, B const& b, C const& c) const {
    gemm(Exec(), mode_a, mode_b, alpha, a, b, beta, c, Options(options));  // g++ takes empty options for unset ones
  }
};

/// Checks gemm against the plain loop. Where beta is zero, C starts as poison.
template <class Exec, class T>
void check_gemm(Problem const& problem, T alpha = T(2), T beta = T(-3)) {
  Operands<T> operands(problem);
  if (beta == T(0)) operands.c.memory.assign(operands.c.memory.size(), poison<T>());
  operands.require_equal(operands.template run<Exec>(CallGemm<Exec, T>{alpha, beta}), operands.expected(alpha, beta));
}

template <class Exec, class Layout = Kokkos::LayoutRight>
using Matrix = Kokkos::View<double**, Layout, typename Exec::memory_space>;

template <class Exec, class Layout = Kokkos::LayoutRight>
Matrix<Exec, Layout> matrix_of(std::size_t rows, std::size_t cols, std::vector<double> const& by_row) {
  Matrix<Exec, Layout> const matrix("matrix", rows, cols);
  auto const host = Kokkos::create_mirror_view(matrix);
  for (std::size_t i = 0; i < rows * cols; ++i) host(i / cols, i % cols) = by_row[i % by_row.size()];
  Kokkos::deep_copy(matrix, host);
  return matrix;
}

template <class View>
std::vector<double> rows_of(View const& matrix) {
  auto const host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix);
  Kokkos::fence();
  std::vector<double> by_row(host.size());
  for (std::size_t i = 0; i < host.size(); ++i) by_row[i] = host(i / host.extent(1), i % host.extent(1));
  return by_row;
}

}  // namespace thalweg::test
