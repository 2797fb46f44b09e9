#include <nanobind/stl/complex.h>
#include <nanobind/stl/variant.h>

#include <complex>
#include <thalweg/gemm.hpp>
#include <variant>

#include "call.hpp"

namespace thalweg::python {
namespace {

using Scalar = std::variant<std::int64_t, std::complex<double>>;

template <class T>
struct InKokkos : std::type_identity<T> {};
template <class Real>
struct InKokkos<std::complex<Real>> : std::type_identity<Kokkos::complex<Real>> {};

template <class T>
GemmScalar<T> scalar_of(Scalar const& given) {
  if (auto const* const whole = std::get_if<std::int64_t>(&given)) return *whole;
  auto const number = std::get<std::complex<double>>(given);
  if constexpr (std::is_arithmetic_v<T>) {
    return number.real();
  } else {
    return {number.real(), number.imag()};
  }
}

/// All three have rank 2, or all have rank 3.
template <class Exec, class Factor, class T, class Options = GemmOptions<>>
void multiply(Call<Exec> const& call, char const* mode_a, char const* mode_b, Scalar const& alpha, Input<Exec> const& a,
              Input<Exec> const& b, Scalar const& beta, Output<Exec> const& c) {
  auto const in_rank = [&](auto rank) {
    constexpr int axes = decltype(rank)::value;
    gemm(call.exec, mode_a, mode_b, scalar_of<T>(alpha), view_of<Exec, Factor const, axes>(a),
         view_of<Exec, Factor const, axes>(b), scalar_of<T>(beta), view_of<Exec, T, axes>(c), Options{},
         call.workspace);
  };
  c.ndim() == 2 ? in_rank(std::integral_constant<int, 2>{}) : in_rank(std::integral_constant<int, 3>{});
}

template <class Exec, class Semiring, class Choices>
void multiply_alike(Call<Exec> const& call, char const* mode_a, char const* mode_b, Scalar const& alpha,
                    Input<Exec> const& a, Input<Exec> const& b, Scalar const& beta, Output<Exec> const& c) {
  with_type(Choices{}, c, [&](auto element) {
    using T = typename InKokkos<decltype(element)>::type;
    multiply<Exec, T, T, GemmOptions<Semiring>>(call, mode_a, mode_b, alpha, a, b, beta, c);
  });
}

}  // namespace

template <class Exec>
void bind_gemm(nb::module_& space) {
  using Ordered = Types<float, double, std::int32_t, std::int64_t>;
  using All = Types<float, double, std::int32_t, std::int64_t, std::complex<float>, std::complex<double>>;
  define(space, "plus_times", &multiply_alike<Exec, PlusTimes, All>);
  define(space, "min_plus", &multiply_alike<Exec, MinPlus, Ordered>);
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (!detail::runs_on_host<Exec>) {  // on tensor cores, by the factors' type
    define(space, "times_float16", &multiply<Exec, Kokkos::Experimental::half_t, float>);
    define(space, "times_bfloat16", &multiply<Exec, Kokkos::Experimental::bhalf_t, float>);
    define(space, "times_int8", &multiply<Exec, std::int8_t, std::int32_t>);
    define(space, "times_float32", &multiply<Exec, float, float, GemmOptions<PlusTimes, NoEpilogue, SplitFloat>>);
  }
#endif
}

template void bind_gemm<THALWEG_PYTHON_SPACE>(nb::module_&);

}  // namespace thalweg::python
