#pragma once

// The names that the manual's blocks of C++ take for granted. Nothing is linked, so nothing is defined.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <thalweg/thalweg.hpp>

namespace bits = thalweg::bits;
namespace flow = thalweg::flow;
using Exec = Kokkos::DefaultExecutionSpace;

extern Exec const exec;
extern int const rows, columns;

// Flow and its layers.
extern flow::Options<> options;
extern double const north, dx_degrees, dy_degrees;
extern Kokkos::View<float**> const heights, filled, above;
extern Kokkos::View<std::int8_t**> const directions;
extern Kokkos::View<std::uint8_t**> const codes, streams, orders;
extern Kokkos::View<std::int32_t**> const totals, labels;
extern Kokkos::View<flow::Cell*> const gauges;

// Bits.
extern Kokkos::View<std::int32_t**> const words, fields;

// Sections.
extern Kokkos::View<double***> const device_a, field;
extern Kokkos::View<double***, Kokkos::HostSpace> const host_a, message;

#ifdef THALWEG_DOCS_WITH_MPI
#include <mpi.h>
#endif
