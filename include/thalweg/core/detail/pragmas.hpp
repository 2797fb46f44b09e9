#pragma once

// How each compiler spells its hints.

#define THALWEG_DETAIL_PRAGMA(...) _Pragma(#__VA_ARGS__)

#if defined(__NVCC__) && defined(__CUDA_ARCH__)
#define THALWEG_DETAIL_UNROLL(...) THALWEG_DETAIL_PRAGMA(unroll(__VA_ARGS__))
#define THALWEG_DETAIL_UNROLL_FULL _Pragma("unroll")

#elif defined(__clang__)
#define THALWEG_DETAIL_UNROLL(...) THALWEG_DETAIL_PRAGMA(clang loop unroll_count(__VA_ARGS__))
#define THALWEG_DETAIL_UNROLL_FULL _Pragma("unroll")

// Without optimisation, and under its sanitizers, g++ drops some of these hints with a warning that no flag silences.
#elif defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#ifdef __NVCC__
// nvcc hands the pragma on to g++, but warns that it does not know it.
#define THALWEG_DETAIL_GCC_UNROLL(...) \
  _Pragma("nv_diag_suppress 1675") THALWEG_DETAIL_PRAGMA(GCC unroll __VA_ARGS__) _Pragma("nv_diag_default 1675")
#else
#define THALWEG_DETAIL_GCC_UNROLL(...) THALWEG_DETAIL_PRAGMA(GCC unroll __VA_ARGS__)
#endif

// g++ has no "full", and obeys a huge count even for a loop whose length it does not know.
#define THALWEG_DETAIL_UNROLL_FULL THALWEG_DETAIL_GCC_UNROLL(64)

// g++ rejects a count computed from a template parameter (before version 14, the parameter itself too), and the
// preprocessor cannot tell whether it is. So only the literals below reach the compiler: pasted, they shift the second
// argument of SECOND.
#define THALWEG_DETAIL_LITERAL_1() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_2() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_3() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_4() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_5() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_6() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_7() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_8() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_12() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_16() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_24() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_32() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_LITERAL_64() ~, THALWEG_DETAIL_GCC_UNROLL
#define THALWEG_DETAIL_IGNORE(...)
#define THALWEG_DETAIL_SECOND_OF(first, second, ...) second
#define THALWEG_DETAIL_SECOND(...) THALWEG_DETAIL_SECOND_OF(__VA_ARGS__)
#define THALWEG_DETAIL_IF_LITERAL(first, ...) \
  THALWEG_DETAIL_SECOND(THALWEG_DETAIL_LITERAL_##first(), THALWEG_DETAIL_IGNORE, ~)
// A leading parenthesis cannot be pasted, so it is turned into a name first.
#define THALWEG_DETAIL_UNPARENTHESISED(...) ~, parenthesised,
#define THALWEG_DETAIL_PASTABLE(first, ...) THALWEG_DETAIL_SECOND(THALWEG_DETAIL_UNPARENTHESISED first, first, ~)
#define THALWEG_DETAIL_CHOOSE(first) THALWEG_DETAIL_IF_LITERAL(first, ~)
#define THALWEG_DETAIL_UNROLL(...) THALWEG_DETAIL_CHOOSE(THALWEG_DETAIL_PASTABLE(__VA_ARGS__, ~))(__VA_ARGS__)

#else
#define THALWEG_DETAIL_UNROLL(...)
#define THALWEG_DETAIL_UNROLL_FULL
#endif

// Lets a host-and-device template call whatever it is given: nvcc otherwise warns of a host-only callable.
#ifdef __NVCC__
#define THALWEG_DETAIL_ANY_CALLABLE _Pragma("nv_exec_check_disable")
#else
#define THALWEG_DETAIL_ANY_CALLABLE
#endif

// Before a host loop in which no iteration touches what another writes: spares g++ its run-time test for that.
#if defined(__clang__) || defined(__CUDA_ARCH__) || !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__)
#define THALWEG_DETAIL_INDEPENDENT
#elif defined(__NVCC__)
#define THALWEG_DETAIL_INDEPENDENT _Pragma("nv_diag_suppress 1675") _Pragma("GCC ivdep") _Pragma("nv_diag_default 1675")
#else
#define THALWEG_DETAIL_INDEPENDENT _Pragma("GCC ivdep")
#endif

// Before a host loop that g++ may vectorise: keeps it from writing out each iteration that is left over, which gains
// nothing and takes long to compile. The loop's condition must be one plain comparison, or g++ warns of the hint.
#if defined(THALWEG_DETAIL_GCC_UNROLL)
#define THALWEG_DETAIL_ROLLED THALWEG_DETAIL_GCC_UNROLL(1)
#else
#define THALWEG_DETAIL_ROLLED
#endif

// In a host loop's body: keeps g++ from vectorising the loop.
#if defined(THALWEG_DETAIL_GCC_UNROLL)
#define THALWEG_DETAIL_SCALAR asm volatile("")
#else
#define THALWEG_DETAIL_SCALAR static_cast<void>(0)
#endif
