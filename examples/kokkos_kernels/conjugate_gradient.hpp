#pragma once

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>
#include <stdexcept>

/// Solves A x = b with Kokkos Kernels, on the default instance of `Exec`. It keeps its vectors between solves.
template <class Exec>
class ConjugateGradient {
 public:
  using Matrix = KokkosSparse::CrsMatrix<double, int, typename Exec::device_type, void, int>;
  using Vector = Kokkos::View<double*, typename Exec::device_type>;

  explicit ConjugateGradient(Matrix const& a)
      : a_(a), residual_("residual", a.numRows()), search_("search", a.numRows()), image_("image", a.numRows()) {}

  /// `x` holds b, which is also the first guess, and gets the solution. Returns the number of iterations.
  /// A must be symmetric and positive definite, but for rows of the identity: their residual is 0 from the start.
  int solve_in_place(Vector const& x) const {
    double const enough = tolerance * tolerance * KokkosBlas::dot(x, x);
    Kokkos::deep_copy(residual_, x);
    KokkosSparse::spmv("N", -1.0, a_, x, 1.0, residual_);
    Kokkos::deep_copy(search_, residual_);

    double square = KokkosBlas::dot(residual_, residual_);
    for (int iterations = 0; iterations <= a_.numRows(); ++iterations) {
      if (square <= enough) return iterations;
      KokkosSparse::spmv("N", 1.0, a_, search_, 0.0, image_);
      double const length = square / KokkosBlas::dot(search_, image_);
      KokkosBlas::axpby(length, search_, 1.0, x);
      KokkosBlas::axpby(-length, image_, 1.0, residual_);
      double const next_square = KokkosBlas::dot(residual_, residual_);
      KokkosBlas::axpby(1.0, residual_, next_square / square, search_);
      square = next_square;
    }
    throw std::runtime_error("the conjugate gradient did not converge");
  }

 private:
  static constexpr double tolerance = 1e-12;  // of the residual's norm, against that of b

  Matrix a_;
  Vector residual_, search_, image_;
};
