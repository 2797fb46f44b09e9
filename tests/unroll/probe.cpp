// Compiled to assembly or PTX, never run. Each mark names the copies of itself that must appear there:
// "is 4" exactly four, and "not 4", on a control without the hint, any other number.

#include <thalweg/unroll.hpp>

#define MARK(text) asm volatile("/* mark: " text " */")

THALWEG_NOINLINE KOKKOS_FUNCTION static void kept_apart() { MARK("noinline is 1"); }
KOKKOS_FUNCTION static void inlined() { MARK("noinline control not 1"); }

template <int Factor>
KOKKOS_FUNCTION void loops(int count, [[maybe_unused]] int volatile* sink) {
  thalweg::unroll<70>([](auto) { MARK("full template is 70"); });
  thalweg::unroll<Factor>(0, count, [](int) { MARK("three and the rest is 4"); });
  thalweg::unroll<1>(0, 6, [](int) { MARK("rolled template is 1"); });

  THALWEG_UNROLL(1)
  for (int i = 0; i < 6; ++i) MARK("rolled pragma is 1");
  for (int i = 0; i < 6; ++i) MARK("rolled control not 1");

  THALWEG_UNROLL(6)
  for (int i = 0; i < 6000; ++i) MARK("literal pragma is 6");
  for (int i = 0; i < 6000; ++i) MARK("literal control not 6");

#if defined(__CUDA_ARCH__) || defined(__clang__)
  THALWEG_UNROLL(Factor)
  for (int i = 0; i < 6000; ++i) MARK("parameter pragma is 3");
  for (int i = 0; i < 6000; ++i) MARK("parameter control not 3");
#endif

  // Each compiler unrolls some loops unasked, so these are longer than it would. To nvcc, a mark alone is free.
#if defined(__CUDA_ARCH__) || defined(__clang__)
  THALWEG_UNROLL_FULL
  for (int i = 0; i < 1000; ++i) {
    MARK("full pragma is 1000");
    *sink = i;
  }
  for (int i = 0; i < 1000; ++i) {
    MARK("full control not 1000");
    *sink = i;
  }
#else
  THALWEG_UNROLL_FULL
  for (int i = 0; i < 60; ++i) MARK("full pragma is 60");
  for (int i = 0; i < 60; ++i) MARK("full control not 60");
#endif

  kept_apart();
  kept_apart();
  inlined();
  inlined();
}

#if defined(__CUDACC__) || defined(__HIPCC__)
__global__
#endif
    void
    probe(int count, int* sink) {
  loops<3>(count, sink);
}
