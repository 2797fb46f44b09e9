#pragma once

// Dense matrix products: the tuned calls `gemm` and `gemv` and the functor `Gemm`; and inside a kernel, `gemm` for a
// team and `small_gemm` for a thread.

#include "gemm/functor.hpp"
#include "gemm/mode.hpp"
#include "gemm/options.hpp"
#include "gemm/semirings.hpp"
#include "gemm/small.hpp"
#include "gemm/team.hpp"
#include "gemm/tuned.hpp"
