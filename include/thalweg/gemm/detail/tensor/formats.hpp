#pragma once

// What NVIDIA's tensor cores multiply, and how it lies in memory.

#include <cstdint>
#include <type_traits>

#include "../product.hpp"

namespace thalweg::detail::matmul::tensor {

/// `split` is a float as the sum of three bfloat16, each in a plane of its own.
enum class Format { none, half, bfloat16, int8, split };

template <class T>
inline constexpr Format format_of = Format::none;
#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr Format format_of<Kokkos::Experimental::half_t> = Format::half;
template <>
inline constexpr Format format_of<__half> = Format::half;
template <>
inline constexpr Format format_of<Kokkos::Experimental::bhalf_t> = Format::bfloat16;
template <>
inline constexpr Format format_of<__nv_bfloat16> = Format::bfloat16;
template <>
inline constexpr Format format_of<std::int8_t> = Format::int8;
template <>
inline constexpr Format format_of<float> = Format::split;
#endif

template <class Work>
inline constexpr Format format_for = format_of<typename Work::FactorA::Stored>;

template <class Work, class Floats>
inline constexpr bool takes =
    format_for<Work> != Format::none && format_for<Work> == format_of<typename Work::FactorB::Stored> &&
    std::is_same_v<typename Work::Value, std::conditional_t<format_for<Work> == Format::int8, std::int32_t, float>> &&
    std::is_same_v<typename Work::Semiring, PlusTimes> &&
    (format_for<Work> != Format::split || std::is_same_v<Floats, SplitFloat>);

// Factors travel in squares of 64 lines of 128 bytes. A step along k takes one square for each 64 rows and each plane.
inline constexpr int square_lines = 64;
inline constexpr int line_bytes = 128;
inline constexpr int square_bytes = square_lines * line_bytes;

template <Format Kind>
inline constexpr int planes_of = Kind == Format::split ? 3 : 1;
template <Format Kind>
inline constexpr int step_terms = Kind == Format::int8 ? line_bytes : line_bytes / 2;

/// A factor whose lines are contiguous and begin at multiples of 16 bytes. Only halves may have them run down the rows.
struct Lines {
  unsigned char const* data;
  Index length, pitch, batch_pitch;  // in bytes. The last is 0 where one matrix serves the batch
  Index count;
  bool along_k;
};

}  // namespace thalweg::detail::matmul::tensor
